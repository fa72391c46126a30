"""Parsing of multi-token paths: moves with the names in `letters`, or a route of cells."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import batched, islice

from grader.answers.notation import Notation
from grader.answers.problem import Problem
from grader.errors import quote_text
from grader.mazes.grid import Cell
from grader.mazes.moves import apply_moves
from grader.mazes.rules import PathRule
from grader.protocols.tokens.ambiguity import PathEnd
from grader.protocols.tokens.tokenizer import LETTER_PATTERN, TextCursor

MOVE_SEPARATOR_REGEX = r"""[ \t\r\n\f\v,;'"]"""
_WORD_END_REGEX = r"(?![A-Za-z0-9])"

# A dash after a number or a closing bracket is punctuation, as in 0,0-1,0.
_COORDINATE_PATTERN = re.compile(r"(?:(?<![0-9)\]-])-)?[0-9]{1,18}")
_LINE_END_PATTERN = re.compile(r"[ \t\r,;]*(?:\n|\Z)")
_CLOSING_PUNCTUATION = ")]},.;"
_MAX_VALID_PATH_MOVES = 1_000_000


def compute_max_path_length(problem: Problem) -> int:
    """Return the maximum length of a parsed path. A wall follower visits a cell at most four times."""
    max_length = 4 * len(problem.maze.cells) + 100
    return max(max_length, _MAX_VALID_PATH_MOVES) if problem.rules.paths is PathRule.VALID else max_length


def build_moves_regex(letters: tuple[tuple[str, str], ...], max_moves: int) -> str:
    """Return a regular expression for a word of consecutive moves."""
    names = [name for _, name in letters]
    if all(len(name) == 1 for name in names):
        return f"[{re.escape(''.join(names))}]+{_WORD_END_REGEX}"
    # Each repeat of a group takes memory, so there is a limit.
    return f"(?:{'|'.join(map(re.escape, names))}){{1,{max_moves}}}{_WORD_END_REGEX}"


def read_moves(
    cursor: TextCursor, letters: tuple[tuple[str, str], ...], problem: Problem, pattern: str, end: PathEnd | None = None
) -> str:
    """Read the moves at `cursor`, with the literal text around {path} in the template token `pattern`.

    Where another answer may follow at once, `end` selects their last line among those that end on a goal.
    """
    prefix, _, suffix = pattern.partition("{path}")
    cursor.skip_whitespace()
    _consume_literal(cursor, prefix)
    max_length = compute_max_path_length(problem)
    word_pattern, move_pattern = _compile_move_patterns(letters, max_length)
    move_by_name = {name: move for move, name in letters}
    max_word_length = (max_length + 1) * max(map(len, move_by_name))
    words: list[str] = []
    length, cell = 0, problem.start
    while match := word_pattern.match(cursor.text, cursor.offset):
        words.append(
            move_by_name.get(match[1])
            or "".join([move_by_name[move] for move in move_pattern.findall(match[1], 0, max_word_length)])
        )
        length += len(words[-1])
        if length > max_length:
            raise cursor.make_error(f"the path exceeds {max_length} moves, far more than the maze has cells")
        cursor.offset = match.end()
        if end and (cell := apply_moves(cell, words[-1])) in end.goals:
            can_end = _LINE_END_PATTERN.match(cursor.text, cursor.offset) and word_pattern.match(
                cursor.text, cursor.offset
            )
            if can_end and end.should_stop(length):
                break
    if not words and problem.start not in problem.goals:
        raise cursor.make_unexpected_token_error(
            cursor.peek_token(), f"the path (moves among {', '.join(move_by_name)})"
        )
    if suffix:
        _consume_literal(cursor, suffix)
    elif cursor.peek_token() in (",", ";"):
        cursor.read_token()
    return "".join(words)


@lru_cache(maxsize=256)
def _compile_move_patterns(
    letters: tuple[tuple[str, str], ...], max_length: int
) -> tuple[re.Pattern[str], re.Pattern[str]]:
    word_pattern = re.compile(f"{MOVE_SEPARATOR_REGEX}*({build_moves_regex(letters, max_length)})")
    return word_pattern, re.compile("|".join(re.escape(name) for _, name in letters))


def _consume_literal(cursor: TextCursor, text: str) -> None:
    actual = cursor.text[cursor.offset : cursor.offset + len(text)]
    if actual != text and not (cursor.ignores_case and actual.lower() == text.lower()):
        raise cursor.make_unexpected_token_error(cursor.peek_token(), quote_text(text))
    cursor.offset += len(text)


def read_route(
    cursor: TextCursor, notation: Notation, problem: Problem, is_final: bool, end: PathEnd | None
) -> tuple[Cell, ...]:
    """Read cells to the end of the output if `is_final`, else up to a word or the goal that `end` selects."""
    max_length = compute_max_path_length(problem)
    numbers: list[int] = []
    while text := cursor.read_remaining() if is_final else cursor.peek_token():
        if letter := LETTER_PATTERN.search(text):
            if numbers and not is_final:
                break
            raise cursor.make_unexpected_token_error(text[letter.start() :].split(maxsplit=1)[0], "a cell of the route")
        cursor.read_token()
        previous_count = len(numbers)
        numbers += [int(number[0]) for number in islice(_COORDINATE_PATTERN.finditer(text), 2 * max_length + 1)]
        if len(numbers) > 2 * max_length:
            raise cursor.make_error(f"the route exceeds {max_length} cells, far more than the maze has")
        is_new_cell = len(numbers) > previous_count and len(numbers) % 2 == 0
        if end and is_new_cell and _is_route_complete(cursor, notation, problem, numbers, end):
            while (token := cursor.peek_token()) and not token.strip(_CLOSING_PUNCTUATION):
                cursor.read_token()
            break
    if not numbers or len(numbers) % 2:
        raise cursor.make_unexpected_token_error(cursor.peek_token(), "a cell's row and column")
    return notation.decode_cells(batched(numbers, 2, strict=True))


def find_leading_numbers(text: str, offset: int = 0) -> tuple[int, ...]:
    """Return the first two numbers of `text` from `offset` on, or fewer if a letter or the end comes first."""
    numbers = []
    for match in islice(_COORDINATE_PATTERN.finditer(text, offset), 2):
        if LETTER_PATTERN.search(text, offset, match.start()):
            break
        numbers.append(int(match[0]))
    return tuple(numbers)


def _is_route_complete(
    cursor: TextCursor, notation: Notation, problem: Problem, numbers: list[int], end: PathEnd
) -> bool:
    """Return whether the route with the coordinates `numbers` ends at `cursor`."""
    (cell,) = notation.decode_cells([numbers[-2:]])
    if cell not in end.goals:
        return False
    following = find_leading_numbers(cursor.text, cursor.offset)
    if len(following) < 2:
        return True
    if not problem.rules.waypoints and not is_legal_step(problem, cell, *notation.decode_cells([following])):
        return True
    return end.should_stop(len(numbers) // 2 - 1, following)


def is_legal_step(problem: Problem, origin: Sequence[int], target: Sequence[int]) -> bool:
    """Return whether one move of the problem's rules leads from `origin` to `target`, ignoring walls."""
    step = target[0] - origin[0], target[1] - origin[1]
    return any((move.row_offset, move.col_offset) == step for move in problem.rules.move_set.moves)
