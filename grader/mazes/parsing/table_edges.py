"""Empty cells at the edges of a CSV or TSV maze, which the row parser would drop as padding."""

from grader.errors import GraderError
from grader.mazes.parsing.legend import Legend
from grader.mazes.parsing.rows import NumberedRow

_DELIMITER_NAMES = {",": "comma", "\t": "tab", ";": "semicolon"}
_PADDING = ' "'


def validate_empty_edge_cells(lines: list[NumberedRow], column_count: int, legend: Legend) -> None:
    """Raise GraderError if `lines`, which parsed as a maze of `column_count` columns, are a table with an empty cell.

    Rows with several cells in one field, such as `"01",` or `0 1;`, are not a table.
    """
    first_row = next((text for _, text in lines if text.strip(_PADDING + ",;\t")), "")
    delimiters = (character for character in _DELIMITER_NAMES if character not in legend.role_by_symbol)
    delimiter = next((character for character in delimiters if character in first_row), None)
    if delimiter is None or column_count < 2:
        return
    if sum(bool(field.strip(_PADDING + "\t")) for field in first_row.split(delimiter)) != column_count:
        return
    for line, text in lines:
        row = text.strip(_PADDING)
        is_indented_blank_line = not row.strip() and row.count(delimiter) < column_count - 1
        if delimiter in (row[:1], row[-1:]) and not is_indented_blank_line:
            raise GraderError(
                f"the {'first' if row[0] == delimiter else 'last'} cell of this row is empty; give every cell a "
                f"symbol, or remove each {_DELIMITER_NAMES[delimiter]} that is outside the maze",
                line=line,
            )
