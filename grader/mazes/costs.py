"""Cell costs. A cost is stored as an integer multiple of `1 / scale`, so that sums and comparisons are exact."""

from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import gcd

from msgspec import Struct

type CostRule = tuple[tuple[str, float], ...] | str  # (symbol, cost) pairs, or NUMBERS

NUMBERS = "numbers"
MAX_COST = 10**12
MAX_DECIMAL_PLACES = 6
MAX_SCALE: int = 10**MAX_DECIMAL_PLACES

_HASHED_BYTE_COUNT = 4096


class CellCosts(Struct, frozen=True):
    """The cost of entering each cell, times `scale`, as a row-major array of type `typecode`. A wall has 0."""

    data: bytes
    typecode: str = "B"
    scale: int = 1

    @classmethod
    def from_values(cls, values: list[int], scale: int = 1) -> CellCosts:
        """Return the scaled costs `values` in the smallest unsigned type that holds them."""
        with suppress(ValueError):
            return cls(bytes(values), scale=scale)
        with suppress(OverflowError):
            return cls(array("I", values).tobytes(), "I", scale)
        return cls(array("Q", values).tobytes(), "Q", scale)

    @classmethod
    def from_codes(cls, codes: bytes, cost_by_code: Sequence[int], scale: int = 1) -> CellCosts:
        """Return the costs of the cells `codes`, each of which is an index into the scaled costs `cost_by_code`."""
        if max(cost_by_code) < 256:
            return cls(codes.translate(bytes(cost_by_code).ljust(256)), scale=scale)
        return cls.from_values(list(map(cost_by_code.__getitem__, codes)), scale)

    def __hash__(self) -> int:
        # Hashing every byte of a large maze would take a tenth of the time of a search.
        return hash(self.data[:_HASHED_BYTE_COUNT])

    @property
    def values(self) -> memoryview[int]:
        return memoryview(self.data).cast(self.typecode)  # type: ignore[call-overload, no-any-return]


def get_cost_by_symbol(costs: CostRule) -> dict[str, float]:
    """Return the cost of each symbol in `costs`. The result is empty for `NUMBERS`."""
    return {} if isinstance(costs, str) else dict(costs)


def scale_costs(costs: Iterable[float]) -> tuple[list[int], int]:
    """Return the numerators and the least common denominator of `costs`, rounded to `MAX_DECIMAL_PLACES`."""
    numerators = [int(cost) * MAX_SCALE + round(cost % 1 * MAX_SCALE) for cost in costs]
    divisor = gcd(MAX_SCALE, *numerators)
    return [numerator // divisor for numerator in numerators], MAX_SCALE // divisor


def unscale_cost(cost: int, scale: int) -> float:
    """Return `cost / scale`, as an int if it is whole."""
    return cost / scale if cost % scale else cost // scale


def format_distance(distance: float) -> str:
    """Return `distance` with at most 8 decimal places, and without trailing zeros or an exponent."""
    return str(distance) if isinstance(distance, int) else f"{distance:.8f}".rstrip("0").rstrip(".")
