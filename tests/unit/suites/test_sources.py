"""Tests of loading test files from directories, zips and problem packages."""

import os
import pickle
import stat
import zipfile
from decimal import Decimal

import pytest
from helpers.problem_files import write_pair, zip_directory
from helpers.workspace import OPEN_CASE

from grader.errors import GraderError, MachineError
from grader.suites.checker_settings import TokenCheckerSettings
from grader.suites.settings import MEGABYTE, Limits
from grader.suites.sources import open_cases


def load_cases_by_id(workspace, *paths):
    with open_cases([str(workspace.path / path) for path in paths or ["cases"]]) as cases:
        return {case.id: case for case in cases}


def write_package(workspace, problem_yaml=""):
    workspace.write("cases/problem.yaml", problem_yaml)
    for stem in ("sample/1", "secret/g/2", "invalid_input/3"):
        write_pair(workspace, f"cases/data/{stem}")


def test_open_cases_ignores_yaml_file_of_another_judge(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("cases/config.yml", "subtasks: []")
    assert list(load_cases_by_id(workspace)) == ["1"]


def test_open_cases_prefers_case_files_to_test_files(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("cases/open.yaml", OPEN_CASE)
    assert list(load_cases_by_id(workspace)) == ["open"]


def test_open_cases_does_not_mistake_case_named_problem_for_package(workspace):
    workspace.write("cases/problem.yaml", OPEN_CASE)
    workspace.write("cases/data/open.yaml", OPEN_CASE)
    assert list(load_cases_by_id(workspace)) == ["data/open", "problem"]


def test_open_cases_keeps_ids_and_settings_for_subdirectory_and_single_input(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 5s}")
    workspace.write("cases/big/suite.yaml", "{points: 40, hidden: true}")
    write_pair(workspace, "cases/big/1")
    for path in ("cases", "cases/big", "cases/big/1.in"):
        suite = load_cases_by_id(workspace, path)["big/1"].suite
        assert (suite.limits.time, suite.group.name, suite.is_hidden) == (5, "big", True)


def test_open_cases_prefixes_ids_with_names_of_several_sources(workspace):
    write_pair(workspace, "a/1")
    write_pair(workspace, "inner/1")
    zip_directory(workspace, "inner", "b.zip")
    cases = load_cases_by_id(workspace, "a", "b.zip")
    assert list(cases) == ["a/1", "b/1"]
    assert cases["b/1"].file == str(workspace.path / "b.zip/1.in")


def test_open_cases_applies_suite_file_beside_zip(workspace):
    write_pair(workspace, "inner/1")
    zip_directory(workspace, "inner", "tests.zip")
    workspace.write("suite.yaml", "{hidden: true, scoring: all}")
    suite = load_cases_by_id(workspace, "tests.zip")["1"].suite
    assert (suite.is_hidden, suite.root_scoring) == (True, "all")


def test_open_cases_hides_symlinks_to_hidden_files(workspace):
    write_pair(workspace, "cases/secret/1")
    workspace.write("cases/secret/suite.yaml", "hidden: true")
    write_pair(workspace, "cases/visible")
    for extension in ("in", "ans"):
        (workspace.path / f"cases/link.{extension}").symlink_to(f"secret/1.{extension}")
    (workspace.path / "cases/linked").symlink_to("secret")
    (workspace.path / "cases/cycle").symlink_to(".")
    hidden_by_id = {case_id: case.suite.is_hidden for case_id, case in load_cases_by_id(workspace).items()}
    assert hidden_by_id == {"link": True, "linked/1": True, "secret/1": True, "visible": False}


def test_open_cases_skips_provided_directory(workspace):
    write_pair(workspace, "cases/1")
    workspace.write("cases/starter/example.in", "")
    workspace.write("cases/suite.yaml", "provided: starter")
    assert list(load_cases_by_id(workspace)) == ["1"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("2.in", "", r"2\.in: this input has no answer file"),
        ("1.ans", "3".encode("utf-16"), r"1\.ans: this answer file is UTF-16"),
        ("suite.yaml", "checker: {tolerance: -1}", r"suite\.yaml:1: a tolerance must be"),
        ("suite.yaml", "checker: {source: a.py}", "needs exactly the keys `source` and `convention`"),
        ("suite.yaml", "checker: {source: a.py, convention: icpc}", "'a.py', which does not exist"),
        ("suite.yaml", "{checker: {}, protocol: default}", "both judge the output"),
        ("suite.yaml", "protocol: default", r"1\.in:\d+: .*check `protocol`"),
    ],
)
def test_open_cases_rejects_invalid_file(workspace, name, content, message):
    write_pair(workspace, "cases/1")
    workspace.write(f"cases/{name}", content)
    with pytest.raises(GraderError, match=message):
        load_cases_by_id(workspace)


def test_open_cases_rejects_unreadable_input(workspace):
    workspace.write("cases/1.ans", "3")
    (workspace.path / "cases/1.in").symlink_to("missing")
    with pytest.raises(GraderError, match=r"1\.in: cannot read this file"):
        load_cases_by_id(workspace)


def test_open_cases_rejects_checker_for_case_files(workspace):
    workspace.write("cases/open.yaml", OPEN_CASE)
    workspace.write("cases/suite.yaml", "checker: {ignore_case: true}")
    with pytest.raises(GraderError, match="is for test files"):
        load_cases_by_id(workspace)


def test_open_cases_rejects_zip_with_symlink(workspace):
    entry = zipfile.ZipInfo("1.in")
    entry.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(workspace.path / "tests.zip", "w") as archive:
        archive.writestr(entry, "../sample/1.in")
        archive.writestr("1.ans", "3")
    with pytest.raises(GraderError, match=r"'1\.in' in this zip is a symlink"):
        load_cases_by_id(workspace, "tests.zip")


@pytest.mark.parametrize("suite_path", ["suite.yaml", "cases/suite.yaml"])
def test_package_without_time_limit_gets_limit_of_suite_file(workspace, suite_path):
    write_package(workspace)
    workspace.write(suite_path, "limits: {time: 2s}")
    suites = [case.suite for case in load_cases_by_id(workspace).values()]
    assert {(suite.limits.time, suite.has_time_limit) for suite in suites} == {(2, True)}


def test_open_cases_hides_test_files_in_secret_directory_unless_its_suite_file_shows_them(workspace):
    for stem in ("sample/1", "secret/big/2", "Hidden/3", "private/4", "secrets-of-bfs/5"):
        write_pair(workspace, f"cases/{stem}")
    workspace.write("cases/private/suite.yaml", "hidden: false")
    cases = load_cases_by_id(workspace)
    assert {case_id for case_id, case in cases.items() if case.suite.is_hidden} == {"secret/big/2", "Hidden/3"}


def test_open_cases_reads_limits_and_visibility_of_package(workspace):
    write_package(workspace, "limits: {time_limit: 1.5, memory: 512}")
    workspace.write("cases/suite.yaml", "hidden: false")
    cases = load_cases_by_id(workspace)
    assert {case_id: case.suite.is_hidden for case_id, case in cases.items()} == {
        "data/sample/1": False,
        "data/secret/g/2": True,
    }
    assert cases["data/sample/1"].suite.limits == Limits(1.5, 512 * MEGABYTE, 8 * MEGABYTE)
    assert load_cases_by_id(workspace, "cases/data/secret/g")["data/secret/g/2"].suite == cases["data/secret/g/2"].suite


@pytest.mark.parametrize(("name", "content"), [(".timelimit", "3\n"), ("domjudge-problem.ini", "timelimit='3'\r\n")])
def test_open_cases_reads_legacy_time_limit(workspace, name, content):
    write_package(workspace)
    workspace.write(f"cases/{name}", content)
    assert load_cases_by_id(workspace)["data/sample/1"].suite.limits.time == 3


def test_open_cases_prefers_provided_key_to_ambiguous_include_directory(workspace):
    write_package(workspace)
    workspace.write("cases/include/cpp/grid.h", "")
    assert load_cases_by_id(workspace)["data/sample/1"].suite.provided_directory.endswith("include/cpp")
    workspace.write("cases/include/python3/grid.py", "")
    with pytest.raises(GraderError, match="only one entry is supported"):
        load_cases_by_id(workspace)
    workspace.write("cases/suite.yaml", "provided: include/python3")
    assert load_cases_by_id(workspace)["data/sample/1"].suite.provided_directory.endswith("include/python3")


def test_open_cases_rejects_custom_validation_without_validator(workspace):
    write_package(workspace, "validation: custom")
    with pytest.raises(GraderError, match="output_validators has no program"):
        load_cases_by_id(workspace)


def test_open_cases_uses_output_validator_unless_validation_is_default(workspace):
    validator = workspace.write("cases/output_validators/check.py", "")
    write_package(workspace, "problem_format_version: 2023-07-draft")
    assert load_cases_by_id(workspace)["data/sample/1"].suite.checker.source_path == str(validator)
    write_package(workspace, "validation: default")
    assert load_cases_by_id(workspace)["data/sample/1"].suite.checker == TokenCheckerSettings(ignores_case=True)


def test_open_cases_adds_group_flags_to_package_flags(workspace):
    write_package(workspace, "validator_flags: case_sensitive")
    workspace.write("cases/data/secret/testdata.yaml", "output_validator_flags: float_absolute_tolerance 1e-3")
    cases = load_cases_by_id(workspace)
    assert cases["data/sample/1"].suite.checker == TokenCheckerSettings()
    assert cases["data/secret/g/2"].suite.checker == TokenCheckerSettings(absolute_tolerance=Decimal("0.001"))


@pytest.mark.parametrize("line", ["validation: custom interactive", "type: [scoring, interactive]", "type: multi-pass"])
def test_open_cases_rejects_unsupported_package_type(workspace, line):
    write_package(workspace, line)
    with pytest.raises(GraderError, match=r"problem\.yaml:1: (interactive|multi-pass) problems are not supported"):
        load_cases_by_id(workspace)


LEGACY_SCORING, CURRENT_SCORING = "type: scoring", "{type: scoring, problem_format_version: 2025-09}"


def write_scored_package(workspace, problem_yaml, data_files):
    write_package(workspace, problem_yaml)
    for stem in ("secret/h/4", "secret/h/5"):
        write_pair(workspace, f"cases/data/{stem}")
    for name, content in data_files.items():
        workspace.write(f"cases/data/{name}", content)


@pytest.mark.parametrize(
    ("problem_yaml", "data_files", "expected_groups"),
    [
        (
            LEGACY_SCORING,
            {
                "testdata.yaml": "{on_reject: continue, grader_flags: ignore_sample}",
                "secret/g/testdata.yaml": "{accept_score: 20, grader_flags: min, on_reject: break}",
                "secret/h/testdata.yaml": "accept_score: 2.5",
            },
            {("data/secret/g", "20", "all"), ("data/secret/h", "5.0", "each")},
        ),
        (
            CURRENT_SCORING,
            {
                "secret/g/test_group.yaml": "max_score: 30",
                "secret/h/test_group.yaml": "{max_score: 70, score_aggregation: sum}",
            },
            {("data/secret/g", "30", "all"), ("data/secret/h", "70", "each")},
        ),
        (CURRENT_SCORING, {}, {("data/secret", "100", "each")}),
        (LEGACY_SCORING, {"secret/suite.yaml": "points: 7"}, {("data/secret", "7", "each")}),
    ],
    ids=["legacy", "current", "no-groups", "suite-file"],
)
def test_open_cases_reads_scoring_groups_of_package(workspace, problem_yaml, data_files, expected_groups):
    write_scored_package(workspace, problem_yaml, data_files)
    groups = {case_id: case.suite.group for case_id, case in load_cases_by_id(workspace).items()}
    assert groups.pop("data/sample/1") is None
    assert {(group.name, group.points, group.scoring) for group in groups.values()} == expected_groups


@pytest.mark.parametrize(
    ("problem_yaml", "data_files", "rule"),
    [
        (LEGACY_SCORING, {"testdata.yaml": "grading: custom"}, "a custom grader"),
        (LEGACY_SCORING, {"testdata.yaml": "{grader_flags: max, on_reject: continue}"}, "the mode `max`"),
        (LEGACY_SCORING, {}, "the mode `sum` with `on_reject: break`"),
        (CURRENT_SCORING, {"secret/g/test_group.yaml": "{max_score: 5, require_pass: sample}"}, "`require_pass`"),
        (CURRENT_SCORING, {"secret/test_group.yaml": "max_score: unbounded"}, "a group without a numeric"),
    ],
)
def test_open_cases_rejects_unsupported_scoring_rule(workspace, problem_yaml, data_files, rule):
    write_scored_package(workspace, problem_yaml, data_files)
    with pytest.raises(GraderError, match=f"cases/(data|problem).*: this package is scored with {rule}"):
        load_cases_by_id(workspace)


def test_stored_file_rejects_changed_content_but_pickled_copy_keeps_original(workspace):
    write_pair(workspace, "cases/1")
    answer_file = load_cases_by_id(workspace)["1"].answer_file
    pickled_copy = pickle.loads(pickle.dumps(answer_file))
    os.utime(answer_file.path, (1, 1))
    assert answer_file.read_content() == b"3\n"
    workspace.write("cases/1.ans", "4\n")
    with pytest.raises(MachineError, match="changed during the run"):
        answer_file.read_content()
    assert pickled_copy.read_content() == b"3\n"
