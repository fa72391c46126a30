"""Problem packages: layout, bundled validators, and compatibility with other judges' tools."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
import yaml
from helpers.fuzzing import generate_mutations
from helpers.suites import load_case_directory
from helpers.workspace import OPEN_CASE, require_commands

from grader.exchange.packages.bundling import bundle_validators
from grader.exchange.packages.transpiler import TARGET_PYTHON_VERSION, transpile_source
from grader.exchange.packages.validators import find_input_error, find_output_error
from grader.protocols.input_parser import parse_problems
from grader.protocols.writer import format_expected_output, format_input
from grader.suites.contest import get_batch_problems, group_into_batches
from grader.suites.discovery import resolve_suite

CASES = {
    "samples/open.yaml": OPEN_CASE,
    "ties/block.yaml": "maze: |\n  0000\n  0110\n  0000\n",
    "ties/long way#round.yaml": "maze: |\n  01000\n  01010\n  00010\n",
    "large/field.yaml": "maze: |\n" + ("  " + "0" * 40 + "\n") * 40,
}
BFS_TEMPLATE = """
    import sys
    from collections import deque
    rows, cols, *grid = sys.stdin.read().split()
    cells = {(r, c): symbol for r, row in enumerate(grid) for c, symbol in enumerate(row) if symbol not in "1#"}
    cell_by_symbol = {symbol: cell for cell, symbol in cells.items()}
    start, goal = cell_by_symbol.get("A", (0, 0)), cell_by_symbol.get("B", (int(rows) - 1, int(cols) - 1))
    steps = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}
    paths, queue = {start: ""}, deque([start])
    while queue:
        r, c = queue.popleft()
        for move in "ORDER":
            cell = r + steps[move][0], c + steps[move][1]
            if cell in cells and cell not in paths:
                paths[cell] = paths[r, c] + move
                queue.append(cell)
    if "A" in cell_by_symbol:
        print("YES")
    print(len(paths[goal]) + EXTRA)
    print(paths[goal])
