"""Inference of a suite file from test files."""

from random import Random

import pytest

from grader.errors import GraderError
from grader.generation.generator import ProblemGenerator
from grader.inference.initializer import initialize_suite
from grader.inference.output_hypotheses import may_contain_block
from grader.inference.search import fits_all_pairs
from grader.protocols.writer import format_expected_output, format_input
from grader.suites.discovery import resolve_suite

SIZE = r"{rows} {cols}\n"
MARKERS = 'symbols: {open: ".", wall: "#", start: S, goal: E}'
SUITE_BY_NAME = {
    "terminator": rf"""protocol: {{input: "{{cols}} {{rows}}\n{{maze}}", output: "Case {{number}}: {{distance}} steps",
        unreachable: "Case {{number}}: trapped", {MARKERS}, batch: {{size: 4, footer: "0 0"}}}}""",
    "count-and-commas": r"""protocol: {input: "{rows}x{cols}\n{maze}", output: "{cells}", unreachable: "0",
        separator: ",", batch: {size: 3, header: "{count}"}, promises: {open_ends: false}}""",
    "trailing-coordinates": r"""protocol: {input: "{rows}\n{maze}\n{start_col} {start_row} {goal_col} {goal_row}",
        output: "{distance}", unreachable: "No Way!", base: 1, origin: bottom_left}""",
    "column-first-route": rf"""{{paths: any, protocol: {{input: "{SIZE}{{maze}}", output: "{{cells}}\n{{route}}",
        unreachable: "-1", {MARKERS}, coordinates: [col, row], base: 1, batch: {{size: 2}}}}}}""",
    "compass-letters": rf"""{{paths: any, protocol: {{input: "{SIZE}{{maze}}", output: "Path: {{path}}",
        unreachable: none, {MARKERS}, letters: {{D: south, L: west, R: east, U: north}}}}}}""",
    "painted-spaces": """{paths: any, protocol: {input: "{maze}", output: "{painted}", unreachable: No solution,
        symbols: {open: " ", wall: "#", start: A, goal: B, path: "*"}, promises: {border: true}}}""",
    "distance-map": r"""protocol: {input: "{rows} {cols} {start_row} {start_col}\n{maze}", output: "{distances}",
        separator: " "}""",
    "yes-or-no": rf"""protocol: {{input: "{SIZE}{{maze}}", output: "Yes", unreachable: "No",
        symbols: {{open: ".", wall: "*", start: X, goal: X}}}}""",
    "diagonal-moves": rf"""{{moves: 8, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}", unreachable: "-1"}}}}""",
    "knight-moves": rf"""{{moves: knight, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}",
        unreachable: "-1", {MARKERS}}}}}""",
    "octile-distance": rf"""{{moves: 8, diagonal_cost: sqrt2, corner_cutting: never,
        protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}", unreachable: "-1", {MARKERS}}}}}""",
    "number-costs": rf"""{{costs: numbers, count_start_cost: true, protocol: {{input: "{SIZE}{{maze}}",
        output: "{{distance}}", separator: " ", promises: {{walls: false}}}}}}""",
    "digit-costs": rf"""{{costs: numbers, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}",
        unreachable: "-1", symbols: {{wall: X, start: S, goal: D}}}}}}""",
    "symbol-cost": rf"""{{costs: {{x: 3}}, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}",
        unreachable: "-1", {MARKERS}}}}}""",
    "several-goals": rf"""{{goals: several, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}",
        unreachable: "-1", {MARKERS}}}}}""",
    "border-goals": rf"""{{goals: border, protocol: {{input: "{SIZE}{{maze}}", output: "{{distance}}",
        unreachable: "-1", symbols: {{open: ".", wall: "#", start: "@"}}}}}}""",
}


def write_pairs(directory, pairs):
    directory.mkdir(exist_ok=True)
    paths = []
    for index, texts in enumerate(pairs):
        paths.append((str(directory / f"{index}.in"), str(directory / f"{index}.ans")))
        for path, text in zip(paths[-1], texts, strict=True):
            with open(path, "w", encoding="utf-8", newline="") as file:
                file.write(text)
    return paths


def generate_pairs(protocol, seed, count):
    random, generator = Random(seed), ProblemGenerator(protocol.constraints, protocol.rules)

    def generate_problem():
        while not (
            problem := generator.generate_random(random, *generator.clamp_size(*random.sample(range(4, 10), 2)))
        ):
            pass
        return problem

    batches = [[generate_problem() for _ in range(protocol.batch.size)] for _ in range(count)]
    while not protocol.constraints.reachable and batches[-1][-1].solution:
        batches[-1][-1] = generate_problem()
    return [(format_input(protocol, batch), format_expected_output(protocol, batch)) for batch in batches]


@pytest.mark.parametrize("name", SUITE_BY_NAME)
def test_inferred_suite_fits_held_out_tests(tmp_path, name):
    (tmp_path / "original.yaml").write_text(SUITE_BY_NAME[name])
    protocol = resolve_suite(str(tmp_path / "original.yaml")).protocol
    write_pairs(tmp_path / "tests", generate_pairs(protocol, seed=1, count=20))
    result = initialize_suite(str(tmp_path / "tests"))
    held_out_pairs = write_pairs(tmp_path / "held-out", generate_pairs(protocol, seed=2, count=30))
    assert fits_all_pairs(resolve_suite(result.suite_path).protocol, held_out_pairs), result.suite_text


