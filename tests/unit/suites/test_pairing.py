"""Pairing of input files with their answer files."""

import pytest

from grader.suites.pairing import find_pairs


@pytest.mark.parametrize(
    ("case_id", "input_name", "answer_name", "other_names"),
    [
        ("1", "1.IN", "1.ans", ["1.out", "README.txt"]),
        ("input1", "input1.txt", "output1.txt", ["output11.txt", "input_format.txt"]),
        ("in_01", "in_01.txt", "expected_output_01.txt", ["out_01.txt"]),
        ("big-input", "big-input.txt", "big-output.txt", []),
        ("maze_in2", "maze_in2", "maze_out2", []),
        ("input.3", "input.3", "output.3", []),
        ("t1/input", "t1/input.txt", "t1/output.txt", ["t2/output.txt"]),
        ("input00", "input/input00.txt", "output/output00.txt", ["input/README.txt"]),
        ("easy/way-out", "easy/in/way-out.txt", "easy/out/way-out.txt", []),
        ("1", "Inputs/1.in", "Answers/1.out", []),
        ("in/1", "in/1.in", "in/1.out", []),
        ("input1", "input1.txt", None, ["output2.txt"]),
    ],
)
def test_find_pairs_matches_by_extension_directory_or_name(workspace, case_id, input_name, answer_name, other_names):
    for name in filter(None, (input_name, answer_name, *other_names)):
        workspace.write(f"tests/{name}", "")
    root = workspace.path / "tests"
    (pair,) = find_pairs(str(root))
    assert (pair.id, pair.input_path, pair.answer_path) == (
        case_id,
        str(root / input_name),
        answer_name and str(root / answer_name),
    )


def test_find_pairs_does_not_assign_answer_of_another_input(workspace):
    for name in ("way-in.in", "way-out.in", "way-out.ans"):
        workspace.write(name, "")
    assert [pair.answer_path is None for pair in find_pairs(str(workspace.path))] == [True, False]


@pytest.mark.parametrize(
    ("input_name", "answer_name", "other_names"),
    [
        ("01", "01.a", ["01.out", "libmaze.a"]),
        ("02", None, []),
        ("1.INP", "1.OUT", []),
        ("1.in", "1.ok", ["1.out", "1.txt"]),
        ("1.in", "1.sol", []),
        ("001.dat", "001.ans", ["a", "a.out"]),
        ("test1.txt", "test1.ans", ["2027.txt"]),
        ("1.input", "1.output", []),
        ("maze.in.1a", "maze.out.1a", ["maze.out.1b"]),
    ],
)
def test_find_pairs_recognizes_file_names_of_other_judges(workspace, input_name, answer_name, other_names):
    paths = {name: str(workspace.write(name, "")) for name in filter(None, (input_name, answer_name, *other_names))}
    (pair,) = find_pairs(str(workspace.path))
    assert (pair.input_path, pair.answer_path) == (paths[input_name], paths.get(answer_name))
