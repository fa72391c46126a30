"""Tests of a suite's provided files, custom build commands and custom languages."""

import subprocess

import pytest
from helpers.uploads import C_PROGRAM, JAVA_PROGRAM, PYTHON_PROGRAM, judge_submissions, make_zip, write_files
from helpers.workspace import ACCEPTED_SUBMISSIONS, OPEN_CASE, Workspace, require_commands

MAIN_SOURCE = '#include <stdio.h>\n#include "maze.h"\nint main(void) { printf("%d DRR", solve()); }'
MAKEFILE = """\
maze: main.o lib/libmy.a
\t$(CC) -o built $^ && mv built $@ && chmod +x $@ && touch $@
lib/libmy.a:
\t$(MAKE) -C lib
"""
PROJECT = {
    "Makefile": MAKEFILE,
    "main.c": MAIN_SOURCE,
    "maze.h": "int solve(void);",
    "unused.c": "this is not compiled",
    "lib/Makefile": "libmy.a: $(patsubst %.c,%.o,$(shell find . -name '*.c'))\n\tar rc $@ $^ && ranlib $@\n",
    "lib/solve.c": "int solve(void) { return 3; }",
}


def get_verdicts(results):
    return {name: result["verdict"] for name, result in results.items()}


def test_provided_files_are_added_and_replace_submitted_copies(workspace):
    write_files(workspace, "cases/starter", {"main.c": MAIN_SOURCE, "maze.h": "int solve(void);"})
    solve = '#include "maze.h"\nint solve(void) { return 3; }'
    submissions = {
        "alone.c": solve,
        "wrapped.zip": make_zip({"hw/solve.c": solve, "hw/maze.h": "#error submitted copy"}),
        "moved": {"src/solve.c": solve, "include/maze.h": "#error submitted copy"},
        "forged": {"solve.c": solve.replace("3", "4"), "main.c": C_PROGRAM},
        "essay.pdf": "%PDF",
    }
    assert get_verdicts(judge_submissions(workspace, submissions, "provided: starter")) == {
        "alone.c": "AC",
        "wrapped.zip": "AC",
        "moved": "AC",
        "forged": "WA",
        "essay.pdf": "CE",
    }


def test_judge_accepts_lone_header_when_provided_file_includes_it(workspace):
    workspace.write("cases/starter/main.c", MAIN_SOURCE)
    assert get_verdicts(
        judge_submissions(workspace, {"maze.h": "int solve(void) { return 3; }"}, "provided: starter")
    ) == {"maze.h": "AC"}


def test_entry_selection_prefers_provided_driver_but_not_provided_library(workspace):
    starter = {"runner.py": "import maze\nprint(maze.solve())", "util.py": "if __name__ == '__main__': print(0)"}
    write_files(workspace, "cases/starter", starter)
    submissions = {"maze.py": "def solve(): return '3 DRR'", "standalone.py": PYTHON_PROGRAM}
    assert get_verdicts(judge_submissions(workspace, submissions, "provided: starter")) == {
        "maze.py": "AC",
        "standalone.py": "AC",
    }


@pytest.mark.needs("javac")
def test_provided_jar_is_on_class_path(workspace):
    workspace.write("Course.java", 'public class Course { public static String answer() { return "3 DRR"; } }')
    subprocess.run(["javac", "Course.java"], cwd=workspace.path, check=True)
    workspace.write(
        "cases/starter/lib/course.jar", make_zip({"Course.class": (workspace.path / "Course.class").read_bytes()})
    )
    program = (JAVA_PROGRAM % "Main").replace('"3 DRR"', "Course.answer()")
    assert get_verdicts(judge_submissions(workspace, {"Main.java": program}, "provided: starter")) == {
        "Main.java": "AC"
    }


def test_judge_regrades_when_provided_file_changes(workspace):
    for answer, verdict in (("3 DRR", "AC"), ("3 RRD", "WA")):
        workspace.write("cases/starter/answer.txt", answer)
        assert get_verdicts(
            judge_submissions(workspace, {"a.py": "print(open('answer.txt').read())"}, "provided: starter")
        ) == {"a.py": verdict}


def test_judge_rejects_provided_files_that_differ_between_cases(workspace):
    write_files(
        workspace, "cases", {"a.yaml": OPEN_CASE, "b": {"b.yaml": OPEN_CASE, "suite.yaml": "provided: s", "s/a.h": ""}}
    )
    assert (
        "set `provided` in the outermost"
        in workspace.run("judge", workspace.write("a.py", PYTHON_PROGRAM), status=2).stderr
    )


@pytest.fixture(scope="module")
def makefile_results(tmp_path_factory):
    submissions = {
        "plain": PROJECT,
        "wrapped.zip": make_zip({"report.pdf": "", **{f"maze/{name}": text for name, text in PROJECT.items()}}),
        "stale": PROJECT | {"maze": b"\x7fELF for another machine", "main.o": "old"},
        "broken": PROJECT | {"main.c": "int main() { nope; }"},
        "no-makefile": {"main.c": C_PROGRAM},
        "other-name": {"Makefile": "maze:\n\tcc main.c -o other", "main.c": C_PROGRAM},
    }
    suite = "languages: {c: {build: [make, maze], run: [./maze]}}"
    return judge_submissions(Workspace(tmp_path_factory.mktemp("make")), submissions, suite)


