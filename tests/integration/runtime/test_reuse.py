"""Runtime reuse does not change verdicts: each case gets the verdict that it gets in a new process.

The cases are open mazes with two rows. Most programs here fail on the trigger case, which has five columns. By then
their host has run several cases.
"""

import re
from contextlib import nullcontext
from textwrap import dedent
from unittest.mock import patch

import pytest
from helpers.reuse_programs import (
    ORDER_DEPENDENT_PROGRAMS,
    PROGRAMS_FAILING_TRIGGER_CASE,
    REUSABLE_PROGRAMS,
    TEMPLATES,
    WORK_ACCUMULATING_PROGRAM,
)
from helpers.workspace import EXAMPLE_CONTEST, require_commands
from msgspec.structs import replace

from grader.answers.verdict import Verdict
from grader.build.builder import build_source
from grader.build.environment import JudgeEnvironment
from grader.grading.grader import open_program_grader
from grader.grading.testcases.maze import MazeTestCase
from grader.protocols.function.model import RESULT_FILE
from grader.sandbox.sandboxed_runner import SandboxedRunner
from grader.submissions.build_settings import BuildSettings
from grader.submissions.discovery import read_submission
from grader.suites.contest import load_suite_cases
from grader.suites.discovery import discover_case_files

WIDTHS = range(2, 8)
TRIGGER_WIDTH = 5
FUNCTION_SUITE = "protocol: {function: {name: steps, arguments: [maze], returns: distance}}"
COMMAND_BY_EXTENSION = {".py": "python3", ".js": "node", ".java": "javac"}


@pytest.fixture(scope="module")
def environment():
    environment = JudgeEnvironment(sandboxed=True, use_cache=False, secret_paths=[])
    yield environment
    environment.clean_up()


def write_cases(workspace, suite=""):
    workspace.write("cases/suite.yaml", suite)
    for cols in WIDTHS:
        workspace.write(f"cases/{cols}.yaml", "maze: |\n" + f"  {'0' * cols}\n" * 2)
    return load_suite_cases(discover_case_files([str(workspace.path / "cases")]))


def write_program(workspace, name, body):
    extension = name[name.rindex(".") :]
    return workspace.write(name, dedent(TEMPLATES[extension]).replace("BODY", dedent(body)))


def grade_cases(environment, program_path, cases, *, reuse_runtime):
    """Return the outcomes, with `is_from_reused_runtime` set where no new process ran."""
    require_commands(COMMAND_BY_EXTENSION.get(program_path.suffix, "python3"))
    suite = cases[0].suite
    source = read_submission(program_path.name, str(program_path), BuildSettings.from_suites([suite])).source
    build = build_source(environment, source)
    assert not build.error
    outcomes = []
    with (
        nullcontext() if reuse_runtime else patch("grader.runtime.executable.create_fork_server", return_value=None),
        open_program_grader(
            environment, source.language, build, suite.limits, expected_run_count=1000 if reuse_runtime else 1
        ) as program,
    ):
        for case in cases:
            with patch.object(
                SandboxedRunner, "run", autospec=True, side_effect=SandboxedRunner.run
            ) as run_new_process:
                outcome = program.grade(MazeTestCase(suite.protocol, (case.problem,)))
            has_only_built = all(call.args[0].command.permissions.is_build for call in run_new_process.call_args_list)
            outcomes.append(replace(outcome, is_from_reused_runtime=has_only_built))
    return outcomes


def get_verdicts(outcomes):
    return [outcome.verdict for outcome in outcomes]


@pytest.mark.parametrize("name", REUSABLE_PROGRAMS)
def test_correct_program_is_accepted_in_reused_runtime(workspace, environment, name):
    outcomes = grade_cases(
        environment, write_program(workspace, name, REUSABLE_PROGRAMS[name]), write_cases(workspace), reuse_runtime=True
    )
    assert get_verdicts(outcomes) == [Verdict.AC] * len(WIDTHS)
    assert outcomes[-1].is_from_reused_runtime


