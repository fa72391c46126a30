"""A user's solver through each interface, against parametrised pytest tests with the same solver and job count."""

import shutil
import sys
from pathlib import Path

from timing import BENCHMARK_DIRECTORY, BIN_DIRECTORY, GRADER, JOBS, format_duration, print_row, time_process
from workloads import write_cases

SOLVER = "pathfinder:shortest_path"
PYTEST = (BIN_DIRECTORY / "pytest", "-q", "-p", "no:cacheprovider")
PLUGIN_ARGUMENTS = ("none", "--maze-cases", "many", "--maze-solver", SOLVER)


def compare_plugin_without_xdist(description, repeat_count):
    plugin_time = time_process(repeat_count, *PYTEST, *PLUGIN_ARGUMENTS)
    peer_time = time_process(repeat_count, *PYTEST, "parametrised_tests.py")
    print_row(f"The plugin without pytest-xdist, {description}", plugin_time, "pytest", peer_time)


def run_benchmarks():
    shutil.copy(BENCHMARK_DIRECTORY.parent / "examples/solver/pathfinder.py", ".")
    shutil.copy(BENCHMARK_DIRECTORY / "parametrised_tests.py", ".")
    write_cases("many", 10_000)
    peer_time = time_process(1, *PYTEST, "-n", JOBS, "parametrised_tests.py")
    print_row(
        "`check --solver`, 10,000 files of 30x50",
        time_process(2, GRADER, "check", "many", "--solver", SOLVER),
        "pytest",
        peer_time,
    )
    call = f"import grader; assert grader.check('many', solver='{SOLVER}').passed"
    print_row("The same through `grader.check`", time_process(1, sys.executable, "-c", call), "pytest", peer_time)
    Path("none").mkdir()
    plugin_time = time_process(1, *PYTEST, "-n", JOBS, *PLUGIN_ARGUMENTS)
    print_row("The same through the pytest plugin", plugin_time, "pytest", peer_time)
    compare_plugin_without_xdist("10,000 files", repeat_count=1)
    for count in (1000, 100):
        shutil.rmtree("many")
        write_cases("many", count)
        compare_plugin_without_xdist(f"{count:,} files", repeat_count=5)

    write_cases("one", 1)
    print_row("`check --solver`, one case", time_process(10, GRADER, "check", "one", "--solver", SOLVER))
    write_cases("large", 4, rows=1000, cols=1000)
    Path("large/suite.yaml").write_text("limits: {time: 60s}")
    print_row(
        "`check --solver`, four mazes of 1000 square", time_process(1, GRADER, "check", "large", "--solver", SOLVER)
    )

    Path("test_other.py").write_text("def test_other():\n    assert 1 + 1 == 2\n")
    time_with_plugin = time_process(10, *PYTEST, "test_other.py")
    time_without_plugin = time_process(10, *PYTEST, "test_other.py", "-p", "no:maze-grader")
    print_row(
        "Another project's one test, with the plugin installed",
        f"{format_duration(time_with_plugin)}; {format_duration(time_without_plugin)} without",
    )
