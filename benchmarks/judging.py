"""`grader judge`, sandbox on, against online-judge-tools and BAPCtools, which have none."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import classes
from playwright.sync_api import sync_playwright
from timing import (
    ACCEPTED_SUBMISSIONS,
    BIN_DIRECTORY,
    EXAMPLE_CONTEST,
    GRADER,
    JOBS,
    format_duration,
    print_row,
    run_timed,
    time_call,
    time_process,
    use_private_cache,
)
from workloads import generate_solvable_maze, write_cases, write_class, write_queries


def run_benchmarks():
    use_private_cache()
    compare_with_oj()
    compare_with_bapctools()
    classes.run_benchmarks("fifty")

    write_class("hundred", ACCEPTED_SUBMISSIONS / "bfs.c", 100)
    print_row("`judge`, 100 C programs x 50 cases, cold", run_timed(GRADER, "judge", "hundred", "--cases", "fifty")[0])
    print_row("The same again, unchanged", time_process(3, GRADER, "judge", "hundred", "--cases", "fifty"))

    write_queries("thousand.yaml", 1000, 9)
    rows = (f"c{contestant},thousand#{case},{case % 9} RRDD\n" for contestant in range(1000) for case in range(1, 1001))
    Path("answers.csv").write_text("contestant,case,answer\n" + "".join(rows))
    elapsed, memory = run_timed(
        GRADER, "judge", "--answers", "answers.csv", "--cases", "thousand.yaml", expected_statuses=(1,)
    )
    print_row("`judge --answers`, a million results, nearly all wrong", f"{format_duration(elapsed)}, {memory:.0f} MB")

    Path("route").mkdir()
    Path("route/suite.yaml").write_text('protocol: {extends: default, output: "{route}"}')
    Path("route/maze.txt").write_text(str(generate_solvable_maze("corridor", 1001, 1001, Random(0))))
    Path("route/long.yaml").write_text("maze_file: maze.txt")
    run_timed(GRADER, "export", "route", "route-answers/ana")
    print_row(
        "`judge`, one route of 500,000 cells", time_process(3, GRADER, "judge", "route-answers", "--cases", "route")
    )

    measure_verdict_stability()
    measure_large_report_page()

    wrong_submissions = [
        *(EXAMPLE_CONTEST / "submissions").glob("wrong_answer/*"),
        *(EXAMPLE_CONTEST / "submissions").glob("run_time_error/*"),
    ]
    print_row(
        "`stress`, slowest wrong example",
        max(run_timed(GRADER, "stress", path, expected_statuses=(1,))[0] for path in wrong_submissions),
    )


def measure_verdict_stability():
    verdict_sets = set()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy_process:
        try:
            for _ in range(10):
                run_timed(
                    GRADER, "judge", EXAMPLE_CONTEST / "submissions", "--cases", EXAMPLE_CONTEST / "cases", "--no-cache"
                )
                results = json.loads(Path("reports/report.json").read_text())["results"]
                verdict_sets.add(tuple(result["verdict"] for result in results))
        finally:
            busy_process.kill()
    print_row("Ten runs of the example contest beside a busy loop", f"{len(verdict_sets)} set of verdicts")


def measure_large_report_page():
    write_cases("hundred-cases", 100, seed=2)
    rows = ["contestant,case,answer\n"]
    for case, file in enumerate(sorted(Path("hundred-cases").iterdir())):
        distance, path = file.read_text().split()[-3::2]
        for contestant in range(300):
            actual_path = path if (contestant + case) % 2 else f"{path[: contestant % 70]}U{path[contestant % 70 :]}"
            rows.append(f"c{contestant},{file.stem},{distance} {actual_path}\n")
    Path("half.csv").write_text("".join(rows))
    run_timed(GRADER, "judge", "--answers", "half.csv", "--cases", "hundred-cases", expected_statuses=(1,))
    index = Path("reports/index.html").resolve()
    with sync_playwright() as playwright:
        options = {"executable_path": shutil.which("chromium"), "args": ["--disable-background-networking"]}
        page = playwright.chromium.launch(**options).new_page()
        elapsed = time_call(1, lambda: (page.goto(index.as_uri()), page.wait_for_selector("figure > svg")))
    print_row(
        "Opening `index.html`, 300 x 100, half failing",
        f"{format_duration(elapsed)}, {index.stat().st_size / 1e6:.1f} MB",
    )


def compare_with_oj():
    write_cases("thousand", 1000)
    run_timed(GRADER, "export", "thousand", "test")
    run_timed("g++", "-O2", ACCEPTED_SUBMISSIONS / "bfs.cpp", "-o", "a.out")
    peer_time = time_process(3, *classes.prepare_oj_command("./a.out", "test"))
    times = []
    for _ in range(6):  # the first one builds; after that, only the stored results are dropped
        times.append(run_timed(GRADER, "judge", ACCEPTED_SUBMISSIONS / "bfs.cpp", "--cases", "thousand")[0])
        Path("cache/maze-grader/outcomes.sqlite").unlink()
    print_row("`judge`, one built C++ program x 1,000 cases", min(times[1:]), "`oj test`", peer_time)


def compare_with_bapctools():
    write_cases("fifty", 50, seed=1)
    write_class("problem/submissions/accepted", ACCEPTED_SUBMISSIONS / "bfs.cpp", 20)
    run_timed(GRADER, "export", "fifty", "problem/data/secret", "--ans")
    Path("problem/data/secret/.suite.yaml").unlink()
    Path("problem/problem.yaml").write_text(
        "problem_format_version: 2025-09\nname: Maze\nuuid: 6f1c1f0e-5a3b-4c56-9d10-2b7a1e0c9f44\n"
        "limits:\n  time_limit: 2.0\n"
    )
    shutil.rmtree("cache")
    grader_time = run_timed(GRADER, "judge", "problem/submissions", "--cases", "fifty")[0]
    Path("bt-tmp").mkdir()
    # If it detects CI, bt writes colour codes even to a file.
    environment = os.environ | {"TMPDIR": os.path.abspath("bt-tmp"), "CI": "", "GITLAB_CI": ""}
    peer_time = run_timed(
        BIN_DIRECTORY / "bt",
        "run",
        "--no-generate",
        "-j",
        JOBS,
        cwd="problem",
        env=environment,
        expected_statuses=(0, 1),
    )[0]
    assert Path("output.log").read_text().count(" AC ") >= 20  # it exits 1 because of the missing problem statement
    print_row("`judge`, 20 C++ sources x 50 cases, cold", grader_time, "`bt run`", peer_time)