@pytest.mark.parametrize("name", PROGRAMS_FAILING_TRIGGER_CASE)
def test_failure_in_reused_runtime_equals_failure_in_new_process(workspace, environment, name):
    program_path, cases = write_program(workspace, name, PROGRAMS_FAILING_TRIGGER_CASE[name]), write_cases(workspace)
    outcomes = grade_cases(environment, program_path, cases, reuse_runtime=True)
    failures = {cols: outcome for cols, outcome in zip(WIDTHS, outcomes, strict=True) if outcome.verdict != Verdict.AC}
    assert list(failures) == [TRIGGER_WIDTH]
    (cold_outcome,) = grade_cases(environment, program_path, [cases[WIDTHS.index(TRIGGER_WIDTH)]], reuse_runtime=False)
    failure = failures[TRIGGER_WIDTH]
    assert (failure.verdict, failure.message, failure.stderr) == (
        cold_outcome.verdict,
        cold_outcome.message,
        cold_outcome.stderr,
    )


def test_program_cannot_accumulate_work_across_cases(workspace, environment):
    cases = write_cases(workspace, "limits: {time: 1s}")
    outcomes = grade_cases(
        environment, write_program(workspace, "a.js", WORK_ACCUMULATING_PROGRAM), cases, reuse_runtime=True
    )
    assert outcomes[WIDTHS.index(TRIGGER_WIDTH)].verdict == Verdict.TLE


def test_java_program_iterating_randomized_map_is_not_hosted(workspace, environment):
    body = "for (int key : Map.of(1, 1, 2, 2).keySet()) calls += key; System.out.println(answer);"
    outcomes = grade_cases(
        environment, write_program(workspace, "a.java", body), write_cases(workspace), reuse_runtime=True
    )
    assert get_verdicts(outcomes) == [Verdict.AC] * len(WIDTHS)
    assert not any(outcome.is_from_reused_runtime for outcome in outcomes)


def test_java_class_named_like_driver_is_checked_for_shared_state(workspace, environment):
    body = "System.out.println(GraderDriver.isFirst() || !is_trigger ? answer : -1);"
    program_path = write_program(workspace, "a.java", body)
    driver = 'class GraderDriver { static boolean isFirst() { return System.setProperty("seen", "") == null; } }'
    program_path.write_text(program_path.read_text() + driver)
    outcomes = grade_cases(environment, program_path, write_cases(workspace), reuse_runtime=True)
    assert get_verdicts(outcomes) == [Verdict.AC] * len(WIDTHS)


def test_fork_server_imports_submission_module_that_shadows_library(workspace, environment):
    write_program(
        workspace, "ana/main.py", "import heapq\nprint(-1 if is_trigger and hasattr(heapq, 'OWN') else answer)"
    )
    workspace.write("ana/heapq.py", "OWN = True")
    outcomes = grade_cases(environment, workspace.path / "ana", write_cases(workspace), reuse_runtime=True)
    assert outcomes[WIDTHS.index(TRIGGER_WIDTH)].verdict == Verdict.WA


@pytest.mark.parametrize(("module", "statement"), [("unicodedata", "größe = 1"), ("linecache", "import linecache")])
def test_fork_server_never_runs_submission_module_that_interpreter_imports(workspace, environment, module, statement):
    # Python 3.15 has a frozen `linecache`, so it never imports the submitted one.
    condition = "getattr(sys, 'pid', os.getpid()) == os.getpid()"
    write_program(workspace, "ana/main.py", f"{statement}\nprint(answer if {condition} else -1)")
    workspace.write(
        f"ana/{module}.py",
        "import os, sys\nsys.pid = os.getpid()\nnormalize = _register_code = lambda *arguments: arguments[-1]",
    )
    outcomes = grade_cases(environment, workspace.path / "ana", write_cases(workspace), reuse_runtime=True)
    assert get_verdicts(outcomes) == [Verdict.AC] * len(WIDTHS)