@pytest.mark.parametrize("name", ["plain", "wrapped.zip", "stale"])
def test_make_build_accepts_project_with_makefile(makefile_results, name):
    assert makefile_results[name]["verdict"] == "AC", makefile_results[name]["message"]


@pytest.mark.parametrize(
    ("name", "expected_text"),
    [("broken", "nope"), ("no-makefile", "No rule to make"), ("other-name", "did not create ./maze")],
)
def test_make_build_failure_is_compile_error(makefile_results, name, expected_text):
    assert (makefile_results[name]["verdict"], expected_text in makefile_results[name]["message"]) == ("CE", True)


def test_judge_keeps_wrapper_directory_when_command_names_it(workspace):
    suite = "languages: {c: {build: [make, -C, solver, solver], run: [./solver/solver]}}"
    assert get_verdicts(judge_submissions(workspace, {"ana": {"solver/solver.c": C_PROGRAM}}, suite)) == {"ana": "AC"}


def test_flags_setting_replaces_default_flags(workspace):
    program = "#include <stdio.h>\nint main() { puts(ANSWER); }"
    assert get_verdicts(
        judge_submissions(workspace, {"a.c": program}, 'languages: {c: {flags: [-DANSWER="3 DRR"]}}')
    ) == {"a.c": "AC"}


def test_build_skips_fallback_standards_when_suite_sets_standard(workspace):
    program = '#include <stdio.h>\nint main() { int restrict = 3; printf("%d DRR", restrict); return 0; }'
    suite = "languages: {c: {flags: [-O2, -std=gnu17, -DONLINE_JUDGE]}}"
    assert get_verdicts(judge_submissions(workspace, {"a.c": program}, suite)) == {"a.c": "CE"}


def test_env_setting_is_passed_to_program(workspace):
    program = "import os\nprint(os.environ['ANSWER'])"
    assert get_verdicts(
        judge_submissions(workspace, {"a.py": program}, "languages: {python: {env: {ANSWER: 3 DRR}}}")
    ) == {"a.py": "AC"}


@pytest.mark.needs("pypy3")
def test_tool_setting_runs_python_with_pypy(workspace):
    program = "import __pypy__, collections\n" + PYTHON_PROGRAM
    assert get_verdicts(judge_submissions(workspace, {"a.py": program}, "languages: {python: {tool: pypy3}}")) == {
        "a.py": "AC"
    }


@pytest.mark.needs("perl")
def test_judge_runs_programs_in_custom_language(workspace):
    submissions = {"correct.pl": 'use strict; use List::Util "max"; print max(1, 3), " DRR";', "wrong.pl": "die"}
    results = judge_submissions(workspace, submissions, 'languages: {perl: {extensions: [.pl], run: [perl, "{main}"]}}')
    assert get_verdicts(results) == {"correct.pl": "AC", "wrong.pl": "RE"}


@pytest.mark.parametrize(
    ("build", "name", "program"),
    [
        ("go, build, -o, program", "a.go", 'package main\nimport "fmt"\nfunc main() { fmt.Println("3 DRR") }'),
        ("fpc, -oprogram", "a.pas", "begin write('3 DRR') end."),
    ],
)
def test_custom_language_builds_with_minimal_compiler_command(workspace, build, name, program):
    require_commands(build.partition(",")[0])
    suite = f"languages: {{custom: {{extensions: [.go, .pas], build: [{build}, '{{main}}']}}}}"
    assert get_verdicts(judge_submissions(workspace, {name: program}, suite)) == {name: "AC"}


def test_judge_gives_no_score_when_tool_is_missing(workspace):
    judge_submissions(
        workspace, {"a.custom": ""}, 'languages: {custom: {extensions: [.custom], run: [no-such-tool, "{main}"]}}'
    )
    assert "`no-such-tool` is not on PATH" in workspace.run("judge", "all", status=2).stdout
    score = workspace.read_scores()["a.custom"]
    assert (score["verdict"], score["score"], score["rank"]) == ("ERROR", None, None)


@pytest.mark.parametrize(
    "commands", ['build: [cp, "{suite}/../tools/runtime", program]', 'run: [cat, "{suite}/../tools/runtime", "{main}"]']
)
def test_judge_reports_error_when_sandbox_blocks_custom_language(workspace, commands):
    workspace.write("tools/runtime", "")
    results = judge_submissions(
        workspace, {"a.custom": "3 DRR"}, f"languages: {{custom: {{extensions: [.custom], {commands}}}}}"
    )
    assert (results["a.custom"]["verdict"], "Permission denied" in results["a.custom"]["message"]) == ("ERROR", True)


def test_judge_reports_error_when_custom_language_fails_its_sample(workspace):
    suite = "languages: {custom: {extensions: [.custom], run: ['false', '{main}'], sample: '42'}}"
    assert get_verdicts(judge_submissions(workspace, {"a.custom": "3 DRR"}, suite)) == {"a.custom": "ERROR"}


def test_judge_reports_error_when_toolchain_is_broken(workspace):
    workspace.write("cases/suite.yaml", "languages: {c: {flags: [-include, /etc/passwd]}}")
    result = workspace.judge_program("a.c", (ACCEPTED_SUBMISSIONS / "bfs.c").read_bytes())
    assert (result["verdict"], "a correct c program" in result["message"]) == ("ERROR", True)
