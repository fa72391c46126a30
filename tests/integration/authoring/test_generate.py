"""The `generate` command."""

import re
from itertools import permutations
from random import Random

import pytest
from helpers.buggy_programs import SEED, WRONG_SUBMISSIONS, generate_cases, judge_bugs
from helpers.suites import load_case_directory, load_problems
from helpers.workspace import ACCEPTED_SUBMISSIONS, EXAMPLE_CONTEST, read_files

import grader
from grader.authoring.generate import GenerationOptions, SuiteGenerator
from grader.diagnosis.variation import randomize_tie_break_cases
from grader.generation.generator import ProblemGenerator
from grader.mazes.rules import Rules
from grader.protocols.config.parser import list_preset_names, load_preset
from grader.suites.discovery import resolve_suite

SMALL_SUITE_OPTIONS = ("--max-size", 30, "--count", 5)


def parse_printed_seed(stdout):
    return re.search(r"--seed (\d+)", stdout)[1]


def generate_groups(name, seed, max_size=60):
    return SuiteGenerator(
        resolve_suite(name), GenerationOptions(seed=seed, max_size=max_size, random_case_count=20)
    ).generate_groups()


def test_default_suite_accepts_correct_and_rejects_wrong_submissions(workspace):
    generate_cases(workspace, "default", settings="languages: {c: {time_multiplier: 0.1}}")
    workspace.run("audit", status=0)
    workspace.run("check", status=0)
    correct_submissions = [ACCEPTED_SUBMISSIONS / "bfs.c", ACCEPTED_SUBMISSIONS / "bfs.py"]
    wrong_submissions = [*WRONG_SUBMISSIONS, *EXAMPLE_CONTEST.glob("submissions/time_limit_exceeded/*")]
    workspace.run("judge", *correct_submissions, *wrong_submissions)
    has_full_score = {name.rpartition("/")[2]: score["score"] == 100 for name, score in workspace.read_scores().items()}
    assert has_full_score == {
        path.name: path in correct_submissions for path in correct_submissions + wrong_submissions
    }


def test_generate_writes_samples_if_one_move_crosses_any_sample(workspace):
    moves = [[row, col] for row in range(-7, 8) for col in range(-7, 8) if row or col]
    workspace.write("problem.yaml", f"moves: {moves}")
    workspace.run("generate", "cases", "--protocol", "problem.yaml", "--max-size", 10, "--count", 1, status=0)
    assert len(list(workspace.path.glob("cases/samples/*.yaml"))) == 3


def test_generate_writes_identical_files_for_same_seed(workspace):
    for directory, seed in (("a", 7), ("b", 7), ("c", 8)):
        workspace.run("generate", directory, "--seed", seed, *SMALL_SUITE_OPTIONS, status=0)
    assert read_files(workspace.path / "a") == read_files(workspace.path / "b") != read_files(workspace.path / "c")


def test_generate_respects_count_and_max_size(workspace):
    workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, status=0)
    assert len(list(workspace.path.glob("a/random/[0-9]*"))) == 5
    assert (
        max(max(problem.maze.rows, problem.maze.cols) for problem in load_problems(workspace.path / "a").values()) == 30
    )


def test_default_seed_is_large_and_differs_between_runs(workspace):
    seeds = [
        int(parse_printed_seed(workspace.run("generate", directory, *SMALL_SUITE_OPTIONS, status=0).stdout))
        for directory in "ab"
    ]
    assert seeds[0] != seeds[1] and min(seeds) > 2**64


def test_printed_seed_reproduces_suite_and_is_not_stored(workspace):
    seed = parse_printed_seed(workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, status=0).stdout)
    workspace.run("generate", "b", "--seed", seed, *SMALL_SUITE_OPTIONS, status=0)
    assert read_files(workspace.path / "a") == read_files(workspace.path / "b")
    assert not any(seed.encode() in data for data in read_files(workspace.path / "a").values())


def test_generate_warns_about_small_seed(workspace):
    assert "small enough to guess" in workspace.run("generate", "a", "--seed", 7, *SMALL_SUITE_OPTIONS, status=0).stdout


def test_different_seeds_share_only_mazes_of_at_most_two_cells():
    suites = [
        {problem for group in generate_groups("default", seed).values() for problem in group.values()}
        for seed in range(3)
    ]
    assert max(len(problem.maze.cells) for problem in set.intersection(*suites)) <= 2


def test_samples_are_independent_of_hidden_cases():
    assert (
        generate_groups("default", SEED, max_size=60)["samples"]
        == generate_groups("default", SEED, max_size=90)["samples"]
    )


def test_generate_without_force_overwrites_nothing(workspace):
    workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, status=0)
    original_files = read_files(workspace.path / "a")
    assert "--force" in workspace.run("generate", "a", status=2).stderr
    assert read_files(workspace.path / "a") == original_files


def test_generate_force_removes_cases_of_previous_suite(workspace):
    workspace.run("generate", "a", "--max-size", 30, status=0)
    workspace.run("generate", "a", "--seed", 1, *SMALL_SUITE_OPTIONS, "--force", status=0)
    workspace.run("generate", "b", "--seed", 1, *SMALL_SUITE_OPTIONS, status=0)
    assert read_files(workspace.path / "a") == read_files(workspace.path / "b")


