"""Serialization of suite settings to the text of a suite file."""

import os
from enum import StrEnum

import yaml
from msgspec.structs import asdict

from grader.cases.rule_fields import RULE_KEYS
from grader.errors import GraderError
from grader.mazes.parsing.legend import DEFAULT_LEGEND
from grader.mazes.rules import Rules
from grader.protocols.config.parser import find_preset_name, load_preset
from grader.protocols.config.validation import find_rule_conflicts
from grader.protocols.constraints import Constraints
from grader.protocols.function.config import serialize_function_spec
from grader.protocols.model import BatchFormat, IOProtocol, RoleSymbolPairs
from grader.suites.discovery import find_existing_ancestor, resolve_suite_location
from grader.suites.language_settings import LanguageSettings
from grader.suites.settings import Limits, Suite

_VERBATIM_PROTOCOL_KEYS = (
    "unreachable",
    "unreachable_exit_code",
    "separator",
    "input_file",
    "output_file",
    "stdin",
    "arguments",
    "final_newline",
)
_OPTIONAL_RULE_KEYS = tuple(key for key in RULE_KEYS if key != "paths")


def format_suite_file(suite: Suite, output_directory: str = "") -> str:
    """Return the text of a suite file for `suite`. `provided` is relative to `output_directory`, if that is given."""
    fields: dict[str, object] = {"name": suite.title} if suite.title else {}
    fields["protocol"] = _serialize_protocol(suite.protocol)
    fields |= _serialize_rules(suite)
    if suite.limits != Limits():
        fields["limits"] = _serialize_limits(suite.limits)
    if suite.language_settings:
        fields["languages"] = {settings.name: _serialize_language(settings) for settings in suite.language_settings}
    if suite.entry_names:
        fields["entry"] = list(suite.entry_names)
    if suite.provided_directory:
        fields["provided"] = (
            os.path.relpath(suite.provided_directory, output_directory)
            if output_directory
            else suite.provided_directory
        )
    if not suite.is_counterexample_search_enabled:
        fields["counterexamples"] = False
    return format_suite_fields(fields)


def format_suite_fields(fields: dict[str, object]) -> str:
    """Return the keys of a suite file as YAML, in their order."""
    return yaml.dump(fields, Dumper=_BlockStyleDumper, sort_keys=False, allow_unicode=True)


def format_standalone_suite_file(suite: Suite, output_directory: str) -> str:
    """Return `format_suite_file(...)` plus the keys that override settings inherited in `output_directory`.

    Raise GraderError if the file could not be loaded, because its default protocol cannot express the rules.
    """
    if conflict := next(find_rule_conflicts(suite.protocol), None):
        raise GraderError(conflict.message)
    text = format_suite_file(suite, output_directory)
    return text + _format_inheritance_overrides(text, output_directory)


def _format_inheritance_overrides(text: str, output_directory: str) -> str:
    """Return YAML that resets an inherited `legend` or rule to its default, unless `text` sets it."""
    inherited = resolve_suite_location(find_existing_ancestor(output_directory)).suite
    defaults: dict[str, object] = {}
    if inherited.legend != DEFAULT_LEGEND:
        defaults["legend"] = {role: list(symbols) for role, symbols in DEFAULT_LEGEND.symbols.items()}
    defaults |= {key: _serialize_rule(Rules(), key) for key in _OPTIONAL_RULE_KEYS if getattr(inherited, key)}
    missing_keys = {key: value for key, value in defaults.items() if f"\n{key}:" not in text}
    return yaml.dump(missing_keys, Dumper=_BlockStyleDumper) if missing_keys else ""


def _serialize_rules(suite: Suite) -> dict[str, object]:
    rules, letters = suite.rules, dict(suite.protocol.letters)
    fields: dict[str, object] = {"paths": str(rules.paths)}
    fields["order"] = [letters[move] for move in rules.order] if letters else rules.order
    for key in _OPTIONAL_RULE_KEYS:
        if getattr(suite, key) is not None or getattr(rules, key) != getattr(Rules(), key):
            fields[key] = _serialize_rule(rules, key)
    return fields


