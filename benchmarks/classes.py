"""A class of Java, Python or JavaScript submissions with a cold cache: `grader judge` against `oj test` plus builds."""

import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import check_call

from msgspec import Struct
from timing import (
    ACCEPTED_SUBMISSIONS,
    BIN_DIRECTORY,
    GRADER,
    JOBS,
    bypass_python_shim,
    format_duration,
    print_row,
    run_timed,
    time_call,
)

CORRECT_PROGRAM_COUNT, WRONG_PROGRAM_COUNT = 10, 5
# Wrong in every case, or in about half of them. N stands for the distance.
WRONG_DISTANCES = ("(N + 1)", "(N + N % 4)")


class Language(Struct):
    """An example program, with its run command and the expression to replace to inject a bug."""

    name: str
    file: str
    comment: str
    distance: str  # the source expression for the distance
    command: str  # for `oj test`, in the program's directory


LANGUAGES = (
    Language("Java", "Main.java", "//", "path.length()", "java Main"),
    Language("Python", "bfs.py", "#", "len(path)", "python3 bfs.py"),
    Language("JavaScript", "bfs.js", "//", "path.length", "node bfs.js"),
)


def run_benchmarks(cases, languages=LANGUAGES):
    bypass_python_shim()
    run_timed(GRADER, "export", cases, "class-tests")
    shutil.copytree(cases, "no-search")
    Path("no-search/suite.yaml").write_text("counterexamples: false")
    for language in languages:
        correct_directory = write_programs(
            language, f"{language.name}-correct", [language.distance] * CORRECT_PROGRAM_COUNT
        )
        wrong_distances = [
            WRONG_DISTANCES[number % 2].replace("N", language.distance) for number in range(WRONG_PROGRAM_COUNT)
        ]
        wrong_directory = write_programs(language, f"{language.name}-wrong", wrong_distances)
        peer_time = time_oj(language, correct_directory, status=0)
        job = f"`judge`, {CORRECT_PROGRAM_COUNT} right {language.name} programs x 50 cases, cold"
        print_row(job, time_grader([correct_directory], cases, status=0), "`oj test`", peer_time)
        peer_time += time_oj(language, wrong_directory, status=1)
        grader_time = time_grader([correct_directory, wrong_directory], cases, status=1)
        print_row(f"The same with {WRONG_PROGRAM_COUNT} wrong ones", grader_time, "`oj test`", peer_time)
        time_without_search = time_grader([correct_directory, wrong_directory], "no-search", status=1)
        print_row(
            "That with `counterexamples: false`",
            f"{format_duration(time_without_search)}, so the search costs {grader_time / time_without_search - 1:.0%}",
        )


def write_programs(language, directory, distances):
    """Write one program for each expression in `distances`, with a unique comment to defeat caches."""
    source = (ACCEPTED_SUBMISSIONS / language.file).read_text()
    for number, distance in enumerate(distances):
        file = Path(directory, f"{directory}-{number}", language.file)
        file.parent.mkdir(parents=True)
        file.write_text(f"{source.replace(language.distance, distance)}\n{language.comment} {file}\n")
    return Path(directory)


def time_grader(directories, cases, status):
    shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "maze-grader"), ignore_errors=True)
    return run_timed(GRADER, "judge", *directories, "--cases", cases, expected_statuses=(status,))[0]


def time_oj(language, directory, status):
    programs = sorted(shutil.copytree(directory, Path(f"oj-{directory}")).iterdir())
    elapsed = 0
    if language.name == "Java":
        with ThreadPoolExecutor(int(JOBS)) as pool:
            builds = [["javac", program / language.file] for program in programs]
            elapsed += time_call(1, lambda: list(pool.map(check_call, builds)))
    command = prepare_oj_command(language.command, Path("class-tests").resolve())
    return elapsed + sum(run_timed(*command, cwd=program, expected_statuses=(status,))[0] for program in programs)


def prepare_oj_command(command, tests):
    """Return the `oj test` command line. Prefill its version cache, so that it makes no network request."""
    versions = Path(os.environ["XDG_CACHE_HOME"], "online-judge-tools", "pypi.json")
    versions.parent.mkdir(parents=True, exist_ok=True)
    latest = {"time": time.time(), "version": "0.0.0"}
    versions.write_text(json.dumps(dict.fromkeys(["online-judge-tools", "online-judge-api-client"], latest)))
    return BIN_DIRECTORY / "oj", "test", "-c", command, "-d", tests, "-j", JOBS
