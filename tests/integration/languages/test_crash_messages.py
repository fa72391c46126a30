"""Tests that a crash message gives the exit status and quotes the line that names the error."""

import time

import pytest
from helpers.judged_programs import JudgedPrograms
from helpers.workspace import Workspace

from grader.languages.crash_messages import extract_error_line

# Maps each file name to its source and the expected end of the message.
CRASHES = {
    "null.c": ("int main(void) { return *(volatile int *)0; }", "SIGSEGV (Segmentation fault)"),
    "abort.c": ("#include <stdlib.h>\nint main(void) { abort(); }", "SIGABRT (Aborted)"),
    "kills-itself.c": ("#include <signal.h>\nint main(void) { raise(SIGKILL); }", "SIGKILL (Killed)"),
    "throws.cpp": (
        '#include <stdexcept>\nint main() { throw std::logic_error("no way"); }',
        "'std::logic_error' what(): no way",
    ),
    "code.py": ("print('3 DRR'); raise SystemExit(3)", "exited with code 3"),
    "chained.py": (
        "try: {}[0]\nexcept KeyError: raise ValueError('no way\\nout of here')",
        "code 1: ValueError: no way",
    ),
    "long.py": ("raise ValueError('corridor ' * 200)", " corridor corridor ..."),
    "own-class.py": ("class Stuck(Exception): pass\nraise Stuck('no way')", "code 1: Stuck: no way"),
    "missing-file.js": ("require('fs').readFileSync('in.txt');", "no such file or directory, open 'in.txt'"),
    "missing-module.js": ("require('heap');", "code 1: Error: Cannot find module 'heap'"),
    "undefined.js": ("[][0][1];", "code 1: TypeError: Cannot read properties of undefined (reading '1')"),
    "throws-text.js": ("throw 'no way';", "code 1: no way"),
    "throws.java": (
        'class A { public static void main(String[] a) { throw new IllegalStateException("boom"); } }',
        "code 1: java.lang.IllegalStateException: boom",
    ),
    "initialiser.java": (
        "class A { static int[] row = new int[-1]; public static void main(String[] a) {} }",
        "code 1: java.lang.NegativeArraySizeException: -1",
    ),
    "panics.rs": ('fn main() { panic!("no way"); }', "no way"),
    "panics.go": (
        "package main\nfunc main() { var row []int; row[2] = 1 }",
        "panic: runtime error: index out of range [2] with length 0",
    ),
    "throws.cs": (
        'class A { static void Main() { throw new System.InvalidOperationException("no way"); } }',
        "code 1: System.InvalidOperationException: no way",
    ),
    "raises.rb": ("def go = raise('no way')\ngo", "no way (RuntimeError)"),
    "divides.pas": (
        "{$R+}\nvar row: array[1..2] of byte; i: byte;\nbegin i := 3; row[i] := 1 end.",
        "Runtime error 201",
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    programs = {name: source for name, (source, _) in CRASHES.items()}
    return JudgedPrograms(Workspace(tmp_path_factory.mktemp("crashes")), programs)


@pytest.mark.parametrize("name", CRASHES)
def test_crash_message_ends_with_runtime_error(results, name):
    assert results[name]["verdict"] == "RE", results[name]["message"]
    crash = results[name]["message"].partition("; it tried")[0]
    assert crash.endswith(CRASHES[name][1]), crash


def test_extract_error_line_skips_closing_brace_in_unknown_format():
    assert extract_error_line("fault {\n  lost in the maze\n}\n") == "lost in the maze"


@pytest.mark.parametrize(
    "line", ["^", "a.", "Traceback (most recent call last):", "thread a panicked", " ", "a.rb:1: ("]
)
def test_extract_error_line_is_fast_on_large_stderr(line):
    start_time = time.process_time()
    for stderr in (f"{line}\n" * 500_000, (line * 1000 + "\n") * 500):
        extract_error_line(stderr)
    assert time.process_time() - start_time < 5