"""


def make_bfs_source(order="DLRU", extra=0):
    return BFS_TEMPLATE.replace("ORDER", order).replace("EXTRA", str(extra))


def write_contest(workspace, preset):
    """Write a suite and jury submissions, and return their names. `other_order.py` is correct only for `cses`."""
    workspace.write("cases/suite.yaml", f"protocol: {preset}\nlimits: {{time: 1s, memory: 1GB}}")
    for group in ("ties", "large"):
        workspace.write(f"cases/{group}/suite.yaml", "points: 50\nhidden: true")
    for name, text in CASES.items():
        workspace.write(f"cases/{name}", text)
    jury = {
        "accepted/search.py": make_bfs_source(),
        f"{'accepted' if preset == 'cses' else 'wrong_answer'}/other_order.py": make_bfs_source("URLD"),
        "wrong_answer/counts_cells.py": make_bfs_source(extra=1),
        "run_time_error/crash.py": "raise SystemExit(3)",
        "time_limit_exceeded/spin.py": "while True: pass",
        "brute_force/out_of_memory.py": "raise MemoryError",
        "rejected/silent.py": "pass",
    }
    for name, source in jury.items():
        workspace.write(f"jury/{name}", source)
    return list(jury)


def run_export(workspace, format_name, *options, status=0):
    return workspace.run("export", "cases", "maze", "--format", format_name, *options, status=status)


def list_files(directory):
    return sorted(str(path.relative_to(directory)) for path in directory.rglob("*") if path.is_file())


def run_tool(workspace, name, *arguments, directory="."):
    command = shutil.which(name) or shutil.which(name, path=os.path.dirname(sys.executable))
    process_result = subprocess.run(
        [command, *arguments],
        cwd=workspace.path / directory,
        env=workspace.env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert process_result.returncode == 0, process_result.stdout
    return process_result.stdout


@pytest.mark.needs("verifyproblem", "pypy3")
@pytest.mark.parametrize("preset", ["lanqiao", "cses"])
def test_problemtools_verifies_the_legacy_package(workspace, preset):
    write_contest(workspace, preset)
    run_export(workspace, "icpc-legacy", "--submissions", "jury")
    tool_output = run_tool(
        workspace, "verifyproblem", "maze", "-p", "config", "data", "validators", "submissions", "-t", "2"
    )
    assert tool_output.count(" OK: ") == 5
    assert "0 errors, 1 warning" in tool_output and "License is 'unknown'" in tool_output


@pytest.mark.needs("bt", "pypy3")
@pytest.mark.parametrize("preset", ["lanqiao", "cses"])
def test_bapctools_gives_each_jury_submission_its_verdict(workspace, preset):
    jury = write_contest(workspace, preset)
    run_export(workspace, "icpc", "--submissions", "jury")
    tool_output = run_tool(
        workspace, "bt", "run", "--no-generate", "--no-bar", "--time-limit", "2", "--jobs", "1", directory="maze"
    )
    verdicts = {"accepted": "AC", "wrong_answer": "WA", "rejected": "WA", "time_limit_exceeded": "TLE"}
    verdicts |= {"run_time_error": "RTE", "brute_force": "RTE"}
    actual_verdicts = dict(re.findall(r"^(\S+\.py): +([A-Z]+) ", tool_output, re.MULTILINE))
    assert actual_verdicts == {name: verdicts[name.partition("/")[0]] for name in jury}


@pytest.mark.needs("plastex")
def test_latex_statement_escapes_protocol_text(workspace):
    text = r"\input[x] 50% $a_b^c & #1 -- ~"
    workspace.write("cases/suite.yaml", f"protocol: {{extends: cses, unreachable: '{text}'}}")
    workspace.write("cases/a.yaml", OPEN_CASE)
    run_export(workspace, "icpc-legacy")
    preamble = r"\documentclass{article}\newcommand{\problemname}[1]{#1}\begin{document}"
    workspace.write("page.tex", preamble + workspace.read("maze/problem_statement/problem.en.tex") + r"\end{document}")
    run_tool(workspace, "plastex", "--renderer", "Text", "--split-level", "-10", "page.tex")
    assert text.split() == re.search(r"\\input.*~", workspace.read("page/index.txt"), re.DOTALL)[0].split()


def test_export_writes_samples_secret_groups_limits_and_submissions(workspace):
    write_contest(workspace, "lanqiao")
    workspace.write("jury/partially_accepted/two files/solve.py", "import helper")
    workspace.write("jury/partially_accepted/two files/helper.py", "")
    assert "pass-fail" in run_export(workspace, "icpc", "--submissions", "jury").stdout
    package = workspace.path / "maze"
    assert [name for name in list_files(package / "data") if name.endswith(".in")] == [
        "sample/1-open.in",
        "secret/large/1-field.in",
        "secret/ties/1-block.in",
        "secret/ties/2-long_way_round.in",
    ]
    assert (workspace.read("maze/data/sample/1-open.in"), workspace.read("maze/data/sample/1-open.ans")) == (
        "2 3\n000\n000\n",
        "3\nDRR\n",
    )
    assert yaml.safe_load(workspace.read("maze/problem.yaml"))["limits"] == {
        "time_limit": 1,
        "memory": 1024,
        "output": 64,
    }
    assert list_files(package / "submissions/rejected/two_files") == ["helper.py", "main.py", "solve.py"]
    assert not (package / "submissions/submissions.yaml").exists()
    assert r"\section*{Input}" in workspace.read("maze/statement/problem.en.tex")


def test_legacy_export_omits_unsupported_verdict_directories(workspace):
    write_contest(workspace, "lanqiao")
    assert "rejected/silent.py is left out" in run_export(workspace, "icpc-legacy", "--submissions", "jury").stdout
    assert workspace.read("maze/domjudge-problem.ini") == "timelimit = 1\n"


def test_export_does_not_use_hidden_case_as_sample(workspace):
    workspace.write("cases/suite.yaml", "hidden: true")
    workspace.write("cases/samples/a.yaml", OPEN_CASE)
    workspace.write("cases/b.yaml", OPEN_CASE)
    run_export(workspace, "icpc")
    assert os.listdir(workspace.path / "maze/data") == ["secret"]


def test_repeated_export_removes_stale_cases_and_keeps_uuid(workspace):
    write_contest(workspace, "lanqiao")
    run_export(workspace, "icpc")
    metadata = workspace.read("maze/problem.yaml")
    (workspace.path / "cases/ties/block.yaml").unlink()
    run_export(workspace, "icpc", "--force")
    assert list_files(workspace.path / "maze/data/secret/ties") == ["1-long_way_round.ans", "1-long_way_round.in"]
    assert workspace.read("maze/problem.yaml") == metadata


def test_export_includes_input_file_arguments_and_provided_files(workspace):
    workspace.write(
        "cases/suite.yaml", "provided: ../starter\nprotocol: {extends: lanqiao, input_file: m.txt, arguments: [m.txt]}"
    )
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("starter/queue.h", "// a queue")
    run_export(workspace, "icpc")
    assert workspace.read("maze/data/secret/1-a.files/m.txt") == workspace.read("maze/data/secret/1-a.in")
    assert yaml.safe_load(workspace.read("maze/data/secret/test_group.yaml")) == {"args": ["m.txt"]}
    assert workspace.read("maze/include/default/queue.h") == "// a queue"


@pytest.mark.parametrize(
    ("protocol", "format_name", "reason"),
    [
        ("{extends: lanqiao, output_file: out.txt}", "icpc", "reads only stdout"),
        ("{extends: lanqiao, input_file: m.txt}", "icpc-legacy", "no file and no arguments"),
        ("{extends: lanqiao, input_file: m.txt, stdin: m.txt}", "icpc", "its stdin is not the input"),
        ("{extends: lanqiao, final_newline: false}", "icpc", "no final newline"),
        ("{function: {name: f, arguments: [maze], returns: distance}}", "icpc", "calls a function"),
    ],
)
def test_export_rejects_protocol_unsupported_by_format(workspace, protocol, format_name, reason):
    workspace.write("cases/suite.yaml", f"protocol: {protocol}")
    workspace.write("cases/a.yaml", OPEN_CASE)
    assert reason in run_export(workspace, format_name, status=2).stderr
    assert not (workspace.path / "maze").exists()


INPUT_WITH_DIMENSIONS = 'input: "{rows} {cols}\\n{maze}"'
# Each suite with a wrong output for the open 2x3 maze.
SUITES = {
    "smallest": ("protocol: lanqiao", "3 RRD"),
    "any": ("protocol: cses", "YES 5 DRURD"),
    "route": (
        f"paths: any\nprotocol: {{{INPUT_WITH_DIMENSIONS}, output: '{{route}}', separator: ' ', base: 1}}",
        "(1,1) (2,2) (2,3)",
    ),
    "distances": (f"protocol: {{{INPUT_WITH_DIMENSIONS}, output: '{{distances}}'}}", "0 1 2 1 2 4"),
    "batch": ("protocol: {extends: lanqiao, batch: {size: 3, header: '{count}'}}", "4 DRR"),
    "letters": ("protocol: {extends: lanqiao, letters: {D: south, L: west, R: east, U: north}}", "3 north east"),
    "extra text": ("protocol: {extends: lanqiao, extra_text: ignore}", "Size? 3 DRR or 3 RRR bye"),
    "painted": (
        f"paths: valid\nprotocol: {{{INPUT_WITH_DIMENSIONS}, output: '{{painted}}', symbols: {{open: ' ', wall: '█', path: '*'}}}}",
        "*  \n  *\n",
    ),
    "diagonals": ("moves: 8", "3 (0,0) (1,0) (1,1) (1,2)"),
    "several goals": ("goals: several", "3 DRD"),
    "border": ("goals: border", "2 DR"),
}


@pytest.fixture(params=["pypy3", "python"])
def isolated_python(request):
    """The command of an interpreter that cannot import the grader or any third-party library."""
    if request.param == "pypy3":
        require_commands("pypy3")
    return ["pypy3" if request.param == "pypy3" else sys.executable, "-I", "-S"]


def write_validators(workspace, suite, case="maze: |\n  000\n  000\n"):
    """Write both validators and one input file, and return the expected output for that input."""
    workspace.write("cases/suite.yaml", suite)
    workspace.write("cases/a.yaml", case + ("" if "border" in suite else "goal: [1, 2]\n"))
    (batch,) = group_into_batches(load_case_directory(workspace.path / "cases"))
    protocol, problems = batch[0].suite.protocol, get_batch_problems(batch)
    for name, source in zip(("input.py", "output.py"), bundle_validators(protocol), strict=True):
        workspace.write(name, source.encode())
    workspace.write("1.in", format_input(protocol, problems).encode())
    return format_expected_output(protocol, problems)


def run_validator(workspace, python, script, stdin):
    arguments = ["1.in", "1.ans", "./"] if script == "output.py" else []
    process_result = subprocess.run(
        [*python, script, *arguments],
        cwd=workspace.path,
        env={"PATH": workspace.env["PATH"]},
        input=stdin.encode(),
        capture_output=True,
    )
    assert b"Traceback" not in process_result.stderr, process_result.stderr.decode()
    return process_result.returncode


def test_bundled_validators_run_without_dependencies(workspace, isolated_python):
    expected_output = write_validators(workspace, "protocol: cses")
    assert run_validator(workspace, isolated_python, "input.py", workspace.read("1.in")) == 42
    assert run_validator(workspace, isolated_python, "input.py", workspace.read("1.in") + "\n") == 43
    assert run_validator(workspace, isolated_python, "output.py", expected_output) == 42
    assert run_validator(workspace, isolated_python, "output.py", "YES 5 DRURD") == 43
    assert "not-shortest" in workspace.read("judgemessage.txt")


# Replaces a validator's last line, to print its error message for each of many inputs and outputs.
PRINT_ERRORS_SCRIPT = """
import json
from grader.exchange.packages import validators
inputs, outputs = json.load(sys.stdin)
problems = validators.parse_problems(protocol, inputs[0])
errors = [validators.find_input_error(protocol, text) for text in inputs]
print(json.dumps(errors + [validators.find_output_error(protocol, problems, text.encode()) for text in outputs]))
"""


@pytest.mark.needs("pypy3")
@pytest.mark.parametrize("name", SUITES)
def test_bundled_validators_match_grader_messages_under_pypy(workspace, name):
    suite, wrong_output = SUITES[name]
    expected_output = write_validators(workspace, suite)
    inputs, outputs = (
        [
            *texts,
            *(data.decode(errors="replace") for data in generate_mutations([text.encode() for text in texts], 200)),
        ]
        for texts in ([workspace.read("1.in")], [expected_output, wrong_output])
    )
    workspace.write("many.py", (workspace.read("output.py").rpartition("sys.exit")[0] + PRINT_ERRORS_SCRIPT).encode())
    bundle_output = subprocess.check_output(
        ["pypy3", "-I", "-S", "many.py"], cwd=workspace.path, input=json.dumps([inputs, outputs]), text=True
    )

    protocol = resolve_suite(str(workspace.path / "cases")).protocol
    problems = parse_problems(protocol, inputs[0])
    input_errors = [find_input_error(protocol, text) for text in inputs]
    output_errors = [find_output_error(protocol, problems, text.encode()) for text in outputs]
    assert input_errors[0] is None and output_errors[0] is None and output_errors[1]
    assert json.loads(bundle_output) == input_errors + output_errors


@pytest.mark.parametrize(
    "text", ["2 3\n000\n00\n", "2  3\n000\n000\n", "2 3\n000\n000", "1 501\n" + "0" * 501 + "\n", "2 3\n0x0\n000\n"]
)
def test_input_validator_rejects_inexact_format_and_constraint_violations(text):
    assert find_input_error(resolve_suite("lanqiao").protocol, text)


def read_bundled_sources(workspace):
    write_validators(workspace, "protocol: default")
    tree = ast.parse(workspace.read("output.py"), feature_version=TARGET_PYTHON_VERSION)
    return ast.literal_eval(next(node for node in ast.walk(tree) if isinstance(node, ast.Dict) and len(node.keys) > 5))


def test_bundled_modules_use_only_python_39_syntax_and_regex_features(workspace):
    for name, source in read_bundled_sources(workspace).items():
        tree = ast.parse(source, name, feature_version=TARGET_PYTHON_VERSION)
        for text in (
            node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ):
            is_possessive = any(first in "*+?}" and second == "+" for first, second in pairwise(text)) and "\\" in text
            assert not is_possessive and "(?>" not in text, f"{name}: {text}"


@pytest.mark.parametrize(
    "expression",
    [
        """f"{{{ {'a': "b\\n"}["a"]!r:>{3 * 3}}}} {1234.5:,.1f} {2 + 2 = }" """,
        "[isinstance(value, int | str | bytes) for value in (1, '', 1.0)]",
        "list(zip('ab', 'cd', strict=True))",
    ],
)
def test_transpiled_source_prints_same_value_as_original(isolated_python, expression):
    source = f"type Cell = tuple[int, int]\ndef show[T](value: T | None):\n    try: print(value)\n    except OSError, ValueError: pass\nshow({expression})"
    assert (
        subprocess.check_output([*isolated_python, "-c", transpile_source(source)], text=True)
        == f"{eval(expression)}\n"
    )


@pytest.mark.needs("bt", "pypy3")
def test_bapctools_accepts_fractional_time_limit_and_multi_file_program(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 1.5}")
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("jury/accepted/two/solve.py", "import helper\nif __name__ == '__main__':\n    print(helper.ANSWER)")
    workspace.write("jury/accepted/two/helper.py", "ANSWER = '3 DRR'")
    run_export(workspace, "icpc", "--submissions", "jury")
    assert yaml.safe_load(workspace.read("maze/problem.yaml"))["limits"]["time_resolution"] == 0.5
    run_tool(workspace, "bt", "validate", "--input", directory="maze")
    assert re.search(
        r"accepted/two: +AC", run_tool(workspace, "bt", "run", "--no-generate", "--no-bar", directory="maze")
    )


def test_export_declares_main_file_that_judges_would_not_choose(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("jury/accepted/two/solve.js", "require('./helper.js')")
    workspace.write("jury/accepted/two/helper.js", "")
    run_export(workspace, "icpc", "--submissions", "jury")
    assert yaml.safe_load(workspace.read("maze/submissions/submissions.yaml")) == {
        "accepted/two": {"main_file": "solve.js"}
    }


@pytest.mark.parametrize(("format_name", "shared_directory"), [("icpc", "default"), ("icpc-legacy", "java")])
def test_export_includes_driver_only_for_its_language(workspace, format_name, shared_directory):
    workspace.write("cases/suite.yaml", "provided: ../starter")
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("starter/Main.py", "import solve")
    workspace.write("starter/table.txt", "1")
    run_export(workspace, format_name)
    include = workspace.path / "maze/include"
    assert list_files(include / "python3") == ["Main.py", "table.txt"]
    assert list_files(include / shared_directory) == ["table.txt"]
    assert (include / "default").exists() == (format_name == "icpc")


def test_export_rejects_two_drivers_in_one_language(workspace):
    workspace.write("cases/suite.yaml", "provided: ../starter")
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("starter/main.cc", "")
    workspace.write("starter/main.cpp", "")
    assert "both main.cc and main.cpp" in run_export(workspace, "icpc", status=2).stderr


@pytest.mark.parametrize("format_name", ["icpc", "icpc-legacy"])
def test_html_statement_escapes_text_and_shows_only_samples(workspace, format_name):
    workspace.write("cases/suite.yaml", "name: A <b> maze\nprotocol: {extends: cses, unreachable: '<none>'}")
    workspace.write("cases/sample.yaml", OPEN_CASE)
    workspace.write("cases/secret.yaml", 'maze: "0000000"')
    run_export(workspace, format_name)
    statement = workspace.read("maze/problem.html")
    assert "<h1>A &lt;b&gt; maze</h1>" in statement and "&lt;none&gt;" in statement
    assert re.findall(r"<h2>Sample.*\n<pre>\n([^<]*)", statement) == [
        workspace.read(f"maze/data/sample/1-sample.{kind}") for kind in ("in", "ans")
    ]


@pytest.mark.parametrize(("text", "line_number"), [("2  2\n00\n00\n", 1), ("2 2\n00\n00", 3), ("2 2\n00\n00\n\n", 4)])
def test_input_validator_reports_first_line_with_inexact_spacing(text, line_number):
    assert find_input_error(resolve_suite("lanqiao").protocol, text).startswith(f"line {line_number}: the whitespace")
