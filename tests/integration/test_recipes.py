"""Each recipe generates a suite that accepts its solution and detects a bug injected into that solution."""

import re
import shutil

import pytest
from helpers.judged_programs import use_test_interpreter
from helpers.workspace import RECIPES_DIRECTORY, ROOT, Workspace, require_commands

MAX_RECIPE_LINES = 15
# By recipe: the required commands, a fragment of its solution, and a buggy replacement for that fragment.
BUGS = {
    "compass": ((), '"north": (-1, 0), "east": (0, 1)', '"east": (0, 1), "north": (-1, 0)'),
    "epitech-dante": (("make", "cc"), "== 'v' ? '*'", "== 'v' ? 'o'"),
    "harvard-cs50-ai": ((), "show(route)\n\n", "show(explored)\n\n"),
    "illinois-cs440": ((), "route[::-1]", "route"),
    "missouri-niobe": (("g++",), "cell = ' ';", ""),
    "njit-cs114": (("javac",), "maze[row][col] = '.';", ""),
    "oregon-cs325": ((), "queue.popleft()", "queue.pop()"),
    "oregon-cs325-extra": ((), "queue.popleft()", "queue.pop()"),
    "rit-mopsolver": (("gcc",), "steps[0] = 1;", "steps[0] = 2;"),
    "usc-cs103": (("g++",), "maze[next] == '#' || ", ""),
    "usc-cs455": (("javac",), "addFirst", "addLast"),
    "utah-pathfinder": (("javac",), "queue.poll()", "queue.pollLast()"),
    "utk-cs302": (("g++",), "costs[cell]", "costs[next]"),
    "uva-929": ((), "(maze[0][0], 0, 0)", "(0, 0, 0)"),
}


@pytest.fixture(scope="module", params=sorted(path.name for path in RECIPES_DIRECTORY.iterdir()))
def recipe_results(request, tmp_path_factory):
    """The results of one recipe's solution and of its buggy copy."""
    tools, fragment, replacement = BUGS[request.param]
    require_commands(*tools)
    recipe, workspace = RECIPES_DIRECTORY / request.param, Workspace(tmp_path_factory.mktemp("recipe"))
    use_test_interpreter(workspace)  # it has Pillow
    for name in ("correct", "wrong"):
        shutil.copytree(recipe / "submissions" / "student", workspace.path / "submissions" / name)
    files = [file for file in (workspace.path / "submissions" / "wrong").rglob("*.*") if fragment in file.read_text()]
    files[0].write_text(files[0].read_text().replace(fragment, replacement))
    options = "--seed", 1, "--max-size", 20, "--count", 2
    workspace.run("generate", "cases", "--protocol", recipe / "suite.yaml", *options, status=0)
    workspace.write("cases/suite.yaml", workspace.read("cases/suite.yaml") + "counterexamples: false\n")
    workspace.run("judge", "submissions")
    return workspace.read_report()["results"]


def list_failures(results, submission):
    submission_results = [result for result in results if result["submission"] == submission]
    assert submission_results
    return [result for result in submission_results if result["verdict"] != "AC"]


def test_recipe_accepts_its_solution(recipe_results):
    assert list_failures(recipe_results, "correct") == []


def test_recipe_gives_wrong_answer_to_buggy_solution(recipe_results):
    assert {result["verdict"] for result in list_failures(recipe_results, "wrong")} == {"WA"}


@pytest.mark.parametrize("name", BUGS)
def test_recipe_is_short_and_matches_its_documentation(name):
    text = (RECIPES_DIRECTORY / name / "suite.yaml").read_text()
    assert len(text.splitlines()) <= MAX_RECIPE_LINES
    assert text in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "recipes.md").read_text(), re.DOTALL)
