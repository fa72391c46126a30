"""The specification of a submission that is a function.

Its protocol is an ordinary one. The input is the arguments, each as `name = JSON`. A driver in the submission's
language calls the function, and writes what it returns to RESULT_FILE as JSON, which the grader reads from outside.
"""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from grader.mazes.rules import Rules

RESULT_FILE = "result.json"
MAX_FUNCTION_NUMBER = 2**31 - 1  # the C++ and Java drivers read a cell as an int
CELL_ARGUMENT_NAMES = ("start", "goal")
ARGUMENT_NAMES = ("maze", *CELL_ARGUMENT_NAMES, "rows", "cols", "start_row", "start_col", "goal_row", "goal_col")


class CellType(StrEnum):
    """The type of the maze argument."""

    NUMBERS = "numbers"
    CHARACTERS = "characters"
    STRINGS = "strings"


class ReturnKind(StrEnum):
    """What the function returns. Each but `REACHABLE` is also a field of an output template."""

    DISTANCE = "distance"
    CELLS = "cells"
    PATH = "path"
    ROUTE = "route"
    DISTANCES = "distances"
    REACHABLE = "reachable"


class DistanceType(StrEnum):
    """The type of a returned distance, as Java names it."""

    INT = "int"
    LONG = "long"
    DOUBLE = "double"


class FunctionEnvironment(StrEnum):
    """What a submission may use without importing it."""

    PLAIN = "plain"
    LEETCODE = "leetcode"


class FunctionSpec(Struct, frozen=True):
    """The function that a submission must define."""

    names: tuple[str, ...]
    arguments: tuple[str, ...]
    returns: ReturnKind
    cells: CellType = CellType.NUMBERS
    unreachable: str | None = None  # the return value for an unreachable goal, as JSON
    is_column_first: bool = False  # in a start, a goal and a route
    environment: FunctionEnvironment = FunctionEnvironment.PLAIN
    distance_type: DistanceType = DistanceType.INT  # derived from the rules

    def with_rules(self, rules: Rules) -> FunctionSpec:
        """Return this function with a `distance_type` that can hold a distance under `rules`."""
        distance_type = DistanceType.INT
        if rules.has_fractional_costs:
            distance_type = DistanceType.DOUBLE
        elif rules.is_weighted and self.environment is not FunctionEnvironment.LEETCODE:
            distance_type = DistanceType.LONG
        return replace(self, distance_type=distance_type)

    @property
    def coordinate_order(self) -> tuple[str, str]:
        return ("col", "row") if self.is_column_first else ("row", "col")

    @property
    def input_template(self) -> str:
        lines = []
        for argument in self.arguments:
            if argument in CELL_ARGUMENT_NAMES:
                first, second = (f"{argument}_{coordinate}" for coordinate in self.coordinate_order)
                lines.append(f"{argument} = [{{{first}}}, {{{second}}}]\n")
            else:
                lines.append(f"{argument} = {{{argument}}}\n")
        return "".join(lines)

    @property
    def output_template(self) -> str:
        return "true" if self.returns is ReturnKind.REACHABLE else f"{{{self.returns}}}"
