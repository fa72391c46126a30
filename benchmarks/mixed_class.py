"""The headline benchmark: 24 programs in four languages, a third of them wrong, on a generated suite, with no cache.

The peer is `oj test` with its builds, at the same job count. Both tools must reject the same programs.
"""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from subprocess import check_call

from classes import prepare_oj_command
from msgspec import Struct
from timing import (
    ACCEPTED_SUBMISSIONS,
    GRADER,
    JOBS,
    bypass_python_shim,
    print_row,
    run_timed,
    time_call,
    use_private_cache,
)

PROGRAMS_PER_LANGUAGE = 6
# As in a real class, the C++ programs differ in their headers and in the order of them.
CPP_HEADERS = (
    "iostream vector queue string algorithm",
    "algorithm iostream queue string vector",
    "iostream string vector queue algorithm utility",
    "cstdio iostream algorithm vector queue",
    "iostream queue vector algorithm map string",
    "iostream cstring queue algorithm string vector",
)


class Language(Struct):
    """An example program, its two bugs as replacements in its source, and the commands that the peer uses."""

    file: str
    comment: str
    bugs: tuple[dict[str, str], ...]
    run_command: str
    build_command: str = ""


# The first bug counts cells instead of moves, and fails almost every case. The second tries R before L and D.
LANGUAGES = (
    Language(
        "bfs.cpp",
        "//",
        (
            {"path.size()": "path.size() + 1"},
            {"{1, 0, 0, -1}, dc[] = {0, -1, 1, 0}": "{0, 0, 1, -1}, dc[] = {1, -1, 0, 0}", "DLRU": "RLDU"},
        ),
        "./a.out",
        "g++ -O2 -std=gnu++20 bfs.cpp",
    ),
    Language(
        "Main.java",
        "//",
        (
            {"path.length()": "(path.length() + 1)"},
            {"{1, 0, 0, -1}, DC = {0, -1, 1, 0}": "{0, 0, 1, -1}, DC = {1, -1, 0, 0}", "DLRU": "RLDU"},
        ),
        "java Main",
        "javac Main.java",
    ),
    Language("bfs.py", "#", ({"len(path)": "len(path) + 1"}, {"in MOVES": "in MOVES[::-1]"}), "python3 bfs.py"),
    Language(
        "bfs.js",
        "//",
        ({"path.length": "path.length + 1"}, {"Object.entries(moves)": "Object.entries(moves).reverse()"}),
        "node bfs.js",
    ),
)
# Under `lanqiao`, the input has no endpoints: the path joins the top left and bottom right corners.
CORNER_ENDPOINTS = {
    "bfs.cpp": {" >> start_r >> start_c >> r >> c;": "; start_r = start_c = 0, r = rows - 1, c = cols - 1;"},
    "Main.java": {
        "in.nextInt(), startCol = in.nextInt()": "0, startCol = 0",
        "row = in.nextInt(), col = in.nextInt()": "row = rows - 1, col = cols - 1",
    },
    "bfs.py": {"i, j = map(int, input().split())": "i, j = 0, 0, rows - 1, cols - 1"},
    "bfs.js": {
        ", startRow, startCol, goalRow, goalCol] = tokens.slice(0, 6).map(Number);": (
            "] = tokens.slice(0, 2).map(Number), startRow = 0, startCol = 0, goalRow = rows - 1, goalCol = cols - 1;"
        ),
        "slice(6, 6 + rows)": "slice(2, 2 + rows)",
    },
}


def run_benchmarks():
    bypass_python_shim()
    for protocol, job in (
        ("default", "`judge`, 24 programs in four languages, 8 of them wrong, cold"),
        ("lanqiao", "The same under the `lanqiao` protocol"),
    ):
        os.mkdir(protocol)
        with chdir(protocol):
            use_private_cache()
            write_workload(protocol)
            print_row(job, time_call(3, judge_with_grader), "`oj test`", time_call(2, judge_with_oj))


def write_workload(protocol):
    """Write the suite to `cases`, its test files to `tests`, and one directory for each program to `class`."""
    run_timed(GRADER, "generate", "cases", "--protocol", protocol, "--max-size", 200, "--seed", 1)
    run_timed(GRADER, "export", "cases", "exported")
    Path("tests").mkdir()  # `oj test` does not search subdirectories
    for file in [*Path("exported").rglob("*.in"), *Path("exported").rglob("*.out")]:
        shutil.copy(file, Path("tests", "-".join(file.parts[1:])))
    for language in LANGUAGES:
        for number in range(PROGRAMS_PER_LANGUAGE):
            includes = "\n".join(f"#include <{name}>" for name in CPP_HEADERS[number].split())
            source = (ACCEPTED_SUBMISSIONS / language.file).read_text().replace("#include <bits/stdc++.h>", includes)
            is_wrong = number < len(language.bugs)
            replacements = language.bugs[number] if is_wrong else {}
            if protocol == "lanqiao":
                replacements = replacements | CORNER_ENDPOINTS[language.file]
            for old, new in replacements.items():
                assert old in source, f"{language.file} does not contain {old!r}"
                source = source.replace(old, new)
            name = f"{Path(language.file).suffix[1:]}-{number}-{'wrong' if is_wrong else 'correct'}"
            Path("class", name).mkdir(parents=True)
            Path("class", name, language.file).write_text(f"{source}\n{language.comment} {name}\n")


def judge_with_grader():
    shutil.rmtree("cache/maze-grader", ignore_errors=True)
    run_timed(GRADER, "judge", "class", "--cases", "cases", expected_statuses=(1,))
    verdicts = {
        score["submission"]: score["verdict"] for score in json.loads(Path("reports/report.json").read_text())["scores"]
    }
    assert verdicts == {name: "WA" if name.endswith("wrong") else "AC" for name in os.listdir("class")}, verdicts


def judge_with_oj():
    shutil.rmtree("oj", ignore_errors=True)
    shutil.copytree("class", "oj")
    programs = [(file.parent, language) for language in LANGUAGES for file in Path("oj").glob(f"*/{language.file}")]
    with ThreadPoolExecutor(int(JOBS)) as pool:
        builds = [
            pool.submit(check_call, language.build_command.split(), cwd=directory)
            for directory, language in programs
            if language.build_command
        ]
    for build in builds:
        build.result()
    for directory, language in programs:
        command = prepare_oj_command(language.run_command, Path("tests").resolve())
        run_timed(*command, cwd=directory, expected_statuses=(int(directory.name.endswith("wrong")),))
