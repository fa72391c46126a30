"""The mapping of maze symbols to the roles open, wall, start and goal, and to costs."""

import json
import shlex
from collections.abc import Mapping, Sequence
from functools import lru_cache

from grader.errors import GraderError, quote_text
from grader.mazes.costs import NUMBERS, CellCosts, CostRule, get_cost_by_symbol, scale_costs

# The code of each role. The first two are also the bytes of a maze's cells. Each distinct cost of a cost symbol
# has a code above UNKNOWN.
OPEN, WALL, START, GOAL, UNKNOWN = range(5)
ROLES = ("open", "wall", "start", "goal")
SPACE = " "

_BRACKETS_AND_QUOTES = "[]{}\"'"
# A multibyte symbol is replaced by one of these bytes, which never occur in UTF-8.
_PLACEHOLDER_BYTES = bytes([0xC0, 0xC1, *range(0xF5, 0x100)])
_MAX_COST_SYMBOLS = 200


class Legend:
    """The symbols of each role.

    If the space is a symbol, every character of a row is a cell. Otherwise spaces separate cells, except that with
    `may_infer_spaces` they can be the open cells of a maze that contains no other open symbol. The symbols
    of `costs` are open cells too. `default_roles` are the roles whose symbols the user has not set.
    """

    def __init__(
        self,
        symbols: dict[str, tuple[str, ...]],
        may_infer_spaces: bool = False,
        default_roles: tuple[str, ...] = (),
        costs: CostRule = (),
    ) -> None:
        self.symbols = symbols
        self.may_infer_spaces = may_infer_spaces
        self.default_roles = default_roles
        self.costs = costs
        self.role_by_symbol: dict[str, int] = {}
        for role, role_symbols in symbols.items():
            code = ROLES.index(role)
            for symbol in role_symbols:
                _validate_symbol(symbol, code)
                if self.role_by_symbol.setdefault(symbol, code) != code:
                    raise GraderError(f"the symbol {quote_text(symbol)} has two meanings; give it one")
        self._assign_cost_codes(get_cost_by_symbol(costs))
        self.is_space_open = SPACE in self.role_by_symbol
        self.separators = "," + "".join(
            character for character in _BRACKETS_AND_QUOTES if character not in "".join(self.role_by_symbol)
        )
        self.multibyte_symbols = sorted(filter(_is_multibyte, self.role_by_symbol), key=len, reverse=True)

        multibyte_codes = sorted({self.role_by_symbol[symbol] for symbol in self.multibyte_symbols})
        if len(multibyte_codes) > len(_PLACEHOLDER_BYTES):
            raise GraderError("too many cost symbols are not single ASCII characters; use such characters, or numbers")
        self._placeholder_by_code = dict(zip(multibyte_codes, _PLACEHOLDER_BYTES, strict=False))

        table = bytearray([UNKNOWN]) * 256
        for symbol, code in self.role_by_symbol.items():
            table[self._placeholder_by_code[code] if _is_multibyte(symbol) else ord(symbol)] = code
        self.translation_table = bytes(table)  # maps the output of `encode_symbols` to role codes

    def _assign_cost_codes(self, cost_by_symbol: dict[str, float]) -> None:
        if len(cost_by_symbol) > _MAX_COST_SYMBOLS:
            raise GraderError(f"`costs` has over {_MAX_COST_SYMBOLS} symbols; use `costs: {NUMBERS}`")
        distinct_costs = sorted(set(cost_by_symbol.values()))
        for symbol, cost in cost_by_symbol.items():
            _validate_symbol(symbol, OPEN)
            if (code := self.role_by_symbol.get(symbol, OPEN)) != OPEN:
                raise GraderError(
                    f"the symbol {quote_text(symbol)} is in `costs`, but the legend makes it a {ROLES[code]}; "
                    "remove it from one of them"
                )
            self.role_by_symbol[symbol] = UNKNOWN + 1 + distinct_costs.index(cost)
        for symbol in cost_by_symbol if SPACE in self.role_by_symbol else ():
            if len(symbol) > 1 and self.role_by_symbol.keys() >= set(symbol):
                raise GraderError(
                    f"{quote_text(symbol)} may be one cell or {len(symbol)}, because cells have no separator if the "
                    "space is a symbol; replace one of these two symbols"
                )
        role_costs = [int(code != WALL) for code in range(UNKNOWN + 1)]
        self._cost_by_code, self._cost_scale = scale_costs([*role_costs, *distinct_costs])

    def convert_codes_to_costs(self, role_codes: bytes) -> CellCosts | None:
        """Return the costs of the cells `role_codes`, or None if this legend has no cost symbols."""
        if not self.costs or self.costs == NUMBERS:
            return None
        return CellCosts.from_codes(role_codes, self._cost_by_code, self._cost_scale)

    def with_costs(self, costs: CostRule) -> Legend:
        """Return this legend for mazes with `costs`. A default symbol that `costs` also uses loses its role."""
        return _add_costs(self, self.default_roles, costs) if costs else self

    @classmethod
    def from_overrides(cls, symbols: dict[str, tuple[str, ...]]) -> Legend:
        """Return a legend with `symbols`. An omitted role keeps its default symbols that no other role uses."""
        used_symbols = {symbol for role_symbols in symbols.values() for symbol in role_symbols}
        default_symbols = {
            role: tuple(symbol for symbol in role_symbols if symbol not in used_symbols)
            for role, role_symbols in DEFAULT_LEGEND.symbols.items()
        }
        default_roles = tuple(role for role in ROLES if role not in symbols)
        return cls(default_symbols | symbols, "open" in default_roles, default_roles)

    def with_open_spaces(self) -> Legend:
        """Return a copy of this legend with the space as its only open symbol."""
        return Legend(self.symbols | {"open": (SPACE,)})

    def encode_symbols(self, text: str) -> bytes:
        """Return `text` encoded with exactly one byte for each known symbol."""
        data = _encode_utf8(text)
        for symbol in self.multibyte_symbols:
            data = data.replace(_encode_utf8(symbol), bytes([self._placeholder_by_code[self.role_by_symbol[symbol]]]))
        return data

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Legend):
            return False
        return (self.role_by_symbol, self.may_infer_spaces, self.costs) == (
            other.role_by_symbol,
            other.may_infer_spaces,
            other.costs,
        )

    def __hash__(self) -> int:
        return hash(self.translation_table)

    def __repr__(self) -> str:
        cost_symbols = tuple(get_cost_by_symbol(self.costs))
        return "; ".join(
            f"{role}: " + " ".join("space" if symbol == SPACE else symbol for symbol in symbols)
            for role, symbols in (self.symbols | {"costs": cost_symbols}).items()
            if symbols
        )