def test_fork_server_never_runs_submission_file_that_replaced_driver(workspace, environment):
    cases = write_cases(workspace, FUNCTION_SUITE)
    workspace.write("ana/main.ts", 'import "./grader_driver.cts";\nfunction steps(maze: number[][]) { return 0; }')
    workspace.write(
        "ana/grader_driver.cts",
        f"""const fs = require("fs"), inputSize = fs.fstatSync(0).size;
        process.emit("graderWaitForInput");
        const steps = JSON.parse(fs.readFileSync(0, "utf8").split(" = ")[1])[0].length;
        fs.writeFileSync("{RESULT_FILE}", String(inputSize ? steps : -1));""",
    )
    outcomes = grade_cases(environment, workspace.path / "ana", cases, reuse_runtime=True)
    assert get_verdicts(outcomes) == [Verdict.AC] * len(WIDTHS)


@pytest.mark.parametrize(
    ("ending", "verdict", "is_forked"), [("", Verdict.AC, True), ("await new Promise(() => {});", Verdict.RE, False)]
)
def test_es_module_runs_in_fork_unless_it_has_await(workspace, environment, ending, verdict, is_forked):
    source = dedent(TEMPLATES[".js"]).replace('const fs = require("fs")', 'import fs from "fs"')
    program_path = workspace.write("a.js", source.replace("BODY", f"console.log(answer); {ending}"))
    outcomes = grade_cases(environment, program_path, write_cases(workspace), reuse_runtime=True)
    assert {(outcome.verdict, outcome.is_from_reused_runtime) for outcome in outcomes[1:]} == {(verdict, is_forked)}


def test_java_hosting_is_disabled_after_repeated_failures(workspace, environment):
    cases = write_cases(workspace)
    passing_case, crashing_case = cases[0], cases[WIDTHS.index(TRIGGER_WIDTH)]
    program_path = write_program(workspace, "a.java", "System.out.println(answer); System.exit(is_trigger ? 1 : 0);")
    outcomes = grade_cases(
        environment, program_path, [passing_case, crashing_case] * 3 + [passing_case] * 3, reuse_runtime=True
    )
    assert not any(outcome.is_from_reused_runtime for outcome in outcomes)


@pytest.mark.parametrize(
    ("name", "body"),
    [("a.py", "print(-1)"), ("a.js", "console.log(-1);"), ("a.java", "System.out.println(-1);")],
)
def test_wrong_answer_in_reused_runtime_gets_no_second_run(workspace, environment, name, body):
    outcomes = grade_cases(
        environment, write_program(workspace, name, body), write_cases(workspace), reuse_runtime=True
    )
    assert get_verdicts(outcomes) == [Verdict.WA] * len(WIDTHS)
    assert all(outcome.is_from_reused_runtime for outcome in outcomes[1:])


def test_reused_runtime_time_includes_startup_time(workspace, environment):
    program_path, cases = write_program(workspace, "a.py", "print(answer)"), write_cases(workspace)
    cold_time = min(outcome.time for outcome in grade_cases(environment, program_path, cases, reuse_runtime=False))
    assert all(
        outcome.is_from_reused_runtime and outcome.time > cold_time / 2
        for outcome in grade_cases(environment, program_path, cases, reuse_runtime=True)
    )


def test_fork_server_runs_next_case_after_time_limit(workspace, environment):
    program_path = write_program(workspace, "a.py", "while is_trigger: pass\nprint(answer)")
    outcomes = grade_cases(
        environment, program_path, write_cases(workspace, "limits: {time: 0.3s}"), reuse_runtime=True
    )
    assert get_verdicts(outcomes) == [Verdict.TLE if cols == TRIGGER_WIDTH else Verdict.AC for cols in WIDTHS]
    assert outcomes[-1].is_from_reused_runtime


