"""Calls a submitted Python function with the arguments on stdin, and writes what it returns to a file as JSON.

The submission runs one top-level statement at a time. A statement that fails, exits or calls the function is
skipped, so a student's own tests neither stop the run nor leave state behind. This must run on Python 3.9.
"""

import _ast  # `ast` takes several times as long to import
import json
import os
import sys

TYPE_CHECKING = False  # importing `typing` would slow down every run
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any, NoReturn

MODULE_NAME = "submission"


class TopLevelCall(BaseException):
    """Raised when the submission's top-level code calls the function."""


def run(
    file: str,
    names: list[str],
    signature_error: str,
    result_file: str,
    prelude: str,
    cell_type: type,
    convert_to_json: Callable[[Any], Any],
) -> None:
    """`cell_type` is the type of `start` and `goal`. `convert_to_json` converts values that JSON cannot encode."""
    namespace = create_module(file, prelude)
    statements = compile_statements(file)
    if "wait_for_input" in globals():  # a fork server defines it, and returns from it once for each case
        globals()["wait_for_input"]()
    arguments = read_arguments(cell_type)
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    failures = run_statements(statements, namespace, names)
    try:
        result = json.dumps(call_function(namespace, names, arguments, signature_error), default=convert_to_json)
    except Exception as error:
        exit_with_errors(add_load_failure(error, failures))
    with open(result_file, "w") as output:
        output.write(result)
    sys.stdout = sys.__stdout__  # a reused runtime can then end the run quickly
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        os._exit(0)


def read_arguments(cell_type: type) -> list[object]:
    """Parse stdin, where each argument has the form `name = JSON`."""
    text, arguments = sys.stdin.read(), []
    while text.strip():
        name, _, text = text.partition(" = ")
        value, end = json.JSONDecoder().raw_decode(text)
        arguments.append(cell_type(value) if name.strip() in ("start", "goal") else value)
        text = text[end:]
    return arguments


def create_module(file: str, prelude: str) -> dict[str, Any]:
    """Create the module in which `file` will run, run `prelude` in it, and return its globals."""
    module = sys.modules[MODULE_NAME] = type(sys)(MODULE_NAME)
    module.__file__ = sys.argv[0] = file
    if directory := os.path.dirname(file):
        module.__package__ = directory.replace("/", ".")
        sys.path.insert(0, os.path.abspath(directory))
    exec(prelude, vars(module))
    return vars(module)


def compile_statements(file: str) -> list[CodeType]:
    with open(file, "rb") as source:
        tree: Any = compile(source.read(), file, "exec", _ast.PyCF_ONLY_AST)
    return [compile(_ast.Module([statement], []), file, "exec") for statement in tree.body]


def run_statements(
    statements: list[CodeType], namespace: dict[str, Any], names: list[str]
) -> dict[Exception, tuple[str, ...]]:
    """Run `statements` in `namespace`. Return a map from each failed statement's error to the names that it uses."""

    def interrupt_top_level_call(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code.co_name in names and frame.f_code.co_filename == code.co_filename:
            raise TopLevelCall

    failures = {}
    for code in statements:
        sys.settrace(interrupt_top_level_call)
        try:
            exec(code, namespace)
        except Exception as error:
            failures[error] = code.co_names
        except BaseException:  # TopLevelCall or SystemExit
            pass
        sys.settrace(None)
    return failures


def call_function(namespace: dict[str, Any], names: list[str], arguments: list[object], signature_error: str) -> object:
    call_errors = []
    for function in find_candidates(namespace, names):
        try:
            return function(*arguments)
        except TypeError as error:
            if get_submission_traceback(error):
                raise
            call_errors.append(error)
    if call_errors:
        raise TypeError(f"{signature_error} ({call_errors[0]})")
    raise NameError(signature_error)


def find_candidates(namespace: dict[str, Any], names: list[str]) -> Iterator[Callable[..., object]]:
    # Reversed, so that a subclass precedes its base class.
    classes = [value for value in reversed(namespace.values()) if isinstance(value, type)]
    classes = sorted(
        (cls for cls in classes if cls.__module__ == MODULE_NAME), key=lambda cls: cls.__name__ != "Solution"
    )
    for name in names:
        if callable(namespace.get(name)):
            yield namespace[name]
        for cls in classes:
            if hasattr(cls, name):
                yield lambda *arguments, cls=cls, name=name: getattr(cls(), name)(*arguments)
                yield getattr(cls, name)


def add_load_failure(error: Exception, failures: dict[Exception, tuple[str, ...]]) -> list[Exception]:
    """Return the errors to print, main error last. A `NameError` adds the failure that left the name undefined."""
    if not isinstance(error, NameError):
        return [error]
    for failure, names in failures.items():
        if any(f"'{name}'" in str(error) for name in names):
            return [error, failure]
    return [*list(failures)[:1], error]


def get_submission_traceback(error: BaseException) -> Any:
    """Return the traceback of `error` without the driver's leading frames."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    return frames


def exit_with_errors(errors: list[Exception]) -> NoReturn:
    import traceback

    for error in errors:
        traceback.print_exception(type(error), error, get_submission_traceback(error))
    sys.exit(1)
