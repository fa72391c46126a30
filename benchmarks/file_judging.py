"""`grader judge` on test files, against the same mazes as case files."""

import os
from pathlib import Path
from random import Random

from timing import ACCEPTED_SUBMISSIONS, GRADER, print_row, run_timed, use_private_cache
from workloads import generate_solvable_maze, write_cases

SUBMISSION = ACCEPTED_SUBMISSIONS / "bfs.cpp"
REPEAT_COUNT = 5


def run_benchmarks():
    use_private_cache()
    write_cases("small", 1000)
    compare_with_cases("small", "1,000 mazes of 30x50")
    Path("large").mkdir()
    for seed in range(10):
        Path(f"large/{seed}.txt").write_text(str(generate_solvable_maze("braided", 1001, 1001, Random(seed))))
        Path(f"large/{seed}.yaml").write_text(f"maze_file: {seed}.txt")
    compare_with_cases("large", "10 mazes, 1001 square")


def compare_with_cases(case_directory, description):
    token_directory, protocol_directory = f"{case_directory}-tokens", f"{case_directory}-protocol"
    run_timed(GRADER, "export", case_directory, token_directory)
    run_timed(GRADER, "export", case_directory, protocol_directory)
    Path(protocol_directory, "suite.yaml").write_text("protocol: default")
    directories = (case_directory, token_directory, protocol_directory)
    rounds = [[time_judge(directory) for directory in directories] for _ in range(REPEAT_COUNT)]
    case_time, token_time, protocol_time = map(min, zip(*rounds, strict=True))
    print_row(f"`judge`, test files of {description}, CPU time", token_time, "Case files", case_time)
    print_row("The same with a `protocol`", protocol_time, "Case files", case_time)


def time_judge(directory):
    """Return the CPU time of a run without cached results. The build is cached after the first run."""
    before = os.times()
    run_timed(GRADER, "judge", SUBMISSION, "--cases", directory)
    after = os.times()
    Path("cache/maze-grader/outcomes.sqlite").unlink()
    return after.children_user + after.children_system - before.children_user - before.children_system
