"""Option defaults from the `[tool.maze-grader]` table of the nearest `pyproject.toml`.

A top-level key applies to each command that has an option of that name. A subtable, such as `[tool.maze-grader.check]`,
applies to one command and overrides the top level. Values go through the same parsers as command-line values.
"""

import os
from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from grader.errors import GraderError, format_suggestion, quote_text
from grader.util.filesystem import read_text

_FILE_NAME, _TOOL_NAME = "pyproject.toml", "maze-grader"

# A checked-out file must not disable the sandbox, overwrite files or send cases to another machine.
_COMMAND_LINE_ONLY_OPTIONS = ("no-sandbox", "force", "scheduler", "replace", "isolated", "help")
_PATH_METAVARS = ("PATH", "DIR", "FILE", "CSV", "REPORT", "SUBMISSION")
_NAME_OR_PATH_METAVARS = ("MODULE:FUNCTION", "NAME_OR_SUITE_FILE")


class ProjectConfig(Struct, frozen=True):
    """The `[tool.maze-grader]` table of the file at `path`, which is relative to the working directory."""

    path: str
    table: dict[str, Any]

    def resolve_defaults(
        self, command: str, commands: Collection[str], create_parser: Callable[[str], ArgumentParser]
    ) -> dict[str, object]:
        """Return the configured values of `command` by `Action.dest`. Raise GraderError for an invalid key or value."""
        actions = _index_actions(create_parser(command))
        shared_values = {key: value for key, value in self.table.items() if key not in commands}
        command_values = self.table.get(command, {})
        if not isinstance(command_values, dict):
            raise GraderError(f"`{command}` must be a table, written [tool.{_TOOL_NAME}.{command}]", self.path)
        known_keys = set(actions)
        for other_command in commands:  # importing a command is slow, so stop once all keys are known
            if not known_keys.issuperset(shared_values):
                known_keys.update(_index_actions(create_parser(other_command)))
        self._validate_keys(shared_values, known_keys, f"[tool.{_TOOL_NAME}]")
        self._validate_keys(command_values, actions, f"[tool.{_TOOL_NAME}.{command}]")
        return {
            actions[key].dest: self._parse_option(key, value, actions[key])
            for key, value in (shared_values | command_values).items()
            if key in actions
        }

    def _validate_keys(self, keys: Collection[str], known_keys: Collection[str], table_name: str) -> None:
        for key in keys:
            if key in _COMMAND_LINE_ONLY_OPTIONS:
                raise GraderError(f"`{key}` is not allowed in {table_name}; pass --{key} instead", self.path)
            if key not in known_keys:
                suggestion = format_suggestion(key, sorted(known_keys))
                raise GraderError(f"unknown key {quote_text(key)} in {table_name}; {suggestion}", self.path)

    def _parse_option(self, key: str, value: object, action: Action) -> object:
        try:
            if action.nargs == 0:
                if not isinstance(value, bool):
                    raise ArgumentTypeError(f"expected true or false, got {value!r:.40}")
                return value
            if action.nargs in ("*", "+") or type(action).__name__ == "_AppendAction":
                return [self._parse_value(item, action) for item in (value if isinstance(value, list) else [value])]
            return self._parse_value(value[0] if isinstance(value, list) and len(value) == 1 else value, action)
        except (ArgumentTypeError, ValueError) as error:
            raise GraderError(f"`{key}` in [tool.{_TOOL_NAME}]: {error}", self.path) from None

    def _parse_value(self, value: object, action: Action) -> object:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise ArgumentTypeError(f"expected one string or number, got {value!r:.40}")
        text = str(value)
        if "\0" in text or (not text and action.metavar in _PATH_METAVARS):
            raise ArgumentTypeError(f"expected a value that is not empty and has no null character, got {text!r:.40}")
        path = os.path.join(os.path.dirname(self.path), text)
        if action.metavar in _PATH_METAVARS or (
            action.metavar in _NAME_OR_PATH_METAVARS and os.path.isfile(path.partition(":")[0])
        ):
            text = path
        parsed_value = action.type(text) if callable(action.type) else text
        if action.choices and parsed_value not in action.choices:
            raise ArgumentTypeError(f"expected one of {', '.join(map(str, action.choices))}, got {text!r:.40}")
        return parsed_value


def find_project_config() -> ProjectConfig | None:
    """Return the nearest table in the working directory or its ancestors, or None if there is none."""
    for depth in range(os.getcwd().count(os.sep) + 1):
        path = os.path.join(*[os.pardir] * depth, _FILE_NAME)
        if os.path.isfile(path) and (table := _read_table(path)) is not None:
            return ProjectConfig(path, table)
    return None


def _read_table(path: str) -> dict[str, Any] | None:
    text = read_text(path)
    if _TOOL_NAME not in text:
        return None
    import tomllib  # lazy import: speeds up projects without the table

    try:
        match tomllib.loads(text):
            case {"tool": {"maze-grader": dict(table)}}:
                return table
    except tomllib.TOMLDecodeError as error:
        raise GraderError(f"invalid TOML: {error.msg}", path, error.lineno) from None
    except ValueError, RecursionError:
        raise GraderError("invalid TOML: an integer is too long, or a value is nested too deeply", path) from None
    return None


def _index_actions(parser: ArgumentParser) -> dict[str, Action]:
    """Return the options of `parser` by long name. An optional positional PATH has the name `cases`."""
    actions = {}
    for action in parser._actions:
        if not action.option_strings and action.metavar == "PATH" and action.nargs in ("?", "*"):
            actions["cases"] = action
        actions |= {name.removeprefix("--"): action for name in action.option_strings if name.startswith("--")}
    return actions
