"""Parsing of `suite.yaml`, which configures a directory and its subdirectories."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from grader.cases.maze_field import read_legend
from grader.cases.rule_fields import RULE_KEYS, read_rules, validate_rules
from grader.errors import GraderError, quote_text
from grader.mazes.costs import CostRule
from grader.mazes.move_sets import CornerRule, MoveCost, MoveRule, parse_move_order
from grader.mazes.parsing.legend import DEFAULT_LEGEND, Legend
from grader.mazes.rules import DEFAULT_ORDER, CostCell, GoalRule, PathRule, Rules
from grader.suites.checker_settings import CheckerSettings, read_checker
from grader.suites.known_failures import KNOWN_FAILURES_KEY, KnownFailures, read_known_failures
from grader.suites.language_settings import LanguageSettings, read_languages
from grader.suites.quantities import read_byte_size, read_points, read_seconds
from grader.util import yaml_nodes
from grader.util.filesystem import read_text, resolves_within
from grader.util.yaml_nodes import Node

if TYPE_CHECKING:  # `protocols` is imported lazily: `check` needs it only if a suite file has a `protocol`
    from grader.protocols.model import IOProtocol

MEGABYTE = 1024 * 1024

_SUITE_KEYS = (
    *(*RULE_KEYS, "order", "protocol", "limits", "points", "scoring", "hidden", "legend"),
    *("languages", "provided", "entry", "checker", "counterexamples", KNOWN_FAILURES_KEY, "name", "description"),
)


class Limits(Struct, frozen=True):
    """The resource limits of one run: `time` in CPU seconds, `memory` and `output` in bytes."""

    time: float = 2.0
    memory: int = 256 * MEGABYTE
    output: int = 64 * MEGABYTE


class ScoringGroup(Struct, frozen=True, order=True):
    """A directory whose cases are scored together."""

    name: str
    points: str  # decimal text, to avoid rounding errors
    scoring: str


class Suite(Struct, frozen=True, cache_hash=True, dict=True):
    """The settings of one directory. A rule that no suite file sets is None, and the protocol's rule applies."""

    order: str = DEFAULT_ORDER
    paths: PathRule | None = None
    moves: MoveRule | None = None
    goals: GoalRule | None = None
    costs: CostRule | None = None
    cost_cell: CostCell | None = None
    count_start_cost: bool | None = None
    diagonal_cost: MoveCost | None = None
    corner_cutting: CornerRule | None = None
    waypoints: bool | None = None
    configured_protocol: IOProtocol | None = None
    limits: Limits = Limits()
    has_time_limit: bool = False  # a suite file or the problem package sets it
    package_root: str = ""  # the absolute path of the problem package that contains the directory
    scoring: str = "each"
    root_scoring: str = "each"  # `scoring` in the outermost suite file; used if there are no groups
    title: str = ""  # the `name` in the outermost suite file
    is_hidden: bool = False
    legend: Legend = DEFAULT_LEGEND
    group: ScoringGroup | None = None
    language_settings: tuple[LanguageSettings, ...] = ()
    provided_directory: str = ""  # the directory of starter files
    entry_names: tuple[str, ...] = ()  # the names of the file to run, in order of preference
    is_counterexample_search_enabled: bool = True
    checker: CheckerSettings | None = None
    has_maze_protocol: bool = False  # the maze checker judges test files; it excludes `checker`
    known_failures: KnownFailures = KnownFailures()

    @cached_property
    def rules(self) -> Rules:
        protocol_rules = self.configured_protocol.rules if self.configured_protocol else Rules()
        overrides = {key: value for key in RULE_KEYS if (value := getattr(self, key)) is not None}
        rules = replace(protocol_rules, order=self.order, **overrides)
        if rules.paths is PathRule.SMALLEST and rules.is_any_path_accepted:
            return replace(rules, paths=PathRule.ANY)  # `order` breaks ties only among four moves without costs
        return rules

    @cached_property
    def protocol(self) -> IOProtocol:
        """The configured or default protocol, with this suite's rules applied."""
        if self.configured_protocol is None:
            from grader.protocols.config.parser import build_default_protocol

            return build_default_protocol(self.rules)
        return self.configured_protocol.with_rules(self.rules)


def read_suite(path: str, inherited: Suite, group_name: str, is_root: bool = False) -> Suite:
    """Return `inherited` with the keys that the suite file at `path` sets overridden.

    `group_name` is the id of the file's directory, which names its scoring group. `is_root` marks the outermost file.
    """
    try:
        documents = yaml_nodes.parse_documents(read_text(path))
        if len(documents) > 1:
            raise documents[1].make_error("a suite file must contain one document; remove the `---`")
        fields = documents[0].as_mapping("a suite file", _SUITE_KEYS) if documents else {}
        suite = _apply_overrides(inherited, fields, os.path.dirname(os.path.abspath(path)))
        validate_rules(suite.rules, suite.legend, fields)
        if is_root:
            suite = replace(suite, root_scoring=suite.scoring, title=_read_title(fields.get("name")))
        if node := fields.get(KNOWN_FAILURES_KEY):
            suite = replace(suite, known_failures=read_known_failures(node, suite.known_failures, group_name))
        if "points" in fields:
            suite = replace(
                suite, group=ScoringGroup(group_name, read_points(fields["points"], "points"), suite.scoring)
            )
        if fields and suite.configured_protocol:
            _validate_protocol(suite.protocol, fields, documents[0])
        return suite
    except GraderError as error:
        raise error.with_location(path) from None


