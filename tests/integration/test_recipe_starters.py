"""Tests of the recipes' starter files with the submission layouts of different terms."""

import pytest
from helpers.uploads import write_files
from helpers.workspace import RECIPES_DIRECTORY


def read_solution(recipe, file_name):
    return (RECIPES_DIRECTORY / recipe / "submissions" / "student" / file_name).read_text()


def judge_verdicts(workspace, recipe, files):
    """Return the set of verdicts of `files` on the samples of `recipe`."""
    options = "--seed", 1, "--max-size", 7, "--count", 1
    workspace.run("generate", "cases", "--protocol", RECIPES_DIRECTORY / recipe / "suite.yaml", *options, status=0)
    write_files(workspace, "submissions/ana", files)
    workspace.run("judge", "submissions", "-k", "samples")
    return set(workspace.read_verdicts().values())


@pytest.mark.needs("javac")
def test_utah_starter_finds_class_in_any_package_beside_broken_file(workspace):
    solution = read_solution("utah-pathfinder", "assignment08/PathFinder.java").replace("assignment08", "assign9")
    files = {"src/assign9/PathFinder.java": solution, "src/assign8/Timer.java": "class Timer { Missing field; }"}
    assert judge_verdicts(workspace, "utah-pathfinder", files) == {"AC"}


@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("declaration", "own_headers"),
    [("Location location;", {}), ("OwnQueue own_queue;", {"queue.h": "struct OwnQueue {};"})],
)
def test_cs103_starter_supplies_only_missing_headers(workspace, declaration, own_headers):
    prefix = f'#include "mazeio.h"\n#include "queue.h"\n{declaration}\n'
    files = {"maze.cpp": prefix + read_solution("usc-cs103", "maze.cpp"), **own_headers}
    assert judge_verdicts(workspace, "usc-cs103", files) == {"AC"}


def test_cs440_starter_supports_both_interfaces_and_state_count(workspace):
    search = """
        from maze import Maze

        def bfs(maze: Maze):
            assert maze.getDimensions() == (maze.size.y, maze.size.x)
            routes = {maze.start: [maze.getStart()]}
            queue = [maze.start]
            for cell in queue:
                for neighbor in set(maze.neighbors(*cell)) - routes.keys():
                    routes[neighbor] = [*routes[cell], neighbor]
                    queue.append(neighbor)
            return routes[maze.waypoints[0]], maze.getStatesExplored()
    """
    workspace.write("submissions/ana/mp1/search.py", search)
    assert judge_verdicts(workspace, "illinois-cs440", {"mp2/main.py": "print(1)"}) == {"AC"}