@lru_cache(maxsize=32)
def _add_costs(legend: Legend, default_roles: tuple[str, ...], costs: CostRule) -> Legend:
    cost_symbols = ("0", "1") if isinstance(costs, str) else dict(costs)
    symbols = legend.symbols | {
        role: tuple(symbol for symbol in legend.symbols[role] if symbol not in cost_symbols) for role in default_roles
    }
    return Legend(symbols, costs=costs)


def format_legend_suggestion(symbols: Mapping[str, Sequence[str]]) -> str:
    """Format single-character `symbols` both as a `legend` value and as `--legend` options of `solve`."""
    mapping = {
        role: role_symbols[0] if len(role_symbols) == 1 else role_symbols for role, role_symbols in symbols.items()
    }
    options = [f"--legend {shlex.quote(role + '=' + ''.join(role_symbols))}" for role, role_symbols in symbols.items()]
    return f"`legend: {json.dumps(mapping, ensure_ascii=False)}` (for `solve`: {' '.join(options)})"


def _validate_symbol(symbol: str, code: int) -> None:
    if symbol == SPACE:
        if code != OPEN:
            raise GraderError("a space can only stand for an open cell")
    elif symbol.split() != [symbol] or "," in symbol:
        raise GraderError(f"the symbol {quote_text(symbol)} must not be empty or contain a space or comma")


def _is_multibyte(symbol: str) -> bool:
    return len(symbol) > 1 or not symbol.isascii()


def _encode_utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


DEFAULT_LEGEND = Legend(
    {"open": ("0", "."), "wall": ("1", "-1", "#"), "start": ("S", "A"), "goal": ("G", "E", "B", "T")},
    may_infer_spaces=True,
    default_roles=ROLES,
)
# In Moving AI maps, water (W) cannot be entered from land, and G and S are terrain types instead of markers.
MOVING_AI_LEGEND = Legend({"open": (".", "G", "S"), "wall": ("@", "O", "T", "W")}, default_roles=("open", "wall"))
