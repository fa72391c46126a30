"""The model of a protocol: the format of a problem's input and output."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.mazes.costs import NUMBERS
from grader.mazes.maze import Maze
from grader.mazes.rules import PathRule, Rules
from grader.protocols.constraints import DEFAULT_COST_RANGE, Constraints
from grader.protocols.fields import (
    FIELD_PATTERN,
    IGNORED_TOKEN,
    INPUT_DERIVED_FIELDS,
    LENGTH_FIELDS,
    OUTPUT_FIELDS,
    PATH_FIELDS,
    OutputField,
)
from grader.protocols.function.model import (
    MAX_FUNCTION_NUMBER,
    CellType,
    DistanceType,
    FunctionSpec,
)
from grader.protocols.grid_format import DEFAULT_SYMBOLS, GridFormat
from grader.protocols.weighted_grid_format import WeightedGridFormat

type RoleSymbolPairs = tuple[tuple[str, str], ...]  # (role, symbol) pairs

_MAX_UNSEPARATED_COST = 9


class BatchFormat(Struct, frozen=True):
    """The maximum number of mazes in one input, the templates around them, and the first maze number."""

    size: int = 1
    header: str = ""
    footer: str = ""
    first: int = 1


class IOProtocol(Struct, frozen=True, cache_hash=True, dict=True):
    """The input and output format of a submission. docs/protocols.md describes each key."""

    input: str
    output: str
    unreachable: str | None = None
    unreachable_exit_code: int = 0  # accepted in addition to 0
    symbols: RoleSymbolPairs = tuple(DEFAULT_SYMBOLS.items())
    output_symbols: RoleSymbolPairs = ()  # overrides of `symbols` for a printed maze
    symbol_aliases: RoleSymbolPairs = ()  # additional symbols of a role, which are parsed but never written
    output_symbol_aliases: RoleSymbolPairs = ()
    visited: tuple[str, ...] = ()  # in a printed maze, these count as open cells
    separator: str = ""
    base: int = 0
    is_column_first: bool = False  # in a route
    has_bottom_origin: bool = False  # rows are numbered from the bottom
    letters: tuple[tuple[str, str], ...] = ()  # (move, name) pairs
    batch: BatchFormat = BatchFormat()
    input_file: str = ""
    output_file: str = ""
    stdin: str | None = None  # replaces the input on standard input
    arguments: tuple[str, ...] = ()
    final_newline: bool = True
    ignores_extra_text: bool = False
    ignores_case: bool = False  # of the literal text in `output` and `unreachable`
    function: FunctionSpec | None = None  # if set, the templates are derived from it
    declared_constraints: Constraints = Constraints()
    lenient: tuple[str, ...] = ()  # the declared constraints that an existing case may violate
    rules: Rules = Rules()

    def with_rules(self, rules: Rules) -> IOProtocol:
        """Return this protocol under `rules`, on which the signature of its function depends."""
        return replace(self, rules=rules, function=self.function and self.function.with_rules(rules))

    def has_output_field(self, *fields: str) -> bool:
        return not self._output_fields.isdisjoint(fields)

    def has_input_field(self, field: str) -> bool:
        return f"{{{field}}}" in self.input

    def has_input_symbol(self, role: str) -> bool:
        """Return whether the input grid has a symbol for `role`."""
        return role in dict(self.symbols)

    def allows_exit_code(self, exit_code: int, problems: Iterable[Problem]) -> bool:
        """Return whether the output of a run on `problems` that exits with `exit_code` is judged."""
        if exit_code == 0:
            return True
        return exit_code == self.unreachable_exit_code and any(problem.solution is None for problem in problems)

    @cached_property
    def _output_fields(self) -> frozenset[str]:
        return frozenset(FIELD_PATTERN.findall(self.output))

    @cached_property
    def answer_fields(self) -> dict[str, OutputField]:
        """The entries of `OUTPUT_FIELDS` that `output` uses."""
        return {name: field for name, field in OUTPUT_FIELDS.items() if name in self._output_fields}

    @cached_property
    def has_input_derived_output_fields(self) -> bool:
        return not set(FIELD_PATTERN.findall(f"{self.output} {self.unreachable}")).isdisjoint(INPUT_DERIVED_FIELDS)

    @cached_property
    def has_path_output(self) -> bool:
        return self.has_output_field(*PATH_FIELDS)

    @cached_property
    def has_distance_output(self) -> bool:
        return self.has_output_field("distance", "distances")

    @cached_property
    def has_goal_answer(self) -> bool:
        """Whether the answer is about a goal, and not only a distance map."""
        return self.has_output_field(*LENGTH_FIELDS, *PATH_FIELDS) or self.is_reachability_only

    @cached_property
    def is_reachability_only(self) -> bool:
        """Whether the answer states only whether a goal is reachable."""
        return not self.answer_fields

    @property
    def has_unreachable_maze(self) -> bool:
        """Whether the `unreachable` template has {maze}."""
        return "{maze}" in (self.unreachable or "")

    @cached_property
    def has_ignored_field(self) -> bool:
        return IGNORED_TOKEN in f"{self.output} {self.unreachable}"

    @property
    def requires_positive_costs(self) -> bool:
        """Whether the checker orders the marks of {painted} by their cost from the start, so no move may cost 0."""
        return self.has_output_field("painted") and self.rules.paths is not PathRule.VALID

    @cached_property
    def notation(self) -> Notation:
        """The notation for moves. Cells depend on the maze, so use `get_notation` for them."""
        return Notation(base=self.base, letters=self.letters, is_column_first=self.is_column_first)

    def get_notation(self, maze: Maze) -> Notation:
        """Return the notation for the moves and cells of `maze`."""
        return replace(self.notation, bottom_row=maze.rows - 1) if self.has_bottom_origin else self.notation

    @property
    def input_symbols(self) -> RoleSymbolPairs:
        return tuple((role, symbol) for role, symbol in self.symbols if role != "path")

    @property
    def input_aliases(self) -> RoleSymbolPairs:
        return tuple((role, symbol) for role, symbol in self.symbol_aliases if role != "path")

    @property
    def printed_symbol_by_role(self) -> dict[str, str]:
        """The symbols of a printed maze, as a new dict."""
        return dict(self.symbols + self.output_symbols)

    @property
    def output_aliases(self) -> RoleSymbolPairs:
        """The aliases in a printed maze. A role in `output_symbols` does not keep those of `symbols`."""
        replaced_roles = dict(self.output_symbols)
        inherited = tuple((role, symbol) for role, symbol in self.symbol_aliases if role not in replaced_roles)
        return inherited + self.output_symbol_aliases

    @property
    def cell_separator(self) -> str:
        """`separator`, or a space if a function gets costs as numbers, which may have several digits."""
        has_number_cells = self.function is not None and self.function.cells is CellType.NUMBERS
        return " " if has_number_cells and self.rules.costs else self.separator

    def create_grid_format(
        self, symbols: dict[str, str], separator: str, visited: tuple[str, ...] = (), aliases: RoleSymbolPairs = ()
    ) -> GridFormat:
        """Return the format with these arguments and the cost symbols of the rules."""
        if self.rules.costs:
            return WeightedGridFormat(symbols, separator, visited, aliases, self.rules.costs)
        return GridFormat(symbols, separator, visited, aliases)

    def list_weighted_formats(self) -> list[WeightedGridFormat]:
        """Return the format of the input maze and, if the output has a maze, its format. It is empty without costs."""
        has_printed_maze = self.has_output_field("painted") or self.has_unreachable_maze
        formats = [self.input_grid_format, self.output_grid_format] if has_printed_maze else [self.input_grid_format]
        return [grid_format for grid_format in formats if isinstance(grid_format, WeightedGridFormat)]

    @cached_property
    def input_grid_format(self) -> GridFormat:
        return self.create_grid_format(dict(self.input_symbols), self.cell_separator, (), self.input_aliases)

    @cached_property
    def output_grid_format(self) -> GridFormat:
        """The format of a printed maze. It has no separator if `output_symbols` makes `open` a space."""
        separator = "" if ("open", " ") in self.output_symbols else self.separator
        return self.create_grid_format(self.printed_symbol_by_role, separator, self.visited, self.output_aliases)

    @cached_property
    def constraints(self) -> Constraints:
        """The declared constraints and those that the format implies. Generated mazes satisfy all of them."""
        return self._add_implied_constraints(self.declared_constraints)

    @cached_property
    def required_constraints(self) -> Constraints:
        """The constraints that a case must satisfy to be judged."""
        return self._add_implied_constraints(self.declared_constraints.reset_to_defaults(self.lenient))

    def _add_implied_constraints(self, declared: Constraints) -> Constraints:
        has_start_symbol, has_goal_symbol = self.has_input_symbol("start"), self.has_input_symbol("goal")
        has_goal_input = has_goal_symbol or self.has_input_field("goal_row") or not self.rules.has_explicit_goals
        has_one_dimension = self.has_input_field("rows") != self.has_input_field("cols")
        return replace(
            declared,
            fixed_start=not has_start_symbol and not self.has_input_field("start_row"),
            fixed_goal=self.has_goal_answer and not has_goal_input,
            distinct_ends=declared.distinct_ends or (has_start_symbol and has_goal_symbol),
            ordered_ends=self.input_grid_format.has_shared_endpoint_symbol,
            open_ends=declared.open_ends or has_start_symbol or has_goal_symbol,
            square=has_one_dimension if declared.square is None else declared.square,
            reachable=declared.reachable or (self.unreachable is None and self.has_goal_answer),
            costs=self._restrict_cost_range(*declared.costs),
            excluded_costs=tuple(
                sorted({cost for grid_format in self.list_weighted_formats() for cost in grid_format.unwritable_costs})
            ),
            uses_large_costs=(
                self.rules.costs == NUMBERS
                and declared.costs[1] != DEFAULT_COST_RANGE[1]
                and not (self.function and self.function.distance_type is DistanceType.INT)
            ),
            has_start_marker=has_start_symbol,
            has_goal_marker=has_goal_symbol,
        )

    def _restrict_cost_range(self, min_cost: int, max_cost: int) -> tuple[int, int]:
        """Return the part of this range of cell costs that the format can express."""
        if self.rules.costs != NUMBERS:
            return min_cost, max_cost
        if self.requires_positive_costs:
            min_cost = max(min_cost, 1)
        if not all(grid_format.separator for grid_format in self.list_weighted_formats()):
            return min_cost, min(max_cost, _MAX_UNSEPARATED_COST)
        return min_cost, min(max_cost, MAX_FUNCTION_NUMBER) if self.function else max_cost