def test_generate_force_keeps_user_cases_and_edited_cases(workspace):
    workspace.run("generate", "a", "--max-size", 30, status=0)
    workspace.write("a/random/user-case.yaml", "maze: '00'")
    workspace.write("a/random/17.yaml", "maze: '000'")
    workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, "--force", status=0)
    assert (workspace.read("a/random/user-case.yaml"), workspace.read("a/random/17.yaml")) == (
        "maze: '00'",
        "maze: '000'",
    )


def test_generate_force_refuses_to_replace_edited_file(workspace):
    workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, status=0)
    workspace.write("a/samples/1.yaml", "maze: '00'")
    original_files = read_files(workspace.path / "a")
    assert "samples/1.yaml" in workspace.run("generate", "a", *SMALL_SUITE_OPTIONS, "--force", status=2).stderr
    assert read_files(workspace.path / "a") == original_files


def test_generate_keeps_suite_file_that_is_its_protocol_source(workspace):
    text = workspace.write("a/suite.yaml", "protocol: cses  # week 3").read_text()
    workspace.run("generate", "a", "--protocol", "a/suite.yaml", *SMALL_SUITE_OPTIONS, status=0)
    workspace.run("generate", "a", "--protocol", "a", *SMALL_SUITE_OPTIONS, "--force", status=0)
    assert workspace.read("a/suite.yaml") == text
    workspace.run("check", "a", status=0)


def test_generated_cases_are_unaffected_by_inherited_legend(workspace):
    workspace.write("cases/suite.yaml", "legend: {open: '1', wall: '0'}")
    workspace.run("generate", "cases/new/generated", "--max-size", 20, status=0)
    workspace.run("check", status=0)


def test_generate_rejects_max_size_below_minimum_constraint(workspace):
    assert (
        "raise --max-size"
        in workspace.run("generate", "a", "--protocol", "lanqiao-2019", *SMALL_SUITE_OPTIONS, status=2).stderr
    )


def test_generate_applies_fixed_size_to_every_group(workspace):
    generate_cases(workspace, "lanqiao-2019")
    cases = load_case_directory(workspace.path / "cases")
    assert {(case.problem.maze.rows, case.problem.maze.cols) for case in cases} == {(30, 50)}
    assert {case.id.partition("/")[0] for case in cases} == {"samples", "edges", "traps", "random", "large"}


def test_generated_suite_gives_low_score_for_swapped_coordinates(workspace):
    generate_cases(workspace, "atcoder")
    scores = judge_bugs(workspace, "atcoder", ["swapped_start", "swapped_endpoints"])
    assert scores["correct"]["score"] == 100
    assert scores["swapped_start"]["score"] < 25 and scores["swapped_endpoints"]["score"] < 15


@pytest.mark.parametrize("name", ["default", "atcoder", "cses"])
def test_generated_cases_are_rarely_symmetric(name):
    problems = [problem for group in generate_groups(name, SEED).values() for problem in group.values()]
    pairs = [
        pair for problem in problems for pair in (problem.start, problem.goal, (problem.maze.rows, problem.maze.cols))
    ]
    assert sum(first == second for first, second in pairs) < len(pairs) / 8


@pytest.mark.parametrize("name", ["default", "lanqiao", "cses", "atcoder", "baekjoon", "lanqiao-2019"])
@pytest.mark.parametrize("seed", [None, 1, 2])
def test_tie_break_cases_distinguish_all_24_move_orders(name, seed):
    generator = ProblemGenerator(load_preset(name).constraints, Rules())
    tie_break_problems = [
        problem
        for _, problem in (
            randomize_tie_break_cases(generator, Random(seed)) if seed else generator.generate_tie_break_cases()
        )
    ]
    orders = ["".join(order) for order in permutations("DLRU")]
    answers = {
        tuple(grader.solve(problem.maze, problem.start, problem.goal, order).path for problem in tie_break_problems)
        for order in orders
    }
    assert len(answers) == 24


@pytest.mark.parametrize("name", list_preset_names())
def test_generated_suite_passes_audit_for_each_preset(workspace, name):
    workspace.run("generate", "cases", "--protocol", name, "--seed", SEED, status=0)
    workspace.run("audit", status=0)


@pytest.mark.parametrize(
    "settings",
    [
        "paths: valid",
        "moves: 8",
        "goals: several",
        "goals: border",
        "{moves: 8, goals: border, paths: valid}",
        "{goals: border, protocol: {input: '{maze}', output: '{distance}', promises: {rows: 9, cols: 12}}}",
        "protocol: {extends: default, output: '{distances}', promises: {open_ends: false}}",
    ],
)
def test_generated_suite_passes_audit_for_each_rule(workspace, settings):
    workspace.run("generate", "cases", "--protocol", workspace.write("rules.yaml", settings), "--seed", SEED, status=0)
    workspace.run("audit", status=0)
    assert len(load_case_directory(workspace.path / "cases")) > 30


def test_generate_writes_nothing_when_default_protocol_cannot_express_costs(workspace):
    workspace.write("terrain.yaml", 'costs: {" ": 2, mud: 5}')
    result = workspace.run("generate", "output", "--protocol", "terrain.yaml", "--max-size", "5", status=2)
    assert "a space is a symbol only among single characters" in result.stderr
    assert not (workspace.path / "output").exists()
