"""A fast path for long lists of queries in the single-line format that the grader writes.

Parsing a query as YAML costs several times as much as a small search. If a file ends with `queries` followed only by
such lines, only the preceding text is parsed as YAML, and each line is matched with a regular expression. A line is
parsed as YAML only when an error message or an edit needs its nodes.
"""

import re
from collections.abc import Collection

from grader.cases.model import UNREACHABLE, Answer, Case
from grader.errors import GraderError
from grader.mazes.maze import Maze
from grader.util import yaml_nodes
from grader.util.yaml_nodes import MappingNode, Node, SequenceNode

_QUERIES_KEY_TEXT = "\nqueries:"
_NUMBER_REGEX = "[0-9]{1,9}"
_QUERY_LINE_REGEX = rf"""(?x)
    (?P<indent>[ ]*)-[ ](?P<query>\{{
        (?:name:[ ](?P<quote>"?)(?P<name>[0-9A-Za-z_][-0-9A-Za-z_.]*)(?P=quote),[ ])?
        start:[ ]\[(?P<start_row>{_NUMBER_REGEX}),[ ]?(?P<start_col>{_NUMBER_REGEX})\],[ ]
        goal:[ ]\[(?P<goal_row>{_NUMBER_REGEX}),[ ]?(?P<goal_col>{_NUMBER_REGEX})\]
        (?:,[ ]expected:[ ]\{{distance:[ ](?:
            (?P<unreachable>unreachable) | (?P<distance>{_NUMBER_REGEX}(?P<fraction>\.[0-9]{{0,15}}[1-9])?)
            (?:,[ ]path:[ ](?P<path>[DLRU]+|""))?
        )\}})?
    \}})\r?(?:\n|$)"""


class SingleLineQuery(Node):
    """A query node that is backed by the regular expression match of its line."""

    __slots__ = ("_match",)
    type_description = MappingNode.type_description

    def __init__(self, match: re.Match[str], line: int) -> None:
        self._match = match
        self.line = line

    @property
    def name(self) -> str:
        return self._match["name"] or ""

    def to_case(self, maze: Maze) -> Case | None:
        """Return the query as a case on `maze`, or None if an endpoint is not open; `reader` then handles it."""
        match = self._match
        start = int(match["start_row"]), int(match["start_col"])
        goal = int(match["goal_row"]), int(match["goal_col"])
        if not (maze.is_open(start) and maze.is_open(goal)):
            return None
        if distance := match["distance"]:
            path = match["path"]
            number = float(distance) if match["fraction"] else int(distance)
            return Case(maze, start, (goal,), Answer(distance=number, path=path and path.strip('"')))
        return Case(maze, start, (goal,), UNREACHABLE if match["unreachable"] else None)

    def as_mapping(self, name: str, allowed_keys: Collection[str] | None = None) -> dict[str, Node]:
        return self.parse_as_yaml().as_mapping(name, allowed_keys)

    def parse_as_yaml(self) -> Node:
        (node,) = yaml_nodes.parse_documents(self._match["query"])
        _relocate_node(node, self._match.start("query"), self.line)
        return node


def parse_single_line_queries(source: str) -> tuple[MappingNode, list[SingleLineQuery]] | None:
    """Return the case and its queries if `source` is one case that ends with single-line queries, otherwise None."""
    key_offset = source.rfind(_QUERIES_KEY_TEXT)
    if key_offset < 0:
        return None
    key_end = key_offset + len(_QUERIES_KEY_TEXT)
    offset = source.find("\n", key_end) + 1
    line_pattern = re.compile(_QUERY_LINE_REGEX)  # compiled on first use, since it is slow
    if not offset or source[key_end:offset].strip(" \r\n") or not (first_match := line_pattern.match(source, offset)):
        return None
    case = _parse_case_before_queries(source[:offset], key_offset + 1)
    if case is None:
        return None
    queries = []
    indent, line = first_match["indent"], case.keys[-1].line
    while (match := line_pattern.match(source, offset)) and match["indent"] == indent:
        line += 1
        queries.append(SingleLineQuery(match, line))
        offset = match.end()
    return None if source[offset:].strip(" \r\n") else (case, queries)


def _parse_case_before_queries(text: str, key_start: int) -> MappingNode | None:
    """Return the mapping in `text` if it is the only document and its last key starts at `key_start`."""
    try:
        roots = yaml_nodes.parse_documents(text)
    except GraderError:
        return None
    if len(roots) == 1 and isinstance(case := roots[0], MappingNode) and case.keys[-1].start == key_start:
        return case
    return None


def _relocate_node(node: Node, offset: int, line: int) -> None:
    """Convert the locations of a separately parsed `node` and its descendants to locations in the file."""
    node.start += offset
    node.end += offset
    node.line = line
    if isinstance(node, MappingNode):
        for child in (*node.keys, *node.values.values()):
            _relocate_node(child, offset, line)
    elif isinstance(node, SequenceNode):
        for child in set(node.items):  # equal items may share a node
            _relocate_node(child, offset, line)
