"""Hints for real programs under each protocol and rule."""

import pytest
from helpers.buggy_programs import generate_cases, judge_bugs
from helpers.workspace import Workspace

EXPECTED_HINT_FRAGMENTS = {
    "default": {
        "reverse_order": "the order URLD. Try them in the order DLRU",
        "overwritten_parent": "overwrites its parent",
        "late_marking": "when it is enqueued, not when it is dequeued",
        "stale_index": "Read both coordinates of the parent",
        "stack": "`popleft()`, not `pop()`",
        "recursive": "recursion goes too deep",
        "never_up": "must go up.",
        "infinite_loop_if_unreachable": "the goal is unreachable",
        "prompts": "among other text",
        "debug_prints": "among other text",
        "final_input": "final `input()`",
        "exit_code": "exits with code 0",
    },
    "atcoder": {"swapped_endpoints": "rows and columns swapped", "stack": "`popleft()`, not `pop()`"},
    "worded": {"wording": "only in capitals or punctuation", "no_header": "lacks the first line"},
    "lanqiao-2019": {"stale_index": "Read both coordinates of the parent"},
    "compass": {"reverse_order": "the wrong one of several", "stale_index": "Read both coordinates of the parent"},
    "dante": {"paints_visited": "only visited", "blocked_start": "the start or the goal is a wall"},
    "several": {"first_goal": "the first goal", "last_goal": "the last goal"},
    "leetcode-1091": {
        "four_directions": "only four directions",
        "two_diagonals_missing": "down and left or up and right",
        "one_diagonal_missing": "diagonally up and right",
        "blocked_start": "the start is a wall. In that case, answer '-1'",
        "counts_moves": "one too small",
        "one_cell": "the start is the goal",
    },
    "leetcode-1926": {"entrance_as_exit": "the entrance as an exit"},
}


@pytest.fixture(scope="module")
def get_scores(tmp_path_factory):
    """Return a function that judges a problem's programs on its generated suite and caches the scores."""
    scores = {}

    def judge_with_cache(problem):
        if problem not in scores:
            workspace = Workspace(tmp_path_factory.mktemp(problem))
            generate_cases(workspace, problem, "--max-size", 70, "--count", 4, settings="limits: {time: 0.4s}")
            scores[problem] = judge_bugs(workspace, problem, EXPECTED_HINT_FRAGMENTS[problem])
        return scores[problem]

    return judge_with_cache


@pytest.mark.parametrize("problem", EXPECTED_HINT_FRAGMENTS)
def test_judge_gives_correct_program_full_score_and_no_hint(get_scores, problem):
    correct_score = get_scores(problem)["correct"]
    assert (correct_score["score"], correct_score["hints"]) == (100, [])


@pytest.mark.parametrize(
    ("problem", "bug"),
    [(problem, bug) for problem in EXPECTED_HINT_FRAGMENTS for bug in EXPECTED_HINT_FRAGMENTS[problem]],
)
def test_judge_gives_buggy_program_matching_public_hint(get_scores, problem, bug):
    [hint] = get_scores(problem)[bug]["public_hints"]
    assert EXPECTED_HINT_FRAGMENTS[problem][bug] in hint


@pytest.mark.parametrize("problem", EXPECTED_HINT_FRAGMENTS)
def test_judge_finds_counterexample_unless_only_hidden_maze_exposes_bug(get_scores, problem):
    programs_without_counterexample = {bug for bug, score in get_scores(problem).items() if not score["counterexample"]}
    assert programs_without_counterexample - {"one_cell"} == {"correct"}


CRASH_HINT_BY_SOURCE = {
    "[][0]": "an index outside",
    "print(visted)": "is not defined",
    "import no_such_module": "imports a module",
    "set().add(1, 2)": "wrong number of arguments",
    "import ctypes; ctypes.string_at(0)": "memory that it does not own",
    "open('input.txt')": "wrong file for its input or output. Read standard input",
    "def visit(): visit()\nvisit()": "recursion never ends",
}


def test_judge_gives_crashing_program_hint_for_its_error(workspace):
    workspace.write("cases/a.yaml", "maze: '000'")
    workspace.write("cases/suite.yaml", "counterexamples: false")
    for index, source in enumerate(CRASH_HINT_BY_SOURCE):
        workspace.write(f"all/{index}.py", source)
    workspace.run("judge", "all", status=1)
    scores = workspace.read_scores()
    for index, fragment in enumerate(CRASH_HINT_BY_SOURCE.values()):
        [hint] = scores[f"{index}.py"]["hints"]
        assert fragment in hint


def test_judge_gives_hint_for_incomplete_route_that_begins_at_goal(workspace):
    workspace.write("cases/suite.yaml", r'protocol: {input: "{goal_row} {goal_col}\n{maze}", output: "{route}"}')
    workspace.write("cases/a.yaml", "maze: '0000'")
    workspace.run("judge", workspace.write("a.py", "print(input(), 0, 0)"), status=1)
    assert workspace.read_scores()["a.py"]["hints"] == [
        "Your paths begin at the goal. List the cells from the start to the goal"
    ]