def _validate_protocol(protocol: IOProtocol, fields: dict[str, Node], document: Node) -> None:
    from grader.protocols.config.parser import raise_first_conflict
    from grader.protocols.config.validation import find_rule_conflicts

    raise_first_conflict(find_rule_conflicts(protocol), fields, fields.get("protocol", document))


def _apply_overrides(suite: Suite, fields: dict[str, Node], suite_directory: str) -> Suite:
    suite = replace(suite, **read_rules(fields))
    for key, node in fields.items():
        match key:
            case "protocol":
                suite = _apply_protocol(suite, node, has_checker="checker" in fields)
            case "checker":
                suite = replace(suite, checker=read_checker(node, suite_directory), has_maze_protocol=False)
            case "limits":
                if "time" in node.as_mapping("`limits`", Limits.__struct_fields__):
                    suite = replace(suite, has_time_limit=True)
                suite = replace(suite, limits=_read_limits(node, suite.limits))
            case "scoring":
                suite = replace(suite, scoring=node.as_choice(key, ("all", "each")))
            case "hidden":
                suite = replace(suite, is_hidden=node.as_boolean(key))
            case "counterexamples":
                suite = replace(suite, is_counterexample_search_enabled=node.as_boolean(key))
            case "legend":
                suite = replace(suite, legend=read_legend(node))
            case "languages":
                suite = replace(suite, language_settings=read_languages(node, suite.language_settings, suite_directory))
            case "entry":
                suite = replace(suite, entry_names=_read_entry_names(node))
            case "provided":
                suite = replace(suite, provided_directory=_read_provided_directory(node, suite_directory))
    if "order" in fields:  # read last, because it may use the protocol's `letters`
        suite = replace(suite, order=_read_move_order(fields["order"], suite.protocol))
    return suite


def _apply_protocol(suite: Suite, node: Node, has_checker: bool) -> Suite:
    from grader.protocols.config.parser import has_only_io_keys, read_protocol

    suite = replace(suite, configured_protocol=read_protocol(node))
    if has_only_io_keys(node):
        return replace(suite, has_maze_protocol=False)
    if has_checker:
        raise node.make_error("`checker` and this `protocol` both judge the output; remove one")
    return replace(suite, checker=None, has_maze_protocol=True)


def _read_title(node: Node | None) -> str:
    return node.text.strip() if isinstance(node, yaml_nodes.ScalarNode) and not node.is_null else ""


def _read_move_order(node: Node, protocol: IOProtocol) -> str:
    tokens = [token for text in node.as_strings("order") for token in text.split(",") if token]
    move_by_token = {token: move for move, token in protocol.letters}
    for candidate_tokens in (tokens, list("".join(tokens))):
        if move_by_token and sorted(candidate_tokens) == sorted(move_by_token):
            return "".join(move_by_token[token] for token in candidate_tokens)
    try:
        return parse_move_order("".join(tokens))
    except GraderError as error:
        alternative = f", or each of the protocol's {', '.join(move_by_token)}" if move_by_token else ""
        raise node.make_error(error.message + alternative) from None


def _read_limits(node: Node, limits: Limits) -> Limits:
    fields = node.as_mapping("`limits`", Limits.__struct_fields__)
    overrides = {
        key: read_seconds(value, key) if key == "time" else read_byte_size(value, key) for key, value in fields.items()
    }
    return replace(limits, **overrides)


def _read_entry_names(node: Node) -> tuple[str, ...]:
    if node.is_null:
        return ()
    names = tuple(
        os.path.normpath(item.as_text("entry").strip().replace("\\", "/"))
        for item in ([node] if isinstance(node, yaml_nodes.ScalarNode) else node.as_list("entry"))
    )
    for name in names:
        if name.startswith(("/", "../")) or not os.path.splitext(name)[1] or not set(name).isdisjoint("*?,"):
            raise node.make_error(
                f"`entry` must be a file name with its extension, such as maze.py, or a list of them; "
                f"got {quote_text(name)}"
            )
    return names


def _read_provided_directory(node: Node, suite_directory: str) -> str:
    if node.is_null:
        return ""
    name = node.as_text("provided")
    path = os.path.normpath(os.path.join(suite_directory, name.replace("\\", "/")))
    if not os.path.isdir(path):
        raise node.make_error(
            f"`provided` is {quote_text(name)}, which is not a directory; give its path relative to this file"
        )
    if resolves_within(suite_directory, path):
        raise node.make_error(
            f"`provided` is {quote_text(name)}, which contains this suite, so programs could read its cases; "
            "move the starter files to their own directory"
        )
    return path
