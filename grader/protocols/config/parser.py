"""Parsing of a protocol from a suite file or a preset."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import chain, count

from msgspec.structs import replace

from grader.cases.rule_fields import read_rules
from grader.mazes.costs import NUMBERS, get_cost_by_symbol
from grader.mazes.rules import GoalRule, Rules
from grader.protocols.config import validation
from grader.protocols.config.keys import MIN_VALUE_BY_RANGE_KEY, read_protocol_key
from grader.protocols.config.validation import ProtocolConflict
from grader.protocols.model import IOProtocol
from grader.util import yaml_nodes
from grader.util.filesystem import read_text
from grader.util.yaml_nodes import MappingNode, Node, ScalarNode

_PRESET_DIRECTORY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "presets")
_IO_KEYS = ("input_file", "output_file", "stdin", "arguments")
_PROTOCOL_KEYS = (
    *("extends", "input", "output", "unreachable", "unreachable_exit_code", "function", "promises"),
    *("symbols", "output_symbols", "separator", "base", "origin", "coordinates", "letters"),
    *("ignore_case", "extra_text", "batch"),
    *(*_IO_KEYS, "final_newline"),
)
_FUNCTION_PROTOCOL_KEYS = ("extends", "function", "symbols", "base", "origin", "letters", "promises")


def list_preset_names() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(_PRESET_DIRECTORY))


@cache
def load_preset(name: str) -> IOProtocol:
    """Return the preset `name`, which is a suite file with a `protocol` and optional rules."""
    fields = yaml_nodes.parse_documents(read_text(os.path.join(_PRESET_DIRECTORY, f"{name}.yaml")))[0].as_mapping(
        "a preset"
    )
    return replace(read_protocol(fields["protocol"]), rules=Rules(**read_rules(fields)))


def find_preset_name(protocol: IOProtocol) -> str | None:
    """Return the name of the preset that equals `protocol` apart from its rules, or None."""
    return next(
        (name for name in list_preset_names() if load_preset(name).with_rules(protocol.rules) == protocol), None
    )


def build_default_protocol(rules: Rules) -> IOProtocol:
    """Return the `default` preset adapted to `rules`, for a suite without a `protocol` key."""
    protocol = replace(load_preset("default"), rules=rules)
    cost_by_symbol = get_cost_by_symbol(rules.costs)
    if cost_by_symbol:
        unit_symbols = (symbol for symbol, cost in cost_by_symbol.items() if cost == 1)
        open_symbol = next(unit_symbols, _select_symbol(".0_", cost_by_symbol))
        protocol = replace(protocol, symbols=(("open", open_symbol), ("wall", _select_symbol("#X%", cost_by_symbol))))
    if rules.costs == NUMBERS or (any(len(symbol) > 1 for symbol in cost_by_symbol) and " " not in cost_by_symbol):
        protocol = replace(protocol, separator=" ")
    if not rules.has_move_letters:
        protocol = replace(protocol, output=protocol.output.replace("{path}", "{route}"))
    if rules.goals is not GoalRule.ONE:
        protocol = replace(protocol, input=protocol.input.replace(" {goal_row} {goal_col}", ""))
    if rules.goals is GoalRule.SEVERAL:
        protocol = replace(protocol, symbols=(*protocol.symbols, ("goal", _select_symbol("GE@", cost_by_symbol))))
    return protocol


def _select_symbol(candidates: str, cost_symbols: Collection[str]) -> str:
    """Return the first of `candidates`, or else the first other character, that is not in `cost_symbols`."""
    return next(symbol for symbol in chain(candidates, map(chr, count(ord("a")))) if symbol not in cost_symbols)


def raise_first_conflict(
    conflicts: Iterable[ProtocolConflict], fields: Mapping[str, Node], fallback_node: Node
) -> None:
    """Raise the first of `conflicts` at the line of one of its keys, or else of `fallback_node`."""
    for conflict in conflicts:
        node = next((fields[key] for key in conflict.keys if key in fields), fallback_node)
        raise node.make_error(conflict.message)


def has_only_io_keys(node: Node) -> bool:
    """Return whether the protocol in `node` only says how a program gets its input and returns its output."""
    return isinstance(node, MappingNode) and bool(node.values) and node.values.keys() <= set(_IO_KEYS)


def read_protocol(node: Node) -> IOProtocol:
    """Return the validated protocol in `node`, which is a preset name or a mapping."""
    if isinstance(node, ScalarNode):
        return load_preset(node.as_choice("protocol", list_preset_names()))
    fields = node.as_mapping("`protocol`", _PROTOCOL_KEYS)
    if "extends" in fields:
        protocol = _inherit_preset_constraints(
            load_preset(fields["extends"].as_choice("extends", list_preset_names())), fields
        )
    elif has_only_io_keys(node):
        protocol = load_preset("default")
    elif "function" in fields or ("input" in fields and "output" in fields):
        protocol = IOProtocol("", "")
    else:
        raise node.make_error("a protocol needs `input` and `output`, or `function`, or `extends` with a preset")
    for key, value in fields.items():
        if key not in _FUNCTION_PROTOCOL_KEYS and ("function" in fields or protocol.function):
            if key == "coordinates":
                raise value.make_error("this protocol calls a function, so `coordinates` belongs under `function`")
            raise value.make_error(f"`{key}` is for programs, but this protocol calls a `function`; remove one of them")
        protocol = replace(protocol, **read_protocol_key(protocol, key, value))
    raise_first_conflict(validation.find_protocol_conflicts(protocol), fields, node)
    return protocol


def _inherit_preset_constraints(protocol: IOProtocol, fields: Mapping[str, Node]) -> IOProtocol:
    """Return the preset `protocol` without the lenient constraints that no longer apply.

    They come from the preset's own statement, so they are dropped if `fields` defines a different problem.
    """
    replaced_keys = set(fields["promises"].as_mapping("`promises`")) if "promises" in fields else set()
    if not replaced_keys.isdisjoint(("rows", "cols", "square")):
        replaced_keys.update(MIN_VALUE_BY_RANGE_KEY)
    if not fields.keys().isdisjoint(("input", "output", "unreachable", "function")):
        replaced_keys.update(protocol.lenient)
    dropped_keys = replaced_keys.intersection(protocol.lenient)
    retained_keys = tuple(name for name in protocol.lenient if name not in dropped_keys)
    return replace(
        protocol,
        declared_constraints=protocol.declared_constraints.reset_to_defaults(dropped_keys),
        lenient=retained_keys,
    )
