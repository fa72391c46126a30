"""For any test file, zip, package, cost setting or project default, a reader must return or raise GraderError."""

import io
import zipfile
from contextlib import suppress

import pytest
from helpers.fuzzing import FUZZ_ROUNDS, assert_parser_handles_mutations, generate_mutations
from helpers.uploads import write_files

from grader import GraderError
from grader.cli.arguments import parse_arguments
from grader.inference.initializer import initialize_suite
from grader.suites.sources import open_cases

PAIR_FILES = {"1.in": b"2 3\nS.#\n..G\n", "1.ans": b"3\n", "2.in": b"1 3\nS#G\n", "2.ans": b"-1\n"}
PROTOCOL_YAML = b"""protocol:
  input: "{rows} {cols}\\n{maze}"
  output: "{distance}"
  unreachable: "-1"
  symbols: {open: [".", o], wall: "#", start: S, goal: G}
"""
PACKAGE_FILES = {
    "problem.yaml": b"type: scoring\nvalidation: default\nvalidator_flags: float_tolerance 1e-6\n"
    b"limits: {memory: 256, output: 8.5, validation_time: 5}\n",
    "domjudge-problem.ini": b"name = 'Maze'\ntimelimit = '1.5'\n",
    "data/secret/test_group.yaml": b"output_validator_args: [case_sensitive, float_relative_tolerance, 0.5]\nargs: [-x]\n",
    "data/testdata.yaml": b"on_reject: continue\naccept_score: 2.5\nreject_score: 0\ngrader_flags: ignore_sample avg\n",
    "suite.yaml": b"checker: {tolerance: 1e-6, ignore_case: true}\nentry: [a.py]\nknown_failures: {'a*': slow}\n",
}
COST_FILES = [
    (
        b'costs: {".": 1, "~": 2.5}\nmoves: 8\ndiagonal_cost: sqrt2\ncorner_cutting: one_wall\nwaypoints: true\n',
        b"maze: |\n  S~.\n  .#G\nexpected: {distance: 3.914, path: [[0, 0], [0, 1], [1, 2]]}\n",
    ),
    (
        b"costs: numbers\ncount_start_cost: true\nmoves: [[0, 1], [1, 0, 2.5], [-1, 2, sqrt2]]\n",
        b"maze: |\n  1 12 3\n  0 # 1\nexpected: {distance: 7.7426}\n",
    ),
]
PROJECT_TOML = b"""[tool.maze-grader]
cases = ["cases"]
solver = "search.py:solve"
jobs = 2
[tool.maze-grader.check]
durations = 5
shard = "1/2"
paths = "any"
quiet = true
"""


def count_cases(path):
    with open_cases([str(path)]) as cases:
        return len(cases)


@pytest.mark.parametrize("name", ["1.in", "1.ans", "suite.yaml"])
def test_test_file_loader_raises_only_grader_error_for_mutated_file(workspace, name):
    files = PAIR_FILES | {"suite.yaml": PROTOCOL_YAML}
    write_files(workspace, "tests", files)
    assert_parser_handles_mutations(
        lambda data: count_cases(workspace.write(f"tests/{name}", data).parent), [files[name]], FUZZ_ROUNDS // 5
    )


def test_zip_reader_raises_only_grader_error_for_mutated_archive(workspace):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in PAIR_FILES.items():
            archive.writestr(zipfile.ZipInfo(f"tests/{name}"), content, zipfile.ZIP_DEFLATED)
    assert_parser_handles_mutations(
        lambda data: count_cases(workspace.write("tests.zip", data)), [buffer.getvalue()], FUZZ_ROUNDS // 3
    )


@pytest.mark.parametrize("name", PACKAGE_FILES)
def test_package_reader_raises_only_grader_error_for_mutated_file(workspace, name):
    write_files(workspace, "package", PACKAGE_FILES)
    write_files(workspace, "package/data/secret", PAIR_FILES)

    def load_package(data):
        workspace.write(f"package/{name}", data)
        count_cases(workspace.path / "package")

    assert_parser_handles_mutations(load_package, [PACKAGE_FILES[name]], FUZZ_ROUNDS // 5)


@pytest.mark.parametrize("name", ["1.in", "1.ans"])
def test_init_writes_a_loadable_suite_or_nothing_for_mutated_file(workspace, name):
    suite_count = 0
    for index, data in enumerate([PAIR_FILES[name], *generate_mutations([PAIR_FILES[name]], FUZZ_ROUNDS // 50)]):
        directory = workspace.path / str(index)  # `init` caches the content of a file by its path
        write_files(workspace, directory, PAIR_FILES | {name: data})
        with suppress(GraderError):
            initialize_suite(str(directory))
        if (directory / "suite.yaml").exists():
            assert count_cases(directory) == 2, data
            suite_count += 1
    assert suite_count > 0


@pytest.mark.parametrize("name", ["suite.yaml", "case.yaml"])
@pytest.mark.parametrize(("suite_yaml", "case_yaml"), COST_FILES, ids=["symbols", "numbers"])
def test_cost_reader_raises_only_grader_error_for_mutated_file(workspace, suite_yaml, case_yaml, name):
    files = {"suite.yaml": suite_yaml, "case.yaml": case_yaml}
    write_files(workspace, "cases", files)
    assert_parser_handles_mutations(
        lambda data: count_cases(workspace.write(f"cases/{name}", data).parent), [files[name]], FUZZ_ROUNDS // 3
    )


def test_project_config_raises_only_grader_error_for_mutated_toml(workspace, monkeypatch):
    monkeypatch.chdir(workspace.path)

    def load_defaults(data):
        workspace.write("pyproject.toml", data)
        parse_arguments(["check"])

    assert_parser_handles_mutations(load_defaults, [PROJECT_TOML], FUZZ_ROUNDS // 5)
