"""`grader check` and related commands, timed as whole processes that write all reports."""

import sys
from pathlib import Path
from random import Random

from timing import BENCHMARK_DIRECTORY, GRADER, JOBS, format_duration, print_row, run_timed, time_call, time_process
from workloads import generate_solvable_maze, write_cases, write_queries

import grader
from grader.mazes.families import GENERATOR_BY_FAMILY


def run_benchmarks():
    write_cases("one", 1)
    one_case_time, startup_time = (
        time_process(20, GRADER, "check", "one"),
        time_process(20, sys.executable, "-c", "pass"),
    )
    print_row(
        "`check`, one case",
        f"{format_duration(one_case_time)}, {one_case_time / startup_time:.1f} times `python -c pass`",
    )

    write_cases("many", 10_000)
    many_cases_time = time_process(5, GRADER, "check", "many")
    print_row(
        "`check`, 10,000 files of 30x50",
        many_cases_time,
        "careful script",
        time_process(3, sys.executable, BENCHMARK_DIRECTORY / "careful_script.py", "many", JOBS),
    )
    write_cases("more", 100_000, seed=1)
    more_cases_time = time_process(3, GRADER, "check", "more")
    print_row(
        "`check`, 100,000 files",
        f"{format_duration(more_cases_time)}, {more_cases_time / many_cases_time:.1f} times as long",
    )
    write_cases("failing", 10_000, seed=2, is_wrong=True)
    print_row("`check`, 10,000 files that fail", time_process(3, GRADER, "check", "failing", expected_statuses=(1,)))

    write_queries("queries.yaml", 10_000, 511)
    print_row("`check`, one file of 10,000 queries, 511 square", time_process(2, GRADER, "check", "queries.yaml"))
    maze = generate_solvable_maze("random", 1000, 1000, Random(4))
    rows = "".join(f"  - {list(map(int, line))}\n" for line in maze.format_rows())
    Path("lists.yaml").write_text(f"maze:\n{rows}expected: {{distance: {grader.solve(maze).distance}}}\n")
    print_row("`check`, a list of lists, 1000 square", time_process(3, GRADER, "check", "lists.yaml"))

    Path("million").mkdir()
    for number in range(100):
        write_queries(f"million/{number}.yaml", 10_000, 9, seed=number)
    elapsed, memory = run_timed(GRADER, "check", "million")
    print_row("`check`, a million results", f"{format_duration(elapsed)}, {memory:.0f} MB")

    max_time = max(
        time_call(3, lambda generate=generate: generate(1000, 1000, Random(5)))
        for generate in GENERATOR_BY_FAMILY.values()
    )
    print_row("Making a 1000-square maze, slowest family", max_time)
    print_row(
        "`generate --max-size 1000`, a whole suite",
        time_process(3, GRADER, "generate", "generated", "--max-size", 1000, "--force"),
    )
    print_row("`audit` of that suite", time_process(3, GRADER, "audit", "generated"))
    print_row("`export`, 10,000 cases", run_timed(GRADER, "export", "many", "pairs")[0])
    print_row("`import`, 10,000 pairs", run_timed(GRADER, "import", "pairs", "imported")[0])
    print_row("`update --all`, 10,000 wrong files", run_timed(GRADER, "update", "--all", "failing")[0])
