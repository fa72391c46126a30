"""The released project: installation, stored formats, CI examples and docs."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from helpers.judged_programs import use_test_interpreter
from helpers.workspace import ACCEPTED_SUBMISSIONS, OPEN_CASE, ROOT, strip_volatile_fields

from grader.cli.arguments import COMMANDS, parse_arguments
from grader.reports.formats.json_report import read_report

DOC_PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def run_command(*command, **options):
    process_result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert process_result.returncode == 0, process_result.stdout + process_result.stderr
    return process_result.stdout


@pytest.mark.parametrize(
    "install_method", ["wheel", pytest.param("git", marks=pytest.mark.needs("git")), "no compiler"]
)
def test_installed_package_runs_outside_checkout(workspace, install_method):
    source, venv = workspace.path / "source", workspace.path / "venv"
    shutil.copytree(ROOT / "grader", source / "grader", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    target = source
    if install_method == "wheel":  # built from the sdist, so this proves that the sdist is complete too
        run_command(sys.executable, "-m", "build", source)
        (target,) = source.glob("dist/*.whl")
    elif install_method == "git":
        run_command(
            "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm x",
            shell=True,
            cwd=source,
        )
        target = f"git+{source.as_uri()}"
    run_command(sys.executable, "-m", "venv", "--without-pip", venv)
    environment = os.environ | ({"CC": "/nowhere/cc"} if install_method == "no compiler" else {})
    run_command(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", target, env=environment)
    shutil.rmtree(source)

    workspace.write("cases/a.yaml", OPEN_CASE)
    command, options = venv / "bin/grader", {"cwd": workspace.path, "env": workspace.env}
    assert ("interpreted" if install_method == "no compiler" else "compiled") in run_command(
        command, "check", **options
    )
    flags = ["--no-sandbox"] if install_method == "no compiler" else []
    run_command(command, "judge", ACCEPTED_SUBMISSIONS / "bfs.py", *flags, **options)


@pytest.mark.parametrize("format_directory", sorted(ROOT.glob("tests/data/formats/*")), ids=lambda path: path.name)
def test_stored_files_of_every_format_still_open(workspace, format_directory):
    shutil.copytree(format_directory, workspace.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("reports"))
    stored_report = strip_volatile_fields(workspace.read_report("."))
    assert "No changes" in workspace.run("judge", "submissions", "--baseline", "report.json", status=0).stdout
    workspace.run("merge", "report.json", status=1)
    merged_report = strip_volatile_fields(workspace.read_report())
    assert all(merged_report[key] == stored_report[key] for key in ("summary", "results", "groups"))
    for merged_score, stored_score in zip(merged_report["scores"], stored_report["scores"], strict=True):
        assert merged_score | stored_score == merged_score
    details = read_report(str(workspace.path / "report.json")).details
    assert len(details) == len(stored_report["details"]) > 0
    assert read_report(str(workspace.path / "reports/report.json")).details == details


@pytest.mark.parametrize(
    ("name", "arguments", "merge_status"),
    [
        ("tests-report.json", "judge submissions/bo/maze.py --cases tests", 1),
        (
            "solver-report.json",
            "check solver-cases --solver solvers:move_down_then_right --solver solvers:move_right_then_down",
            0,
        ),
    ],
)
def test_format_3_reports_of_test_files_and_solvers_still_open(workspace, name, arguments, merge_status):
    shutil.copytree(ROOT / "tests/data/formats/3", workspace.path, dirs_exist_ok=True)
    assert "No changes" in workspace.run(*arguments.split(), "--baseline", name, status=0).stdout
    workspace.run("merge", name, status=merge_status)
    assert workspace.read_report()["results"] == json.loads(workspace.read(name))["results"]
    details = read_report(str(workspace.path / name)).details
    assert details
    assert read_report(str(workspace.path / "reports/report.json")).details == details


def test_format_4_report_keeps_partial_scores_and_absent_student(workspace):
    shutil.copytree(ROOT / "tests/data/formats/4", workspace.path, dirs_exist_ok=True)
    arguments = "judge scored-submissions --cases scored --roster roster.csv --adjust adjustments.csv"
    assert "No changes" in workspace.run(*arguments.split(), "--baseline", "scored-report.json", status=0).stdout
    workspace.run("merge", "scored-report.json", "--roster", "roster.csv", status=1)
    report = workspace.read_report()
    assert report["results"] == json.loads(workspace.read("scored-report.json"))["results"]
    assert [(score["score"], score["absent"]) for score in report["scores"]] == [(80, True), (75, False)]


def test_format_4_report_keeps_times_of_unselected_cases():
    run = read_report(str(ROOT / "tests/data/formats/4/selection-report.json"))
    assert [(result.case, result.time > 0) for result in run.unselected_results] == [
        ("numbers/ambiguous", True),
        ("source/exit", True),
    ]


def test_shards_of_format_1_merge_with_their_hints(workspace):
    format_directory = ROOT / "tests/data/formats/1"
    workspace.run("merge", *format_directory.glob("shards/*.json"), status=1)
    stored_report = json.loads((format_directory / "report.json").read_text())
    assert workspace.read_report()["results"] == stored_report["results"]
    assert "leaves the queue" in workspace.read_scores()["bo"]["hints"][0]


def test_github_example_passes_actionlint():
    if not shutil.which("actionlint"):  # it is not built for every platform, so it is optional even in CI
        pytest.skip("actionlint is not on PATH")
    assert run_command("actionlint", ROOT / "examples/ci/github-nightly.yml") == ""


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_ci_example_fails_until_solver_regression_is_fixed(workspace, service):
    config = yaml.safe_load((ROOT / f"examples/ci/{service}-nightly.yml").read_text())
    if service == "github":
        (step,) = (step for step in config["jobs"]["check"]["steps"] if step.get("name") == "Check")
        script, variables = step["run"], step["env"]
    else:
        script, variables = "\n".join(config["nightly"]["script"]), config["nightly"]["variables"]
    workspace.env |= variables | {"PYTHONDONTWRITEBYTECODE": "1"}
    use_test_interpreter(workspace)
    workspace.write("cases/a.yaml", OPEN_CASE)
    exit_statuses = []
    for path in ("DRR", "RRD", "RRD", "DRR"):
        workspace.write("pathfinder.py", f"def shortest_path(grid, start, goal): return {path!r}")
        exit_statuses.append(subprocess.run(["sh", "-ec", script], cwd=workspace.path, env=workspace.env).returncode)
    assert exit_statuses == [0, 1, 1, 0]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_gives_an_example_that_parses(workspace, command):
    example = workspace.run(command, "--help", status=0).stdout.splitlines()[-1].split()
    assert parse_arguments(example[1:]).command == command


@pytest.mark.parametrize("page", DOC_PAGES, ids=lambda path: path.name)
def test_doc_commands_parse_and_link_targets_exist(page):
    text = page.read_text()
    for line in re.findall(r"^(?:\$ )?grader ([^#\n]*)", text, re.MULTILINE):
        assert parse_arguments(line.split()).command in COMMANDS
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists(), target


def test_doc_python_blocks_run():
    blocks = [block for page in DOC_PAGES for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]
    assert blocks
    for block in blocks:
        run_command(sys.executable, "-c", block, cwd=ROOT)
