"""Course and contest commands that have no peer, each timed at a typical size and at ten times that size."""

import os
import shutil
from pathlib import Path
from random import Random

from timing import (
    ACCEPTED_SUBMISSIONS,
    BENCHMARK_DIRECTORY,
    GRADER,
    format_duration,
    print_row,
    run_timed,
    time_process,
    use_private_cache,
)
from workloads import generate_solvable_maze, write_cases, write_class

FUNCTION_SUITE = "protocol: {function: {name: distance, arguments: [maze], returns: distance}}"
PAINTED_SUITE = 'protocol: {extends: dante, output: "{painted}"}\npaths: %s'
EXTRA_TEXT_SUITE = "protocol: {extends: default, extra_text: ignore}"
ROSTER_HEADER = "Student,ID,SIS Login ID,Section,Maze (1)\nPoints Possible,,,,10\n"


def run_benchmarks():
    use_private_cache()
    for name, file, comment in (
        ("Java", "Solution.java", "//"),
        ("Python", "solution.py", "#"),
        ("JavaScript", "solution.js", "//"),
    ):
        report_scaling(f"`judge`, 10 {name} functions x 50 and 500 cases, cold", time_functions, 50, file, comment)
    report_scaling(
        "`judge`, a painted corridor of 1 and 10 million cells", time_painted_output, 10**6, "corridor", "any"
    )
    report_scaling("The same for a perfect maze, under `paths: valid`", time_painted_output, 10**6, "perfect", "valid")
    report_scaling("`judge`, an answer after 1 and 10 MB of other text", time_extra_text, 10**6)
    report_scaling("`judge --lms canvas --roster`, 300 and 3,000 students x 20 answers", time_gradebook, 300)
    report_scaling("`merge --adjust` of those reports", time_adjustments, 300)
    report_scaling(
        "`handout`, 1,000 and 10,000 visible cases", time_command, 1000, "handout", "{cases}", "{cases}-handout"
    )
    report_scaling(
        "`export --format icpc`, as many", time_command, 1000, "export", "{cases}", "{cases}package", "--format", "icpc"
    )
    program = ACCEPTED_SUBMISSIONS / "bfs.py"
    report_scaling("`show`, one of as many", time_command, 1000, "show", program, "000007", "--cases", "{cases}")


def report_scaling(job, time_workload, size, *arguments):
    print_row(job, " and ".join(format_duration(time_workload(factor * size, *arguments)) for factor in (1, 10)))


def ensure_cases(count):
    if not os.path.exists(directory := f"cases{count}"):
        write_cases(directory, count, seed=count)
    return directory


def create_suite(directory, settings, case_count):
    shutil.rmtree(directory, ignore_errors=True)
    shutil.copytree(ensure_cases(case_count), directory)
    Path(directory, "suite.yaml").write_text(settings)
    return directory


def time_functions(case_count, file, comment):
    write_class(f"{file}-class", BENCHMARK_DIRECTORY / "functions" / file, 10, comment)
    return run_timed(
        GRADER, "judge", f"{file}-class", "--cases", create_suite("function", FUNCTION_SUITE, case_count), "--no-cache"
    )[0]


def time_painted_output(cell_count, family, paths):
    side = round(cell_count**0.5) | 1
    directory = Path(f"{family}{cell_count}")
    directory.mkdir()
    (directory / "suite.yaml").write_text(PAINTED_SUITE % paths)
    (directory / "maze.txt").write_text(str(generate_solvable_maze(family, side, side, Random(cell_count))))
    (directory / "large.yaml").write_text("maze_file: maze.txt")
    run_timed(GRADER, "export", directory, f"{directory}-answers/ana")
    return time_process(2, GRADER, "judge", f"{directory}-answers", "--cases", directory)


def time_extra_text(size):
    run_timed(GRADER, "export", create_suite("text", EXTRA_TEXT_SUITE, 1), f"text{size}/ana")
    answer, line = Path(f"text{size}/ana/000000.out"), "visiting (12, 34) at depth 56\n"
    answer.write_text(line * (size // len(line)) + answer.read_text())
    return time_process(2, GRADER, "judge", f"text{size}", "--cases", "text")


def time_gradebook(student_count):
    run_timed(GRADER, "export", ensure_cases(20), "twenty", "--force")
    download = Path(f"download{student_count}")
    download.mkdir()
    for student in range(1, student_count + 1):
        for number, answer in enumerate(sorted(Path("twenty").glob("*.out"))):
            text = answer.read_text() if (student + number) % 5 else "-1"
            (download / f"s{student}_{student}_{number + 1}_{answer.name}").write_text(text)
    rows = (f"Student {number},{number},s{number},A,\n" for number in range(1, student_count + 1))
    Path(f"roster{student_count}.csv").write_text(ROSTER_HEADER + "".join(rows))
    options = "--lms", "canvas", "--roster", f"roster{student_count}.csv", "--report", f"graded{student_count}"
    return run_timed(GRADER, "judge", download, "--cases", ensure_cases(20), *options, expected_statuses=(1,))[0]


def time_adjustments(student_count):
    rows = (f"{number},2,appeal\n" for number in range(1, student_count + 1, 10))
    Path("appeals.csv").write_text("contestant,points,reason\n" + "".join(rows))
    return run_timed(GRADER, "merge", f"graded{student_count}", "--adjust", "appeals.csv", expected_statuses=(1,))[0]


def time_command(count, *arguments):
    return run_timed(GRADER, *(str(argument).format(cases=ensure_cases(count)) for argument in arguments))[0]
