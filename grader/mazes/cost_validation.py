"""Validation of the costs that users give, in suite files and as arguments."""

from typing import Any

from grader.errors import GraderError
from grader.mazes.costs import MAX_COST, MAX_DECIMAL_PLACES, scale_costs, unscale_cost

_MAX_RELATIVE_ERROR = 1e-4
MIN_PRECISE_COST = 10**-MAX_DECIMAL_PLACES / _MAX_RELATIVE_ERROR
MAX_IMPRECISE_SHARE = 0.1  # continuous costs have a few values near 0, whose rounding does not matter


def is_valid_cost(cost: Any) -> bool:
    return hasattr(cost, "__float__") and not hasattr(cost, "__len__") and bool(0 <= cost <= MAX_COST)


def parse_cost(cost: Any, name: str, alternative: str = "") -> float:
    """Return `cost` rounded to `MAX_DECIMAL_PLACES`, as an int if it is whole. Errors refer to it as `name`."""
    if not is_valid_cost(cost):
        raise make_invalid_cost_error(cost, name, alternative)
    validate_cost_precision([float(cost)], name)
    (numerator,), scale = scale_costs([float(cost)])
    return unscale_cost(numerator, scale)


def make_invalid_cost_error(cost: object, name: str, alternative: str = "") -> GraderError:
    return GraderError(f"{name} must be a number from 0 to {MAX_COST:,}{alternative}, got {cost!r:.40}")


def validate_cost_precision(costs: list[float], name: str) -> None:
    """Raise GraderError if rounding changes more than a small share of the positive `costs` significantly."""
    imprecise_costs = [
        cost
        for cost in costs
        if 0 < cost < MIN_PRECISE_COST and abs(round(cost, MAX_DECIMAL_PLACES) - cost) > _MAX_RELATIVE_ERROR * cost
    ]
    if len(imprecise_costs) > MAX_IMPRECISE_SHARE * (len(costs) - costs.count(0)):
        raise GraderError(
            f"{name} has values such as {imprecise_costs[0]:g}, which are too small for {MAX_DECIMAL_PLACES} decimal "
            "places; multiply all costs by a constant"
        )
