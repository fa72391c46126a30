"""Detection of conflicts within a protocol, and between a protocol and its rules."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from string import digits

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import quote_text
from grader.mazes.costs import NUMBERS, format_distance
from grader.mazes.rules import GoalRule, PathRule
from grader.protocols.constraints import BORDER_WITH_GAPS
from grader.protocols.fields import IGNORED_TOKEN, LENGTH_FIELDS, OUTPUT_FIELDS, PATH_FIELDS
from grader.protocols.function.config import find_function_symbol_error
from grader.protocols.model import IOProtocol, RoleSymbolPairs
from grader.protocols.templates import skip_template_tokens
from grader.protocols.tokens.tokenizer import TextCursor

_MAX_PAINTED_MOVES = 255  # `MarkGraph` stores a count of neighbors in one byte
_COST_KEYS = ("costs", "count_start_cost", "diagonal_cost", "moves")


class ProtocolConflict(Struct, frozen=True):
    """An error message with its remedy, and the conflicting keys, the most likely cause first."""

    message: str
    keys: tuple[str, ...]


def find_protocol_conflicts(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    """Yield the conflicts between the keys of `protocol`."""
    yield from _check_function_symbols(
        protocol, protocol.input_symbols + protocol.input_aliases, ("symbols", "function")
    )
    if not protocol.function:  # the templates of a function are derived, not written
        yield from _check_templates(protocol)
    yield from _check_endpoint_fields(protocol)
    yield from _check_symbols(protocol)
    yield from _check_io_files(protocol)
    yield from _check_extra_text(protocol)
    yield from _check_constraints(protocol)


def find_rule_conflicts(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    """Yield the conflicts between `protocol` and its rules. Their keys are those of a suite file."""
    rules = protocol.rules
    yield from _check_moves(protocol)
    yield from _check_painting_rules(protocol)
    yield from _check_cost_symbols(protocol)
    if rules.paths is PathRule.VALID and not protocol.has_path_output:
        yield ProtocolConflict(
            "`paths: valid` needs a path to check; put {path}, {route} or {painted} in `output`, or use `paths: any`",
            ("paths",),
        )
    if rules.goals is GoalRule.SEVERAL and (
        protocol.has_input_field("goal_row") or not protocol.has_input_symbol("goal")
    ):
        yield ProtocolConflict(
            "with `goals: several` the input marks each goal in the maze; "
            "give `symbols` a `goal`, and leave {goal_row} and {goal_col} out",
            ("goals",),
        )
    if not rules.has_explicit_goals and (protocol.has_input_field("goal_row") or protocol.has_input_symbol("goal")):
        yield ProtocolConflict(
            "with `goals: border` the input names no goal; leave out {goal_row}, {goal_col} and the `goal` symbol",
            ("goals",),
        )
    if rules.goals is GoalRule.BORDER and protocol.declared_constraints.border:
        yield ProtocolConflict("`goals: border` needs gaps in the border; promise `border: false`", ("goals",))


def _check_moves(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    rules = protocol.rules
    if not rules.has_move_letters and protocol.has_output_field("path"):
        yield ProtocolConflict(
            "`moves` has a move without a letter, such as a diagonal, but the protocol's answer is a {path}; "
            "use {route}, or for a function `returns: route`",
            ("moves",),
        )
    if protocol.declared_constraints.unique_path and not rules.has_move_order:
        message = "`unique_path` is only for `moves: 4` without `costs`; promise `unique_path: false`"
        yield ProtocolConflict(message, ("costs", "moves") if rules.costs else ("moves",))
    if rules.is_weighted and protocol.has_output_field("cells"):
        message = "with costs, optimal paths differ in {cells}; use {distance}, or for a function `returns: distance`"
        yield ProtocolConflict(message, _COST_KEYS)


def _check_painting_rules(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    """Check that the order of the marks in {painted} can be reconstructed."""
    rules = protocol.rules
    if protocol.requires_positive_costs:
        # With numbers, the implied constraints exclude cells that cost 0.
        if (replace(rules, costs=()) if rules.costs == NUMBERS else rules).allows_zero_costs:
            yield ProtocolConflict("{painted} does not give the order of moves that cost 0; use {route}", _COST_KEYS)
    elif protocol.has_output_field("painted"):
        move_set, prefix = rules.move_set, "{painted} with `paths: valid`"
        if rules.is_weighted and protocol.has_output_field("distance"):
            message = f"{prefix} does not give the order of the moves for their cost, {{distance}}; use {{route}}"
            yield ProtocolConflict(message, ("paths", *_COST_KEYS))
        if set(move_set.codes) != set(move_set.opposite.codes) or len(move_set.codes) > _MAX_PAINTED_MOVES:
            message = f"{prefix} needs the opposite of each move, and at most {_MAX_PAINTED_MOVES}; use {{route}}"
            yield ProtocolConflict(message, ("moves", "paths"))


def _check_cost_symbols(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    for grid_format in protocol.list_weighted_formats():
        symbols = list(grid_format.role_by_symbol)
        for symbol in grid_format.cost_by_symbol:
            if symbol in grid_format.reserved_symbols:
                message = f"{quote_text(symbol)} is in `costs`, but has another role in the protocol; change `symbols`"
                yield ProtocolConflict(message, ("costs",))
        if grid_format.has_space_symbol and (
            grid_format.has_numbers or grid_format.separator or max(map(len, symbols)) > 1
        ):
            message = "with `costs`, a space is a symbol only among single characters with no `separator`; replace it"
            yield ProtocolConflict(message, ("costs",))
        written_symbols = [*grid_format.symbol_by_cost.values(), *grid_format.reserved_symbols]
        for symbol, other in permutations([*written_symbols, *(digits if grid_format.has_numbers else "")], 2):
            if not grid_format.separator and symbol != other and other.startswith(symbol):
                message = f'the symbol {quote_text(other)} begins with {quote_text(symbol)}; set `separator: " "`'
                yield ProtocolConflict(message, ("costs",))
        cost_symbols = [(f"cost {format_distance(cost)}", text) for cost, text in grid_format.symbol_by_cost.items()]
        yield from _check_function_symbols(protocol, cost_symbols, ("costs",))
    min_cost, max_cost = protocol.required_constraints.costs
    if min_cost > max_cost:
        message = 'the protocol can express none of the promised `costs`; set `separator: " "`, or change the range'
        yield ProtocolConflict(message, ("protocol",))


def _check_templates(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    grids = [("input", protocol.input, "{maze}")]
    if protocol.has_output_field("painted"):
        grids.append(("output", protocol.output, "{painted}"))
    if protocol.unreachable and protocol.has_unreachable_maze:
        grids.append(("unreachable", protocol.unreachable, "{maze}"))
    for key, template, field in grids:
        if not any(line.strip() == field for line in template.splitlines()):
            message = f"`{key}` needs {field} on a line of its own; write the template under `{key}: |`"
            yield ProtocolConflict(message, (key,))
    if protocol.is_reachability_only:
        yield from _check_reachability_templates(protocol)
    if protocol.unreachable and set(protocol.unreachable.split()) == {IGNORED_TOKEN}:
        yield ProtocolConflict("`unreachable` would match any output; add literal text to it", ("unreachable",))
    for exclusive_fields in (LENGTH_FIELDS, PATH_FIELDS):
        used_fields = [f"{{{field}}}" for field in exclusive_fields if protocol.has_output_field(field)]
        if len(used_fields) > 1:
            yield ProtocolConflict(
                f"`output` cannot have both {used_fields[0]} and {used_fields[1]}; keep one", ("output",)
            )
    if protocol.letters and any("{path}" in token and token.count("{") > 1 for token in protocol.output.split()):
        message = "with `letters`, {path} may span many tokens; put a space between it and the next field"
        yield ProtocolConflict(message, ("output", "letters"))


def _check_reachability_templates(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    """Check an `output` without answer fields, whose literal text alone must distinguish it from `unreachable`."""
    if protocol.unreachable is None or not protocol.output.replace(IGNORED_TOKEN, "").strip():
        *names, last_name = (f"{{{name}}}" for name in OUTPUT_FIELDS)
        yield ProtocolConflict(
            f"`output` needs one of {', '.join(names)} and {last_name}; "
            "for a yes-or-no answer, give both `output` and `unreachable` as literal text",
            ("output",),
        )
        return
    for template, other in permutations((protocol.output, protocol.unreachable)):
        cursor = TextCursor(other, "template", protocol.ignores_case)
        if skip_template_tokens(cursor, template.split()) and not cursor.peek_token():
            message = "`output` and `unreachable` match the same text; make them differ"
            yield ProtocolConflict(message, ("unreachable", "output"))


def _check_function_symbols(
    protocol: IOProtocol, symbols: Iterable[tuple[str, str]], keys: tuple[str, ...]
) -> Iterator[ProtocolConflict]:
    """Check that a function's cell type can hold each of the (role, symbol) pairs `symbols`."""
    for role, symbol in symbols:
        if protocol.function and (message := find_function_symbol_error(protocol.function, role, symbol)):
            yield ProtocolConflict(message, keys)


