"""A YAML parser that keeps every scalar as text and records source locations.

PyYAML's type resolution would convert the row `0010` to 8 and `NO` to false, so the tree is built directly from
libyaml's events. This also enforces the limits on nesting and alias expansion before any deep recursion.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import yaml
from msgspec import Struct
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from grader.errors import GraderError, format_suggestion, quote_text
from grader.util.filesystem import MAX_FILE_BYTES
from grader.util.yaml_errors import MAX_NESTING_DEPTH, NESTING_ERROR_MESSAGE, convert_yaml_error

_MAX_SHARED_SCALAR_CHARACTERS = 3
_INTEGER_PATTERN = re.compile(r"[-+]?[0-9]{1,18}")
_NUMBER_LIST_REGEX = r"\[(?:-?[0-9]{1,2},(?: |\r?\n)*+){7,}+-?[0-9]{1,2}\]"  # a row of 8 or more cells
_PAIR_REGEX = r"\[[0-9]{1,9}+, ?[0-9]{1,9}+\]"
_PAIR_LIST_REGEX = rf"\[{_PAIR_REGEX}(?:, ?{_PAIR_REGEX}){{7,}}+\]"  # a route of 8 or more cells, on one line
_ITEM_BLANKING_TABLE = str.maketrans("[]-,0123456789", " " * 14)
_DELIMITER_BLANKING_TABLE = str.maketrans("[],\r\n", " " * 5)
BOOLEAN_BY_TEXT = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Node:
    """A YAML value with its line and character span. The `as_*` methods validate its type; `name` is for errors."""

    __slots__ = ("end", "line", "start", "style")
    type_description = ""
    start: int
    end: int
    line: int
    style: str  # a scalar's quote or block indicator; "flow" for a collection in brackets

    def make_error(self, message: str) -> GraderError:
        return GraderError(message, line=self.line)

    @property
    def is_null(self) -> bool:
        return False

    def as_text(self, name: str) -> str:
        remedy = "; put it in quotes" if self.style == "flow" else ""
        raise self.make_error(f"`{name}` must be text, but YAML reads {self.type_description} here{remedy}")

    def as_list(self, name: str) -> list[Node]:
        raise self.make_error(f"`{name}` must be a list, not {self.type_description}")

    def as_mapping(self, name: str, allowed_keys: Collection[str] | None = None) -> dict[str, Node]:
        raise self.make_error(
            f"{name} must be `key: value` lines (with a space after each colon), not {self.type_description}"
        )

    def as_items(self) -> list[Node]:
        """Return the items of a sequence, or any other node as the only item."""
        return self.items if isinstance(self, SequenceNode) else [self]

    def as_strings(self, name: str) -> tuple[str, ...]:
        """Return the items of a sequence, or the whitespace-separated tokens of a scalar."""
        if isinstance(self, SequenceNode):
            strings = tuple(item.as_text(name) for item in self.items)
        else:
            strings = tuple(self.as_text(name).split())
        if any("\0" in string for string in strings):
            raise self.make_error(f"`{name}` contains a null character; remove it")
        return strings

    def as_integer(self, name: str) -> int:
        text = self.as_text(name).strip()
        if not _INTEGER_PATTERN.fullmatch(text):
            raise self.make_error(f"`{name}` must be an integer, not {quote_text(text)}")
        return int(text)

    def as_choice(self, name: str, choices: Collection[str]) -> str:
        text = self.as_text(name).strip().lower()
        if text not in choices:
            raise self.make_error(f"`{name}` cannot be {quote_text(text)}; {format_suggestion(text, choices)}")
        return text

    def as_boolean(self, name: str) -> bool:
        return BOOLEAN_BY_TEXT[self.as_choice(name, BOOLEAN_BY_TEXT)]


class ScalarNode(Node):
    """A YAML scalar, without type conversion."""

    __slots__ = ("text",)
    type_description = "text"
    text: str

    @property
    def is_null(self) -> bool:
        return not self.style and self.text in ("", "~", "null")

    def as_text(self, name: str) -> str:
        return self.text


class SequenceNode(Node):
    """A YAML sequence."""

    __slots__ = ("items",)
    type_description = "a list"
    items: list[Node]

    def as_list(self, name: str) -> list[Node]:
        return self.items


class PairListNode(SequenceNode):
    """A flow sequence of pairs of integers, whose text is `source`. Its items are built on first use."""

    source: str

    def iter_pairs(self) -> Iterator[tuple[int, int]]:
        numbers = map(int, self.source.translate(_DELIMITER_BLANKING_TABLE).split())
        return zip(numbers, numbers, strict=True)

    @cached_property
    def items(self) -> list[Node]:  # type: ignore[override]
        items: list[Node] = []
        for match in re.finditer(_PAIR_REGEX, self.source):
            items.append(node := SequenceNode())
            node.start, node.end = self.start + match.start(), self.start + match.end()
            node.line, node.style = self.line, self.style
            node.items = _build_number_items(match[0], node.start, node.line)
        return items


class MappingNode(Node):
    """A YAML mapping with text keys."""

    __slots__ = ("keys", "values")
    type_description = "a mapping"
    keys: list[ScalarNode]  # excludes keys inherited through `<<`
    values: dict[str, Node]

    def as_mapping(self, name: str, allowed_keys: Collection[str] | None = None) -> dict[str, Node]:
        if allowed_keys is not None:
            for key_text in self.values:
                if key_text not in allowed_keys:
                    key_node = next((key for key in self.keys if key.text == key_text), self)
                    raise key_node.make_error(
                        f"unknown key {quote_text(key_text)} in {name}; {format_suggestion(key_text, allowed_keys)}"
                    )
        return self.values


def parse_documents(text: str) -> list[Node]:
    """Return the root node of each non-empty YAML document in `text`."""
    if "[" in text and (documents := _parse_with_blanked_number_lists(text)):
        return documents
    try:
        return _NodeBuilder(text, {}).build_documents()
    except yaml.MarkedYAMLError as error:
        raise convert_yaml_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise GraderError("this line contains a control character; save the file as plain UTF-8", line=line) from None


def _parse_with_blanked_number_lists(text: str) -> list[Node] | None:
    """A fast path for a maze as a list of lists and for a route, where libyaml would create an event for each number.

    libyaml receives each list with spaces in place of its items, and `str.split` reads the items. Return None if there
    is no such list, if one turns out to be in a scalar or a comment, or if `text` is invalid.
    """
    number_lists: dict[int, str] = {}

    def blank_items(match: re.Match[str]) -> str:
        number_lists[match.start()] = match[0]
        return f"[{match[0][1:-1].translate(_ITEM_BLANKING_TABLE)}]"

    blanked_text = re.sub(f"{_NUMBER_LIST_REGEX}|{_PAIR_LIST_REGEX}", blank_items, text)
    if number_lists:
        with suppress(yaml.YAMLError, GraderError):
            documents = _NodeBuilder(blanked_text, number_lists).build_documents()
            return None if number_lists else documents
    return None


def _build_number_items(source: str, start: int, line: int) -> list[Node]:
    """Return the items of the list `source`, which begins at index `start` and `line`. Equal items share a node."""
    spaced_source = source.translate(_DELIMITER_BLANKING_TABLE)
    texts = spaced_source.split()
    node_by_text: dict[str, Node] = {}
    for text in set(texts):
        node_by_text[text] = node = ScalarNode()
        offset = spaced_source.index(f" {text} ") + 1
        node.text, node.style, node.line = text, "", line + source.count("\n", 0, offset)
        node.start, node.end = start + offset, start + offset + len(text)
    return list(map(node_by_text.__getitem__, texts))


def find_column(source: str, index: int) -> int:
    """Return the 0-based column of the character at `index` in `source`."""
    return index - source.rfind("\n", 0, index) - 1


class _Anchor(Struct, frozen=True):
    """An anchored node, with the size and nesting depth that each alias of it adds to the file."""

    node: Node
    expanded_size: int
    height: int


class _NodeBuilder:
    """Builds nodes from libyaml's events. `expanded_size` and `max_depth_seen` include the expansion of aliases.

    `number_lists` has the source of each list that is blank in `text`, by index. It is removed once its node is built.
    """

    def __init__(self, text: str, number_lists: dict[int, str]) -> None:
        self.number_lists = number_lists
        self.next_event: Any = yaml.CBaseLoader(text).get_event
        self.anchors: dict[str, _Anchor] = {}
        self.expanded_size = len(text)
        self.max_depth_seen = 0

    def build_documents(self) -> list[Node]:
        roots = []
        while type(event := self.next_event()) is not StreamEndEvent:
            if type(event) is DocumentStartEvent and not (root := self.build_node(self.next_event(), 0)).is_null:
                roots.append(root)
        return roots

    def build_node(self, event: Any, depth: int) -> Node:
        if type(event) is AliasEvent:
            return self.resolve_alias(event, depth)
        if event.anchor is None:
            return self.build_value(event, depth)
        size_before, max_depth_before = self.expanded_size, self.max_depth_seen
        self.max_depth_seen = depth
        node = self.build_value(event, depth)
        expansion = self.expanded_size - size_before
        self.anchors[event.anchor] = _Anchor(
            node, expanded_size=node.end - node.start + expansion, height=self.max_depth_seen - depth
        )
        self.max_depth_seen = max(max_depth_before, self.max_depth_seen)
        return node

    def resolve_alias(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if event.anchor not in self.anchors:
            raise GraderError(f"YAML reads *{event.anchor} as an alias; put it in quotes", line=line)
        anchor = self.anchors[event.anchor]
        self.expanded_size += anchor.expanded_size
        if self.expanded_size > MAX_FILE_BYTES:
            raise GraderError("aliases expand this file beyond the limit of 256 MB; use fewer aliases", line=line)
        self.record_depth(depth + anchor.height, line)
        return anchor.node

    def record_depth(self, depth: int, line: int) -> None:
        if depth > MAX_NESTING_DEPTH:
            raise GraderError(NESTING_ERROR_MESSAGE, line=line)
        if depth > self.max_depth_seen:
            self.max_depth_seen = depth

    def build_value(self, event: Any, depth: int) -> Node:
        node: Node
        event_type, mark = type(event), event.start_mark
        if event_type is ScalarEvent:
            node = scalar = ScalarNode()
            scalar.text = event.value
            node.style = event.style
            node.end = event.end_mark.index
        else:
            self.record_depth(depth + 1, mark.line + 1)
            is_flow_style = event.flow_style
            node = (
                self.build_mapping(is_flow_style, depth + 1)
                if event_type is MappingStartEvent
                else self.build_sequence(is_flow_style, depth + 1)
            )
            node.style = "flow" if is_flow_style else ""
            if is_flow_style and isinstance(node, SequenceNode) and (source := self.number_lists.pop(mark.index, "")):
                node = self.restore_blanked_list(node, source, mark, depth + 1)
        node.start = mark.index
        node.line = mark.line + 1
        return node

    def restore_blanked_list(self, node: SequenceNode, source: str, mark: Any, depth: int) -> Node:
        """Return the empty `node`, which begins at `mark`, with the items of the list `source`."""
        if not source.startswith("[["):
            node.items = _build_number_items(source, mark.index, mark.line + 1)
            return node
        self.record_depth(depth + 1, mark.line + 1)
        pair_list = PairListNode()
        pair_list.source, pair_list.style, pair_list.end = source, node.style, node.end
        return pair_list

    def build_sequence(self, is_flow_style: bool, depth: int) -> Node:
        node = SequenceNode()
        node.items = items = []
        # Equal short scalars in a flow sequence share a node, so a list of lists costs one pointer per cell.
        node_by_text: dict[str, Node] = {}
        next_event = self.next_event
        while (event_type := type(event := next_event())) is not SequenceEndEvent:
            if (
                is_flow_style
                and event_type is ScalarEvent
                and event.anchor is None
                and len(text := event.value) <= _MAX_SHARED_SCALAR_CHARACTERS
            ):
                if (item := node_by_text.get(text)) is None:
                    item = node_by_text[text] = self.build_value(event, depth)
                items.append(item)
            else:
                items.append(self.build_node(event, depth))
        node.end = event.end_mark.index if is_flow_style else items[-1].end
        return node

    def build_mapping(self, is_flow_style: bool, depth: int) -> Node:
        node = MappingNode()
        node.keys = keys = []
        node.values = values = {}
        end = 0
        while type(event := self.next_event()) is not MappingEndEvent:
            key = self.build_node(event, depth)
            if not isinstance(key, ScalarNode):
                raise key.make_error("YAML reads these brackets as a key; put the text in quotes")
            if key.text in values:
                raise key.make_error(
                    f"the key {quote_text(key.text)} appears twice; remove one, or separate two cases with `---`"
                )
            keys.append(key)
            value_event = self.next_event()
            value = values[key.text] = self.build_node(value_event, depth)
            end = max(value.end, value_event.end_mark.index)  # an alias's `value.end` refers to its anchor
        end_event: Any = event
        node.end = end_event.end_mark.index if is_flow_style else end
        if (merged := values.pop("<<", None)) is not None:
            for base in merged.as_items():
                node.values = base.as_mapping("a `<<` merge") | node.values
        return node