def _serialize_rule(rules: Rules, key: str) -> object:
    value = getattr(rules, key)
    if isinstance(value, StrEnum):
        return str(value)
    if key == "moves" and isinstance(value, tuple):
        return [_FlowList(move[:2] if move[2] == 1 else move) for move in value]
    return dict(value) if isinstance(value, tuple) else value


def _is_preset_rule_overridden(name: str, rules: Rules) -> bool:
    """Return whether the preset `name` sets a rule that differs in `rules`."""
    preset_rules = load_preset(name).rules
    return any(
        getattr(preset_rules, key) not in (getattr(Rules(), key), getattr(rules, key)) for key in _OPTIONAL_RULE_KEYS
    )


def _serialize_limits(limits: Limits) -> dict[str, str]:
    seconds = f"{limits.time:f}".rstrip("0").rstrip(".")
    return {"time": f"{seconds}s", "memory": f"{limits.memory}B", "output": f"{limits.output}B"}


def _serialize_language(settings: LanguageSettings) -> dict[str, object]:
    fields = settings.get_overrides()
    if settings.env is not None:
        fields["env"] = dict(settings.env)
    return fields


def _serialize_protocol(protocol: IOProtocol) -> object:
    if (name := find_preset_name(protocol)) and not _is_preset_rule_overridden(name, protocol.rules):
        return name
    fields: dict[str, object]
    fields = (
        {"function": serialize_function_spec(protocol.function)}
        if protocol.function
        else _serialize_program_protocol(protocol)
    )
    symbols = _format_symbols(protocol.symbols, protocol.symbol_aliases)
    if protocol.visited:
        symbols["visited"] = protocol.visited
    fields["symbols"] = symbols
    if protocol.base:
        fields["base"] = protocol.base
    if protocol.has_bottom_origin:
        fields["origin"] = "bottom_left"
    if protocol.letters:
        fields["letters"] = dict(protocol.letters)
    if constraints := _serialize_constraints(protocol):
        fields["promises"] = constraints
    return fields


def _format_symbols(symbols: RoleSymbolPairs, aliases: RoleSymbolPairs) -> dict[str, object]:
    """Return each role's symbol, or the list of its symbols if it has aliases."""
    fields: dict[str, object] = {}
    for role, symbol in symbols:
        role_aliases = [alias for alias_role, alias in aliases if alias_role == role]
        fields[role] = [symbol, *role_aliases] if role_aliases else symbol
    return fields


def _serialize_program_protocol(protocol: IOProtocol) -> dict[str, object]:
    fields: dict[str, object] = {"input": protocol.input, "output": protocol.output}
    if protocol.output_symbols:
        fields["output_symbols"] = _format_symbols(protocol.output_symbols, protocol.output_symbol_aliases)
    default_protocol = IOProtocol("", "")
    fields |= {
        key: value
        for key in _VERBATIM_PROTOCOL_KEYS
        if (value := getattr(protocol, key)) != getattr(default_protocol, key)
    }
    if protocol.is_column_first:
        fields["coordinates"] = ["col", "row"]
    if protocol.ignores_case:
        fields["ignore_case"] = True
    if protocol.ignores_extra_text:
        fields["extra_text"] = "ignore"
    if protocol.batch != BatchFormat():
        fields["batch"] = asdict(protocol.batch)
    return fields


def _serialize_constraints(protocol: IOProtocol) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in asdict(protocol.declared_constraints).items():
        if value != getattr(Constraints(), key):
            fields[key] = "{}..{}".format(*value) if isinstance(value, tuple) else value
    if protocol.lenient:
        fields["lenient"] = protocol.lenient
    return fields


class _FlowList(list[object]):
    """A list that is written on one line."""


class _BlockStyleDumper(yaml.SafeDumper):
    """Writes multi-line strings, such as templates, as literal block scalars."""


_BlockStyleDumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None),
)
_BlockStyleDumper.add_representer(
    _FlowList, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)
)
_BlockStyleDumper.add_representer(  # a cost has no exponent
    float, lambda dumper, cost: dumper.represent_scalar("tag:yaml.org,2002:float", f"{cost:f}".rstrip("0"))
)