def _check_endpoint_fields(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    for endpoint in ("start", "goal"):
        if protocol.has_input_field(f"{endpoint}_row") != protocol.has_input_field(f"{endpoint}_col"):
            message = f"the input needs both {{{endpoint}_row}} and {{{endpoint}_col}}, or neither"
            yield ProtocolConflict(message, ("input", "function"))


def _check_symbols(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    yield from _check_grid_symbols(protocol.input_symbols + protocol.input_aliases, "symbols")
    output_symbols = protocol.printed_symbol_by_role
    mark = output_symbols.pop("path", None)
    if protocol.has_output_field("painted") and mark is None:
        yield ProtocolConflict('{painted} needs a mark; give `symbols` one, such as `path: "*"`', ("symbols", "output"))
    printed_symbols = [
        *output_symbols.items(),
        *protocol.output_aliases,
        *(("visited", symbol) for symbol in protocol.visited),
    ]
    # The endpoints may be marked, so the mark may equal an endpoint's symbol.
    if mark is not None and mark not in (output_symbols.get("start"), output_symbols.get("goal")):
        printed_symbols.append(("path", mark))
    yield from _check_grid_symbols(tuple(printed_symbols), "output_symbols" if protocol.output_symbols else "symbols")


def _check_grid_symbols(symbols: RoleSymbolPairs, key: str) -> Iterator[ProtocolConflict]:
    start_symbols, goal_symbols = ([symbol for role, symbol in symbols if role == name] for name in ("start", "goal"))
    if start_symbols == goal_symbols:  # reading order distinguishes them
        symbols = tuple((role, symbol) for role, symbol in symbols if role != "start")
    all_symbols = [symbol for _, symbol in symbols]
    for role, symbol in symbols:
        is_one_word = symbol.split() == [symbol] and "," not in symbol
        if not is_one_word and (role, symbol) != ("open", " "):
            message = f"the symbol {quote_text(symbol)} must contain no space or comma; only `open` may be a space"
            yield ProtocolConflict(message, (key,))
        if all_symbols.count(symbol) > 1:
            yield ProtocolConflict(f"the symbol {quote_text(symbol)} has two meanings; give it one", (key,))


def _check_io_files(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    if protocol.input_file and protocol.input_file == protocol.output_file:
        message = "`input_file` and `output_file` are the same file; give each its own name"
        yield ProtocolConflict(message, ("output_file", "input_file"))
    if protocol.stdin is not None and not protocol.input_file:
        message = "`stdin` replaces the input, so the program would get no maze; add an `input_file`"
        yield ProtocolConflict(message, ("stdin", "input_file"))


def _check_extra_text(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    if not protocol.ignores_extra_text:
        return
    if protocol.has_output_field("distances") and protocol.has_path_output:
        message = "among extra text, {distances} is ambiguous next to a path; keep one, or remove `extra_text`"
        yield ProtocolConflict(message, ("extra_text", "output"))
    for key, template in (("output", protocol.output), ("unreachable", protocol.unreachable or "")):
        for previous, token in pairwise(["", *template.split()]):
            if token.startswith(IGNORED_TOKEN) and (not previous or previous.endswith("}")):
                message = "among extra text, {ignored} matches any word; put its label before it, or drop `extra_text`"
                yield ProtocolConflict(message, (key, "extra_text"))
    may_be_empty = protocol.unreachable is not None and not protocol.unreachable.strip()
    is_undelimited = any(
        field.is_run and protocol.output.strip() == f"{{{name}}}" for name, field in OUTPUT_FIELDS.items()
    )
    if protocol.batch.size > 1 and (may_be_empty or is_undelimited):
        yield ProtocolConflict(
            "among extra text, the answers of this batch are not delimited; "
            "begin `output` and `unreachable` with words such as `Case {number}:`",
            ("extra_text", "batch"),
        )


def _check_constraints(protocol: IOProtocol) -> Iterator[ProtocolConflict]:
    constraints = protocol.required_constraints
    (min_rows, max_rows), (min_cols, max_cols) = constraints.rows, constraints.cols
    if constraints.square and max(min_rows, min_cols) > min(max_rows, max_cols):
        message = "no square maze has the promised `rows` and `cols`; change them, or promise `square: false`"
        yield ProtocolConflict(message, ("promises", "input"))
    if constraints.border and not constraints.walls:
        yield ProtocolConflict("`border` needs walls, but `walls` is false; promise only one of them", ("promises",))
    if constraints.border and constraints.open_ends and min(max_rows, max_cols) < 3:
        yield ProtocolConflict("`border` leaves no inner cells; promise `rows` and `cols` of 3 or more", ("promises",))
    if constraints.border == BORDER_WITH_GAPS and (protocol.constraints.fixed_start or protocol.constraints.fixed_goal):
        message = "with `border: gaps`, the input must give the start and the goal; add their `symbols` or coordinates"
        yield ProtocolConflict(message, ("promises", "input"))