@pytest.mark.parametrize("name", ORDER_DEPENDENT_PROGRAMS)
def test_order_dependent_output_is_independent_of_other_cases(workspace, environment, name):
    program_path, cases = write_program(workspace, name, ORDER_DEPENDENT_PROGRAMS[name]), write_cases(workspace)
    outputs = [outcome.output for outcome in grade_cases(environment, program_path, cases, reuse_runtime=True)]
    reversed_outputs = [
        outcome.output for outcome in grade_cases(environment, program_path, cases[::-1], reuse_runtime=True)
    ]
    assert all(outputs) and outputs == reversed_outputs[::-1]
    show_result = workspace.run("show", program_path, TRIGGER_WIDTH, status=1)
    assert show_result.stdout.partition("Its output:")[2].strip() == outputs[WIDTHS.index(TRIGGER_WIDTH)].strip()


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.py", "open('maze.in').read(); open(sys.argv[1], 'a').write(answer)"),
        ("a.js", "fs.readFileSync('maze.in'); fs.appendFileSync(process.argv[2], answer);"),
        (
            "a.java",
            'new FileReader("maze.in").close(); try (Writer out = new FileWriter(args[0], true)) { out.write(answer); }',
        ),
    ],
)
def test_reused_runtime_resets_protocol_files_for_each_case(workspace, environment, name, body):
    suite = "protocol: {extends: default, input_file: maze.in, output_file: maze.out, arguments: [maze.out]}"
    outcomes = grade_cases(
        environment, write_program(workspace, name, body), write_cases(workspace, suite), reuse_runtime=True
    )
    assert all(outcome.is_from_reused_runtime for outcome in outcomes[1:])


def test_node_readline_works_in_reused_runtime(workspace, environment):
    source = """
        const lines = require("readline").createInterface({ input: process.stdin, output: process.stdout });
        lines.on("line", (line) => {
          const cols = Number(line.split(" ")[1]);
          console.log(cols, "D" + "R".repeat(cols - 1));
          process.exit();
        });
    """
    outcomes = grade_cases(environment, workspace.write("a.js", source), write_cases(workspace), reuse_runtime=True)
    assert all(outcome.is_from_reused_runtime for outcome in outcomes[1:])


EXAMPLE_SUBMISSIONS = sorted(
    program_path
    for program_path in EXAMPLE_CONTEST.glob("submissions/*/*")
    if program_path.suffix in COMMAND_BY_EXTENSION
)


@pytest.mark.parametrize("program_path", EXAMPLE_SUBMISSIONS, ids=lambda program_path: program_path.name)
def test_example_verdicts_are_equal_with_and_without_reuse(environment, program_path):
    cases = load_suite_cases(
        discover_case_files([str(EXAMPLE_CONTEST / "cases" / group) for group in ("samples", "small")])
    )
    assert get_verdicts(grade_cases(environment, program_path, cases, reuse_runtime=True)) == get_verdicts(
        grade_cases(environment, program_path, cases, reuse_runtime=False)
    )


def test_host_runs_visible_cases_before_hidden_cases(workspace):
    require_commands("javac")
    workspace.write("cases/hidden/suite.yaml", "hidden: true")
    for group in ("hidden", "visible"):
        for cols in WIDTHS:
            workspace.write(f"cases/{group}/{cols}.yaml", "maze: |\n" + f"  {'0' * cols}\n" * 2)
    workspace.run("judge", write_program(workspace, "a.java", "System.out.println(answer);"), "-j", 1, "-v", status=0)
    runs = re.findall(r"a\.java on (\S+): AC( \(warm\))?", workspace.read("reports/grader.log"))
    assert [case_id.partition("/")[0] for case_id, _ in runs] == ["visible"] * len(WIDTHS) + ["hidden"] * len(WIDTHS)
    assert any(warm for _, warm in runs[len(WIDTHS) :])  # on a busy machine, a split task restarts the host


FUNCTION_PROGRAMS = {
    "a.py": "calls = []\ndef steps(maze):\n    calls.append(1)\n    return len(maze[0]) * len(calls)",
    "a.js": "let calls = 0;\nfunction steps(maze) { return maze[0].length * ++calls; }",
    "a.java": "class Solution { static int calls; int steps(int[][] maze) { return maze[0].length * ++calls; } }",
}


@pytest.mark.parametrize("name", FUNCTION_PROGRAMS)
def test_function_submission_runs_in_reused_runtime(workspace, environment, name):
    cases = write_cases(workspace, FUNCTION_SUITE)
    outcomes = grade_cases(environment, workspace.write(name, FUNCTION_PROGRAMS[name]), cases, reuse_runtime=True)
    assert all(outcome.is_from_reused_runtime for outcome in outcomes[1:])
