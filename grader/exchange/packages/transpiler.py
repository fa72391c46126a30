"""Transpilation of the grader's source to Python 3.9, the version of PyPy on many judges."""

import ast

TARGET_PYTHON_VERSION = (3, 9)
_FORMAT_CONVERSION_BY_CODE = {-1: "", ord("r"): "!r", ord("s"): "!s", ord("a"): "!a"}


def transpile_source(source: str) -> str:
    """Return `source` in Python 3.9 syntax, without comments. `ast.unparse` parenthesizes `except A, B`."""
    tree = _Transpiler().visit(ast.parse(source))
    return "from __future__ import annotations\n" + ast.unparse(tree) + "\n"


class _Transpiler(ast.NodeTransformer):
    """Rewrites newer syntax. Annotations of variables are kept, since they define Struct fields."""

    def visit_Name(self, node: ast.AST) -> ast.AST:
        """Skip a leaf. Half of all nodes are names, constants or their contexts."""
        return node

    visit_Constant = visit_Load = visit_Name

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module == "__future__" else node

    def visit_If(self, node: ast.If) -> ast.AST:
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            node.body = [ast.Pass()]
        return self.generic_visit(node)

    def visit_TypeAlias(self, node: ast.TypeAlias) -> ast.AST:
        return ast.Assign([node.name], ast.Name("object"), lineno=node.lineno)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.type_params, node.returns = [], None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.type_params = []
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = node.func.id if isinstance(node.func, ast.Name) else ""
        if function in ("isinstance", "issubclass"):
            node.args[1] = ast.Tuple(_flatten_union(node.args[1]))
        if function in ("zip", "map", "batched"):  # `strict` only guards against bugs in the grader
            node.keywords = [keyword for keyword in node.keywords if keyword.arg != "strict"]
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """Convert an f-string to a `str.format` call, since 3.9 forbids nested quotes and backslashes in fields."""
        template, values = "", []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                values.append(self.visit(part.value))
                template += "{" + _FORMAT_CONVERSION_BY_CODE[part.conversion] + (":{}}" if part.format_spec else "}")
                if part.format_spec:
                    values.append(self.visit(part.format_spec))
            else:
                template += ast.literal_eval(part).replace("{", "{{").replace("}", "}}")
        return ast.Call(ast.Attribute(ast.Constant(template), "format"), values)


def _flatten_union(classes: ast.expr) -> list[ast.expr]:
    if isinstance(classes, ast.BinOp):
        return _flatten_union(classes.left) + _flatten_union(classes.right)
    return [classes]
