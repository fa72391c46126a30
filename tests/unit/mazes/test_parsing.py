"""Maze file formats. Each input is parsed through a case's `maze_file` and through `Maze.parse`."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from PIL import Image

import grader
from grader import GraderError, Maze
from grader.cases.maze_files import MazeFileCache, parse_maze_file
from grader.cases.reader import read_entries
from grader.mazes.parsing.legend import DEFAULT_LEGEND
from grader.mazes.parsing.text import MazeParseOptions
from grader.mazes.rules import Rules

CELLS = [[0, 0, 1, 0], [1, 0, 0, 1], [0, 0, 0, 0]]


@pytest.fixture(params=["maze_file", "parse"])
def parse_maze(request):
    def parse_as_maze_file(content):
        data = content.encode() if isinstance(content, str) else content
        (entry,) = read_entries("a.yaml", b"maze_file: maze", DEFAULT_LEGEND, Rules(), MazeFileCache(lambda path: data))
        maze = entry.document.load_maze()
        entry.validate_unambiguous_maze()
        return maze

    return parse_as_maze_file if request.param == "maze_file" else Maze.parse


def format_with_savetxt(cells, **options):
    np.savetxt(text := io.StringIO(), np.array(cells, dtype=float), **options)
    return text.getvalue()


def encode_png(cells, mode="1"):
    is_open = np.array(cells) == 0
    if mode == "I;16":
        return encode_image(Image.fromarray(np.where(is_open, 65535, 0).astype(np.uint16)))
    return encode_image(Image.fromarray(is_open).convert("L").convert(mode))


def encode_image(image, image_format="PNG"):
    image.save(data := io.BytesIO(), image_format)
    return data.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "  # \n#  #\n    \n",
        "  #\r\n#  #  \r\n    \r\n\r\n",
        "\u00a0 #\n#\u00a0\u00a0#\n    ",
        '["  # ",\n "#  #",\n "    "]\n',
        "3 4\n  #\n#  #\n\n",
        "3 4\n..#.\n#..#\n....\n",
        "\n4 3\n0 0 1 0\n1 0 0 1\n0 0 0 0\n",
        "3,4,,\n0,0,1,0\n1,0,0,1\n0,0,0,0\n,,,\n",
        "3x4\n0010\n1001\n0000",
        "3\n0010\n1001\n0000",
        "0010\r\r\n1001\r\r\n0000\r\r\n",
        "0010\r1001\r0000\r",
        format_with_savetxt(CELLS),
        format_with_savetxt(CELLS, fmt="%.1f", delimiter=","),
        format_with_savetxt(-np.array(CELLS), fmt="%8.3f", delimiter="\t"),
        str(np.array(CELLS, dtype=float)),
        ",0,1,2,3\n0,0.0,0.0,1.0,0.0\n1,1.0,0.0,0.0,1.0\n2,0.0,0.0,0.0,0.0\n",
        "\t0\t1\t2\t3\n0\t0\t0\t1\t0\n1\t1\t0\t0\t1\n2\t0\t0\t0\t0\n",
        "0,1,2,3\n0,0,1,0\n1,0,0,1\n0,0,0,0\n",
        "0,0,0,1,0\n1,1,0,0,1\n2,0,0,0,0\n",
        "type octile-corner\nheight 3\nwidth 4\nmap\n..@.\nT..T\n....\n",
        *(encode_png(CELLS, mode) for mode in ("1", "L", "P", "RGB", "RGBA", "LA", "I;16")),
    ],
    ids=lambda content: ascii(content[:40]),
)
def test_parser_returns_same_maze_for_all_supported_formats(parse_maze, content):
    assert parse_maze(content) == Maze(CELLS)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#####\n#A  #\n### #\n#B  #\n#####", ["#####", "#A..#", "###.#", "#B..#", "#####"]),
        ("\n    ####\n    #A B\n    ####\n  ", ["####", "#A.B", "####"]),
        ("111\nS G\n111", ["111", "S0G", "111"]),
        ("S 1 G", ["S1G"]),
        ("[S, #, G]", ["S#G"]),
        ("  S#G \n  ### ", ["S#G", "###"]),
        ("10\n00", ["10", "00"]),
        ("1 1\n0 0", ["11", "00"]),
        ("1 1\n0", ["0"]),
        ("1\n0\n", ["1", "0"]),
        ("10\n" + "0101010101\n" * 10, ["0101010101"] * 10),
        ("0.0\n1.0\n", ["0", "1"]),
        ("0,1\n0,0", ["01", "00"]),
        ("0,1\n0.0,0.0\n1.0,0.0", ["00", "10"]),
        (format_with_savetxt([[0], [1]]), ["0", "1"]),
    ],
)
def test_parser_selects_only_consistent_interpretation(parse_maze, text, rows):
    assert parse_maze(text) == Maze.parse("\n".join(rows))


@pytest.mark.parametrize(
    ("text", "line", "expected_message"),
    [
        ("S  G", 1, "may be open cells, or only separate the cells of a 1x2 maze"),
        ("\n    S  G\n", 2, "may be open cells"),
        ("2 8\n0 0\n1 7\n00000000\n00000000", 2, "keep only one line with its size"),
        ("# #\nS G", 1, '{"open": "."}'),
        ('"S  G",', 1, '{"open": " "}'),
        ("  S ##\n  #  G", 1, "indentation"),
        ("#####\n#S. #\n#####", 2, '{"open": [" ", "."]}'),
        ("00\n00\n\n00\n00", 3, "blank line"),
        ("0,0\n,\n0,0", 2, "blank line"),
        ("#S ##\n\n## G#", 2, "fill it with spaces"),
        ("0\t0\t0\n0\t\t0", 2, "between tabs"),
        ("2 4\n000\n000", 1, "gives the size 2x4, but the maze is 2x3"),
        ("3 9\n#####\n#A B#\n#####", 1, "gives the size 3x9, but the maze is 3x5"),
        ("10\n000\n000", 1, "if it is a row"),
        ("2 3\n000\n00", 3, "same length"),
        ("0.0 0.5\n0.0 1.0", 1, "unknown symbol '5'"),
        ("..\nx.\nyz", 2, "unknown symbols 'x', 'y', 'z'"),
    ],
)
def test_parser_rejects_invalid_text_with_line_number(parse_maze, text, line, expected_message):
    with pytest.raises(GraderError) as raised:
        parse_maze(text)
    assert expected_message in str(raised.value)
    assert f"maze:{line}: " in str(raised.value) or str(raised.value).startswith(f"line {line}: ")


def test_parse_accepts_multibyte_walls_with_open_spaces():
    assert grader.solve(Maze.parse("\u2588A \u2588\n\u2588\u2588\n\u2588B \u2588", {"wall": "\u2588"})) == (4, "RDDL")


def test_maze_treats_spaces_in_character_lists_as_open():
    assert Maze([list("A #"), list("# B")]) == Maze.parse("A.#\n#.B")


@pytest.mark.parametrize(
    ("rows", "expected_endpoints"),
    [
        (["1011", "1001", "1101"], ((0, 1), (2, 2))),
        (["11111", "00000", "00000", "00000", "11111"], ((2, 0), (2, 4))),
        (["0011", "1001", "1101", "1101"], ((0, 1), (3, 2))),
        (["1011", "0001", "1101"], (None, None)),
        (["0010", "0000", "0100"], (None, None)),
        (["010"], (None, None)),
    ],
)
def test_png_has_endpoints_only_when_border_has_two_gaps(parse_maze, rows, expected_endpoints):
    maze = parse_maze(encode_png([[int(cell) for cell in row] for row in rows]))
    assert (maze.start, maze.goal) == expected_endpoints


def encode_png_with_declared_size(width, height):
    data = encode_png(CELLS)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (encode_image(Image.new("RGB", (2, 2), "navy")), "the colour #000080"),
        (encode_image(Image.new("L", (2, 2), 128)), "the colour #808080"),
        (encode_image(Image.new("I;16", (2, 2), 30000)), "the colour"),
        (encode_image(Image.new("RGBA", (2, 2))), "transparent"),
        (encode_png(CELLS)[:45], "damaged"),
        (encode_png_with_declared_size(20_000, 20_000), "100,000,000"),
    ],
    ids=["colour", "grey", "16-bit grey", "transparent", "truncated", "oversized"],
)
def test_parser_rejects_invalid_png_with_cause(parse_maze, data, expected_message):
    with pytest.raises(GraderError, match=expected_message):
        parse_maze(data)


def build_workbook():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "expected_message"),
    [
        ("maze.xlsx", build_workbook(), "spreadsheet"),
        *(
            (f"maze.{image_format}", encode_image(Image.new("L", (2, 2)), image_format), image_format)
            for image_format in ("JPEG", "GIF", "BMP", "TIFF")
        ),
    ],
    ids=["xlsx", "JPEG", "GIF", "BMP", "TIFF"],
)
def test_parse_maze_file_rejects_unsupported_format_by_name(name, data, expected_message):
    with pytest.raises(GraderError, match=f"{name}: this is a {expected_message}"):
        parse_maze_file(name, data, MazeParseOptions())


@pytest.mark.parametrize(
    "arguments",
    [
        (None,),
        (b"00",),
        (5,),
        (["00"],),
        ("00", "wall"),
        ("00", [("wall", "x")]),
        ("00", {"floor": "x"}),
        ("00", {1: "x"}),
        ("00", {"wall": 1}),
        ("00", {"wall": None}),
        ("00", {"wall": [["x"]]}),
        ("00", {"wall": ""}),
        ("00", None, "border"),
        ("00", None, ["several"]),
        ("0\ud800",),
    ],
    ids=ascii,
)
def test_parse_rejects_invalid_arguments(arguments):
    with pytest.raises(GraderError):
        Maze.parse(*arguments)


@pytest.mark.parametrize(
    "rows", [None, b"00", {"00": 1}, [{0, 1}], [[[0]]], [[np.zeros(2)]], np.array(None), np.zeros((1, 1, 1)), [[1j]]]
)
def test_maze_rejects_unsupported_row_types(rows):
    with pytest.raises(GraderError):
        Maze(rows)


@pytest.mark.parametrize("legend", [None, {"open": " ", "wall": ["#", "\u2588"]}])
def test_parse_raises_only_grader_error_for_mutated_text(legend):
    samples = [b"#####\n#A B#\n# #\n", b"2 3\nS #\n  G", b",0,1\n0,0.0,1.0\n1,1e0,0.\n", b'["A #",\n"#  B"]']
    assert_parser_handles_mutations(
        lambda data: grader.solve(Maze.parse(data.decode(errors="surrogateescape"), legend)), samples
    )


def test_parse_raises_only_grader_error_for_mutated_png():
    assert_parser_handles_mutations(
        lambda data: grader.solve(Maze.parse(data)), [encode_png(CELLS, mode) for mode in ("1", "P", "RGBA")]
    )


FRAMED_MAZE = ["1111111", "0010001", "1010101", "1000101", "1111101", "1000001", "1011111", "1000000", "1111111"]


def encode_png_with_margin(rows, margin):
    return encode_png(np.pad([[int(cell) for cell in row] for row in rows], margin))


@pytest.mark.parametrize("margin", [((1, 1), (1, 1)), ((0, 1), (0, 1)), ((30, 2), (0, 17))])
def test_png_with_margin_has_the_solution_of_the_cropped_image(parse_maze, margin):
    maze = parse_maze(encode_png_with_margin(FRAMED_MAZE, margin))
    (top, _), (left, _) = margin
    assert (maze.start, maze.goal) == ((1 + top, left), (7 + top, 6 + left))
    assert grader.solve(maze) == (24, "RDDRRUURRDDDDLLLLDDRRRRR")


def test_png_with_margin_and_three_gaps_has_no_path_around_the_outside(parse_maze):
    maze = parse_maze(encode_png_with_margin(["1111101", *FRAMED_MAZE[1:]], 1))
    assert grader.solve(maze, (2, 1), (8, 7)).distance == 24


@pytest.mark.parametrize(
    "obstacle",
    [
        ["111"] * 3,
        ["11111", "00001", "00001", "00001", "11111"],
        ["11111", "00000", "00000", "00000", "11111"],
        ["111", "101", "111"],
    ],
)
def test_png_with_obstacle_in_open_field_keeps_the_field_open(parse_maze, obstacle):
    maze = parse_maze(encode_png_with_margin(obstacle, 1))
    assert grader.solve(maze).distance == maze.rows + maze.cols - 2


def read_png_case(fields):
    data = encode_png_with_margin(FRAMED_MAZE, 1)
    source = f"{{maze_file: maze.png, {fields}}}".encode()
    (entry,) = read_entries("a.yaml", source, DEFAULT_LEGEND, Rules(), MazeFileCache(lambda path: data))
    return entry.read_case()


def test_case_with_expected_and_endpoint_in_png_margin_has_open_margin():
    case = read_png_case("start: [0, 0], goal: [10, 8], expected: {distance: 18}")
    assert grader.solve(case.maze, case.start, case.goals[0]).distance == 18


def test_case_without_expected_rejects_endpoint_in_png_margin():
    with pytest.raises(GraderError, match=r"\[2, 0\] is in the white margin"):
        read_png_case("start: [2, 0]")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0,1,0,\n0,1,0,\n0,0,0,\n", 1),
        ("0,1,0\n0,0,0\n,,\n", 3),
        (",,\n0,1,0\n0,0,0\n", 1),
        ("0;1;\r\n0;0;\r\n", 1),
        ('"0","1",""\n"0","0",""\n', 1),
        ("S\t0\t1\t\n\t1\t0\tG\n", 1),
        ("\t1\t1\n0\t0\t\n", 1),
        ("\t\n0\t0\n", 1),
        ("0\t0\t0\n\t\t\n", 2),
    ],
)
def test_table_with_empty_edge_cell_is_rejected_at_its_line(parse_maze, text, line):
    with pytest.raises(GraderError, match=f"{line}: the (first|last) cell of this row is empty"):
        parse_maze(text)


@pytest.mark.parametrize(
    "text",
    [
        "0,1,\n0,0,\n",
        "0,1,\n0,0\n",
        "0,1\n0,0\n,\n",
        ",\n0,1\n0,0\n",
        "0;1;\r\n0;0;\r\n",
        '"0","1",""\n"0","0",""\n',
        "\t0\t1\n\t0\t0\n",
        "\t\n0\t1\n0\t0\n",
    ],
)
def test_case_with_expected_drops_empty_edge_cells_of_table(text):
    source, maze_files = b"{maze_file: maze.csv, expected: {distance: 2}}", MazeFileCache(lambda path: text.encode())
    (entry,) = read_entries("a.yaml", source, DEFAULT_LEGEND, Rules(), maze_files)
    assert entry.read_case().maze == Maze([[0, 1], [0, 0]])


@pytest.mark.parametrize(
    "text", ["{0,1},\n{0,0},\n", '"01",\n"00",\n', "0 1;\n0 0;\n", "\t01\n\t00\n", "2,2\n0,1,\n0,0,\n"]
)
def test_trailing_delimiter_is_accepted_when_it_cannot_be_a_cell(parse_maze, text):
    assert parse_maze(text) == Maze([[0, 1], [0, 0]])


@pytest.mark.parametrize(
    ("text", "expected_legend"),
    [
        ("XXXXXXX\nXAOOOOX\nXXXXXOX\nXBOOOOX\nXXXXXXX", '{"open": "O", "wall": "X"}'),
        ("e..X\nXX.X\ns..X", '{"wall": "X", "start": "s", "goal": "e"}'),
        ("# s # # #\n# - - - #\n# # # g #", '{"open": "-", "start": "s", "goal": "g"}'),
    ],
)
def test_unknown_symbol_error_suggests_legend_when_roles_are_certain(text, expected_legend):
    with pytest.raises(GraderError) as raised:
        Maze.parse(text)
    assert f"`legend: {expected_legend}`" in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected_symbols"),
    [
        ("[[false, true, false], [false, false, false]]", "symbols 'false', 'true' in"),
        ("255,0,255\n255,255,255", "symbol '255' in"),
        ("*o*\n**o", "symbols '*', 'o' in"),
        ("0210\n0003", "symbols '2', '3' in"),
        ("S.~~#\n#...G", "symbol '~' in"),
    ],
)
def test_unknown_symbol_error_suggests_no_legend_when_roles_are_uncertain(text, expected_symbols):
    with pytest.raises(GraderError) as raised:
        Maze.parse(text)
    assert expected_symbols in str(raised.value)
    assert "starting from" not in str(raised.value)


@pytest.mark.parametrize("wall", ["#", "\u2588", "XX"])
@pytest.mark.parametrize("template", ["   \nS{0}G\n{0}{0}{0}\n", "{0}{0}{0}\nS{0}G\n   \n"], ids=["top", "bottom"])
def test_parse_keeps_edge_row_of_open_spaces(template, wall):
    maze = Maze.parse(template.format(wall), legend={"open": [" "], "wall": [wall]})
    assert (maze.rows, maze.cols) == (3, 3)