@pytest.mark.parametrize("name", ["default", "cses", "atcoder", "baekjoon", "acwing", "lanqiao", "dante"])
def test_fitting_preset_is_written_by_name(tmp_path, name):
    write_pairs(tmp_path, generate_pairs(resolve_suite(name).protocol, seed=1, count=10))
    assert initialize_suite(str(tmp_path)).suite_text == f"protocol: {name}\n"


def test_one_wrong_answer_in_largest_file_prevents_suite_file(tmp_path):
    pairs = generate_pairs(resolve_suite("acwing").protocol, seed=1, count=10)
    write_pairs(tmp_path, [*pairs, ("1 200\n" + "0 " * 200 + "\n", "201\n")])
    result = initialize_suite(str(tmp_path))
    assert (result.suite_text, result.contradicting_paths) == ("", [str(tmp_path / "10.ans")])
    assert not (tmp_path / "suite.yaml").exists()


def test_complex_hypothesis_from_one_number_is_rejected(tmp_path):
    write_pairs(tmp_path, [("3 3\nS.W\n#.W\n##E\n", "2\n")])
    assert initialize_suite(str(tmp_path)).suite_text == ""


@pytest.mark.parametrize("pair", [("1 2\n", "3\n"), ("1 2\n4 1\n", "2\n"), ("2 2\n.#\n..\n", "2 7\n")])
def test_unrelated_problem_gets_no_suite_file(tmp_path, pair):
    write_pairs(tmp_path, [pair])
    assert initialize_suite(str(tmp_path)).suite_text == ""


def test_only_yes_answers_imply_no_for_unreachable_goal(tmp_path):
    write_pairs(tmp_path, [("2 3\n..#\n#..\n", "Yes\n")])
    assert "unreachable: 'No'" in initialize_suite(str(tmp_path)).suite_text


def test_square_mazes_raise_question_about_size_order(tmp_path):
    write_pairs(tmp_path, [("2 2\n.#\n..\n", "2\n")])
    assert "Every maze is square" in initialize_suite(str(tmp_path)).open_questions[0]


def test_longer_path_in_answer_file_gives_valid_rule(tmp_path):
    write_pairs(tmp_path, [("2 3\nS.E\n...\n", "4\nDRRU\n")])
    result = initialize_suite(str(tmp_path))
    assert "paths: valid" in result.suite_text
    assert "{distance}" in result.suite_text


def test_bom_crlf_and_blank_lines_do_not_change_suite(tmp_path):
    pairs = [("2 3\nS#E\n...\n", "4 moves\n"), ("1 3\nS#E\n", "stuck\n")]
    write_pairs(tmp_path / "clean", pairs)
    write_pairs(
        tmp_path / "windows", [["\ufeff" + text.replace("\n", " \r\n") + "\r\n" for text in pair] for pair in pairs]
    )
    clean_text, windows_text = (initialize_suite(str(tmp_path / name)).suite_text for name in ("clean", "windows"))
    assert "{distance} moves" in clean_text
    assert windows_text == clean_text


def test_existing_suite_file_is_not_replaced(tmp_path):
    write_pairs(tmp_path, [("2 2\n.#\n..\n", "2\n")])
    (tmp_path / "suite.yaml").write_text("points: 5\n")
    with pytest.raises(GraderError, match="never replaces"):
        initialize_suite(str(tmp_path))
    assert (tmp_path / "suite.yaml").read_text() == "points: 5\n"


def test_input_without_answer_file_is_named(tmp_path):
    (tmp_path / "7.in").write_text("1 1\n.\n")
    with pytest.raises(GraderError, match=r"7\.in.*no answer file"):
        initialize_suite(str(tmp_path))


def test_empty_input_file_is_named(tmp_path):
    write_pairs(tmp_path, [("", "1\n")])
    with pytest.raises(GraderError, match=r"0\.in.*empty"):
        initialize_suite(str(tmp_path))


def test_contradicting_parent_suite_prevents_suite_file(tmp_path):
    (tmp_path / "suite.yaml").write_text("moves: 8\n")
    write_pairs(tmp_path / "tests", [("2 2\n.#\n..\n", "2\n")])
    with pytest.raises(GraderError, match="parent directory"):
        initialize_suite(str(tmp_path / "tests"))
    assert not (tmp_path / "tests" / "suite.yaml").exists()


@pytest.mark.parametrize("answer", ["DRR", "3 down right", "(0, 0) (0, 1)", "S*\n#E", "0\n1"])
def test_may_contain_block_accepts_path_route_and_grid(answer):
    assert may_contain_block(answer)


@pytest.mark.parametrize("answer", ["12\n", "1.5", "Cost: 12", "No way"])
def test_may_contain_block_rejects_one_number_with_literal_text(answer):
    assert not may_contain_block(answer)
