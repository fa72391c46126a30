"""Parsing of a case file into cases."""

import os
from contextlib import suppress

from msgspec import Struct

from grader.cases import plain_queries
from grader.cases.expected_field import is_cell_list, read_cell, read_expected
from grader.cases.maze_field import read_legend, read_maze
from grader.cases.maze_files import MazeFileCache
from grader.cases.model import Case
from grader.cases.plain_queries import SingleLineQuery
from grader.errors import GraderError
from grader.mazes.grid import Cell
from grader.mazes.maze import Maze
from grader.mazes.parsing.legend import Legend
from grader.mazes.parsing.text import MazeParseOptions
from grader.mazes.rules import Rules
from grader.mazes.search import engine
from grader.util import yaml_nodes
from grader.util.filesystem import decode_utf8
from grader.util.yaml_nodes import MappingNode, Node, ScalarNode

_QUERY_KEYS = ("name", "description", "start", "goal", "expected")
_CASE_KEYS = ("maze", "maze_file", "legend", "queries", *_QUERY_KEYS)


class CaseDocument:
    """One YAML document of a case file. Its maze is loaded lazily and shared by its queries.

    If the maze is ambiguous, `load_maze` returns its more literal meaning and sets `ambiguity_error`. That error
    applies to each case whose `expected` does not confirm the meaning.
    """

    def __init__(
        self, node: Node, source: str, path: str, legend: Legend, rules: Rules, maze_files: MazeFileCache
    ) -> None:
        self.node = node
        self.source = source
        self.path = path
        self.rules = rules
        self.maze_file = ""  # the resolved path of `maze_file`, set by `load_maze`
        self.ambiguity_error: GraderError | None = None
        self._legend = legend
        self._maze_files = maze_files
        self._maze: Maze | GraderError | None = None

    def load_maze(self) -> Maze:
        """Return the document's maze. The result, or the GraderError, is cached."""
        if self._maze is None:
            try:
                self._maze = self._read_maze(allow_ambiguity=False)
            except GraderError as error:
                self._maze = error
                with suppress(GraderError):
                    self._maze = self._read_maze(allow_ambiguity=True)
                    self.ambiguity_error = error
        if isinstance(self._maze, GraderError):
            raise self._maze.with_traceback(None)
        return self._maze

    @property
    def has_png_maze(self) -> bool:
        return self.maze_file.lower().endswith(".png")

    def load_maze_with_open_margin(self) -> Maze:
        """Return the maze of the PNG file without walls in its white margin."""
        return self._maze_files.load(self.maze_file, MazeParseOptions(is_image_margin_open=True))

    def _read_maze(self, allow_ambiguity: bool) -> Maze:
        node = self.node
        fields = node.as_mapping("a case", _CASE_KEYS)
        assert isinstance(node, MappingNode)
        if "queries" in fields and "expected" in fields:
            raise fields["expected"].make_error("with `queries`, put `expected` inside each query")
        if ("maze" in fields) == ("maze_file" in fields):
            raise node.make_error("a case needs either `maze` or `maze_file`, and not both")
        legend = read_legend(fields["legend"]) if "legend" in fields else self._legend
        parse_options = MazeParseOptions(
            legend.with_costs(self.rules.costs),
            allow_multiple_goals=self.rules.allows_multiple_goals,
            is_in_case_file="maze" in fields,
            allow_ambiguity=allow_ambiguity,
        )
        if "maze" in fields:
            return read_maze(node, self.source, parse_options)
        self.maze_file = _resolve_maze_path(self.path, fields["maze_file"])
        try:
            return self._maze_files.load(self.maze_file, parse_options)
        except GraderError as error:
            is_missing = not error.line and not os.path.exists(self.maze_file)
            remedy = "; give its path relative to this case file" if is_missing else ""
            raise fields["maze_file"].make_error(f"`maze_file`: {error}{remedy}") from None


class CaseEntry(Struct, frozen=True):
    """A case that has been located in its file but not yet parsed."""

    id_suffix: str  # appended to the file's id to form the case id
    node: Node
    document: CaseDocument

    def read_case(self) -> Case:
        try:
            case = self._parse_case()
        except GraderError as error:
            self.validate_unambiguous_maze()
            raise error.with_location(self.document.path, self.node.line) from None
        if case.expected is None:
            self.validate_unambiguous_maze()
        return case

    def validate_unambiguous_maze(self) -> None:
        """Raise the `ambiguity_error` of the loaded maze, if it has one."""
        if error := self.document.ambiguity_error:
            raise error.with_location(self.document.path, self.node.line).with_traceback(None) from None

    def get_mapping_node(self) -> MappingNode:
        """Return the YAML mapping of the case, with source locations. Call this only after `read_case` succeeds."""
        node = self.node.parse_as_yaml() if isinstance(self.node, SingleLineQuery) else self.node
        assert isinstance(node, MappingNode)
        return node

    def find_expected_line(self) -> int:
        """Return the line number of `expected`, or of the case if it has no such key."""
        if isinstance(self.node, SingleLineQuery):
            return self.node.line
        return self.node.as_mapping("a case").get("expected", self.node).line

    def _parse_case(self) -> Case:
        maze = self.document.load_maze()
        if isinstance(self.node, SingleLineQuery) and (case := self.node.to_case(maze)):
            return case
        fields = self.document.node.as_mapping("a case")
        if self.node is not self.document.node:
            fields = fields | self.node.as_mapping("a query", _QUERY_KEYS)
        expected = read_expected(fields["expected"]) if "expected" in fields else None
        if self.document.has_png_maze and not (expected and expected.unreachable):
            maze = self._select_margin_variant(maze, fields)
        start = _read_start(fields.get("start"), maze)
        goals = _read_goals(fields.get("goal"), maze, self.document.rules)
        if expected and expected.unreachable:
            return Case(maze, start, goals, expected)
        if not maze.is_open(start):
            raise _make_blocked_endpoint_error(fields.get("start", self.node), "start", start)
        for goal in goals:
            if maze.is_open(goal):
                continue
            if "goal" not in fields and expected and not expected.has_goal_answer:
                return Case(maze, start, (start,), expected)  # a distance map needs no goal
            raise _make_blocked_endpoint_error(fields.get("goal", self.node), "goal", goal)
        return Case(maze, start, goals, expected)

    def _select_margin_variant(self, maze: Maze, fields: dict[str, Node]) -> Maze:
        """Return `maze`, with the white margin of its image open if an endpoint in `fields` lies in that margin.

        A path can then go around the outside. The case must have `expected`, which shows that its author intends this.
        """
        endpoints = (
            _read_start(fields.get("start"), maze),
            *_read_goals(fields.get("goal"), maze, self.document.rules),
        )
        if not (blocked_cells := [cell for cell in endpoints if not maze.is_open(cell)]):
            return maze
        open_maze = self.document.load_maze_with_open_margin()
        if not (margin_cells := list(filter(open_maze.is_open, blocked_cells))):
            return maze
        if "expected" not in fields:
            raise self.node.make_error(
                f"the endpoint {list(margin_cells[0])} is in the white margin of the image; move it into the maze, "
                "or add `expected` to allow paths through the margin"
            )
        return open_maze


