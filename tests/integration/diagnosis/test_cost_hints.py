"""Generated suites and hints for real programs under costs, move sets and corner rules."""

import pytest
from helpers.buggy_programs import SEED
from helpers.weighted_programs import WEIGHTED_SUITES, make_weighted_program

NO_HINT = ""  # the registry has no pattern for the bug
ACCEPTED = None

HINT_FRAGMENT_BY_BUG = {
    "terrain": {
        "bfs": "ignore the costs",
        "bfs_sum": "fewest moves instead of the lowest cost",
        "start_cost": "include the cost of the start cell",
        "squared": "such as the squared Euclidean distance",
        "down_and_right": "Use a Dijkstra search that tries every direction",
        "other_cost_cell": "the cell that a move leaves",
        "stops_when_enqueued": ACCEPTED,  # every move into the goal has the same cost
        "manhattan": ACCEPTED,  # no cell costs less than 1
    },
    "terrain-route": {"bfs": "fewest moves", "manhattan": "such as the Manhattan distance"},
    "numbers": {"start_cost": "omit the cost of the start cell", "bfs_sum": "fewest moves"},
    "digits": {"down_and_right": "not only down and right", "bfs_sum": "fewest moves"},
    "large": {"int32": "Use 64-bit integers", "bfs": "ignore the costs", "last_move_missing": "move"},
    "leaving": {
        "other_cost_cell": "the cell that a move enters",
        "goal_cost": "include the cost of the goal cell",
        "never_updates": "first path that enqueues a cell",
        "stops_when_enqueued": "first path that enqueues a goal",
    },
    "octile": {
        "diagonal_costs_one": "Multiply its cost by sqrt(2)",
        "cuts_corners": "corners of walls. Allow a diagonal move only if both cells beside it are open",
        "cuts_single_corners": "corner of a single wall",
        "stops_when_enqueued": "stop when a goal is dequeued",
        "manhattan": "such as the Manhattan distance",
        "bfs_sum": "fewest moves",
        "diagonal_rounded_up": "each with a cost of sqrt(2)",
    },
    "octile-route": {
        "cuts_corners": "cut the corners of walls",
        "stops_when_enqueued": "first path that enqueues a goal",
    },
    "one-wall": {
        "never_updates": "first path that enqueues a cell",
        "avoids_corners": "reject every diagonal move",
        "diagonal_costs_one": "Multiply its cost by 1.5",
    },
    "knight": {"last_move_missing": NO_HINT},
    "one-way": {"bfs": "ignore the costs", "last_move_missing": NO_HINT},
}


@pytest.mark.parametrize("suite_name", HINT_FRAGMENT_BY_BUG)
def test_generated_suite_rejects_each_bug_with_its_hint(workspace, suite_name):
    suite_file = workspace.write("problem.yaml", WEIGHTED_SUITES[suite_name])
    options = "--seed", SEED, "--max-size", 20, "--count", 8
    workspace.run("generate", "cases", "--protocol", suite_file, *options, status=0)
    fragment_by_bug = HINT_FRAGMENT_BY_BUG[suite_name] | {"correct": ACCEPTED}
    for bug in fragment_by_bug:
        workspace.write(f"all/{bug}.py", make_weighted_program(suite_name, bug))
    workspace.run("judge", "all")
    entrants, scores = workspace.read_report()["entrants"], workspace.read_scores()
    for bug, fragment in fragment_by_bug.items():
        hints = entrants[f"{bug}.py"]["hints"]
        assert (scores[f"{bug}.py"]["score"] == 100) == (fragment is ACCEPTED), bug
        assert [fragment in hint for hint in hints] == ([True] if fragment else []), (bug, hints)
