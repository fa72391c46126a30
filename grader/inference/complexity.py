"""The rank of a hypothesis. Of those that fit, the least complex is the most likely. Adding a key never lowers it."""

from math import ceil

from grader.inference.hypothesis import Hypothesis, flatten_keys
from grader.inference.input_hypotheses import USUAL_WALL_SYMBOLS
from grader.mazes.rules import PathRule
from grader.protocols.fields import PATH_FIELDS

MAX_EXTRA_COMPLEXITY = 1  # over the best hypothesis, for an alternative that is worth reporting

_MAX_COMPLEXITY = 7
_MAX_COMPLEXITY_WITHOUT_EVIDENCE = 1  # each maze adds 1
_YES_OR_NO_ANSWERS_PER_NUMBER = 3  # this many are as much evidence as one distance
_GRID_OR_PATH_EVIDENCE = 3  # such an answer is much less likely to match by chance than one token
# Published problems rarely need the keys with a high value.
_COMPLEXITY_BY_KEY = {
    "moves": 1,
    "goals": 1,
    "origin": 2,
    "coordinates": 1,
    "open_ends": 2,
    "costs": 1,
    "count_start_cost": 1,
    "diagonal_cost": 1,
    "corner_cutting": 1,
}


def compute_complexity(hypothesis: Hypothesis) -> int:
    keys = flatten_keys(hypothesis)
    open_symbols, wall_symbols = (_list_symbols(keys["symbols"].get(role, [])) for role in ("open", "wall"))
    output = keys.get("output", "{distance}")
    return (
        sum(complexity for key, complexity in _COMPLEXITY_BY_KEY.items() if key in keys)
        + 2 * (len(open_symbols[1:]) + len(wall_symbols[1:]))
        + 6 * any(symbol in ". " for symbol in wall_symbols)
        + 2 * ("#" in (keys["symbols"].get("start"), keys["symbols"].get("goal")))
        + any(symbol in USUAL_WALL_SYMBOLS for symbol in open_symbols)
        + 2 * isinstance(keys.get("costs"), dict)  # its cost is fitted to the answers
        + 2 * (keys.get("paths") == PathRule.VALID)
        + 3 * ("_row}" in keys["input"] and "{rows}" not in keys["input"])
        + ("{cells}" in output)
        + ("{" not in output)
    )


def compute_max_complexity(hypothesis: Hypothesis, maze_count: int, may_have_block: bool) -> int:
    """Return the complexity above which a fit of `hypothesis` to `maze_count` mazes is probably a coincidence.

    `may_have_block` says whether the answers may have a path or a grid. It applies until `hypothesis` has an `output`.
    """
    if (output := hypothesis["protocol"].get("output")) is not None:
        may_have_block = any(f"{{{field}}}" in output for field in (*PATH_FIELDS, "distances"))
    is_yes_or_no = output is not None and "{" not in output
    evidence = ceil(maze_count / _YES_OR_NO_ANSWERS_PER_NUMBER) if is_yes_or_no else maze_count
    evidence += _GRID_OR_PATH_EVIDENCE * may_have_block
    return min(_MAX_COMPLEXITY_WITHOUT_EVIDENCE + evidence, _MAX_COMPLEXITY)


def _list_symbols(symbols: str | list[str]) -> list[str]:
    return [symbols] if isinstance(symbols, str) else symbols