def read_entries(path: str, data: bytes, legend: Legend, rules: Rules, maze_files: MazeFileCache) -> list[CaseEntry]:
    """Return the entries in `data`, the content of the case file `path`, using its suite's `legend` and `rules`."""
    try:
        source = decode_utf8(data, path)
        # A single-line query has a `goal`, which the general reader must reject under `GoalRule.BORDER`.
        if rules.has_explicit_goals and (single_line_result := plain_queries.parse_single_line_queries(source)):
            case, query_nodes = single_line_result
            document = CaseDocument(case, source, path, legend, rules, maze_files)
            return [CaseEntry(f"#{node.name or number}", node, document) for number, node in enumerate(query_nodes, 1)]
        roots = yaml_nodes.parse_documents(source)
        if not roots:
            raise GraderError("the file is empty; give it a `maze` and `expected`, or remove it", line=1)
        entries: list[CaseEntry] = []
        for root in roots:
            document = CaseDocument(root, source, path, legend, rules, maze_files)
            queries = root.values.get("queries") if isinstance(root, MappingNode) else None
            if queries is None and len(roots) == 1:
                return [CaseEntry("", root, document)]
            if queries is not None and not queries.as_list("queries"):
                raise queries.make_error("`queries` is empty; add a query, or remove the key")
            for node in [root] if queries is None else queries.as_list("queries"):
                entries.append(CaseEntry(f"#{_read_case_name(node) or len(entries) + 1}", node, document))
        return entries
    except GraderError as error:
        raise error.with_location(path) from None


def list_referenced_maze_files(path: str, data: bytes) -> list[str]:
    """Return the `maze_file` paths in the case file `path`. Errors are ignored here; `read_entries` reports them."""
    if b"maze_file" not in data:
        return []
    try:
        roots = [root for root in yaml_nodes.parse_documents(decode_utf8(data, path)) if isinstance(root, MappingNode)]
    except GraderError:
        return []
    return [
        _resolve_maze_path(path, name) for root in roots if isinstance(name := root.values.get("maze_file"), ScalarNode)
    ]


def may_contain_multiple_cases(data: bytes) -> bool:
    return b"queries" in data or b"---" in data


def _resolve_maze_path(case_path: str, node: Node) -> str:
    name = node.as_text("maze_file").replace("\\", "/").replace("\0", "?")
    return os.path.join(os.path.dirname(case_path), name)


def _read_case_name(node: Node) -> str:
    name = node.values.get("name") if isinstance(node, MappingNode) else None
    return name.as_text("name").strip() if name else ""


def _read_start(node: Node | None, maze: Maze) -> Cell:
    if node is None or node.is_null:
        return maze.default_start
    return _read_cell_in_bounds(node, "start", maze)


def _read_goals(node: Node | None, maze: Maze, rules: Rules) -> tuple[Cell, ...]:
    if node is None or node.is_null:
        return maze.default_goals if rules.has_explicit_goals else ()
    if not rules.has_explicit_goals:
        raise node.make_error("under `goals: border` the goals are the border's open cells; remove `goal`")
    if not is_cell_list(node):
        return (_read_cell_in_bounds(node, "goal", maze),)
    goals = tuple(dict.fromkeys(_read_cell_in_bounds(item, "goal", maze) for item in node.as_list("goal")))
    if len(goals) > 1 and not rules.allows_multiple_goals:
        raise node.make_error("`goal` lists several cells; keep one, or set `goals: several` in suite.yaml")
    return goals


def _read_cell_in_bounds(node: Node, name: str, maze: Maze) -> Cell:
    cell = read_cell(node, name)
    try:
        return engine.validate_cell(maze, cell, name)
    except GraderError as error:
        raise node.make_error(error.message) from None


def _make_blocked_endpoint_error(node: Node, name: str, cell: Cell) -> GraderError:
    return node.make_error(f"the {name} {list(cell)} is on a wall; move it, or expect `distance: unreachable`")
