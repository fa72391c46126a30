"""Tests of submission discovery, and of the errors for submissions that cannot be built."""

import json
import resource
import subprocess
import tarfile

import pytest
from helpers.fuzzing import generate_mutations
from helpers.uploads import JAVA_PROGRAM, PYTHON_PROGRAM, judge_submissions, make_tar, make_zip, write_files
from helpers.workspace import GRADER_COMMAND, OPEN_CASE, Workspace

from grader.submissions.build_settings import BuildSettings
from grader.submissions.discovery import read_submission
from grader.suites.settings import Suite

INVALID_SUBMISSIONS = {
    "empty": (dict, "no files"),
    "essay.pdf": (lambda: b"%PDF", "known language"),
    "maze.hs": (lambda: "main = return ()", "`languages` in suite.yaml"),
    "maze.ipynb": (lambda: "{}", "export it as a Python script"),
    "maze.rar": (lambda: "Rar!", "make a zip"),
    "a.out": (lambda: b"\x7fELF", "no source file"),
    "Main.class": (lambda: b"\xca\xfe\xba\xbe", "submit the source code"),
    "escape.zip": (lambda: make_zip({"../../out.py": PYTHON_PROGRAM}), "outside its directory"),
    "escape.tgz": (lambda: make_tar({"/etc/out.py": PYTHON_PROGRAM}), "outside its directory"),
    "bomb.zip": (lambda: make_zip({"a.py": " " * 70_000_000}), "64 MB"),
    "bomb.tgz": (lambda: make_tar({".skipped": " " * 80_000_000, "a.py": PYTHON_PROGRAM}), "64 MB"),
    "bomb.tar.xz": (lambda: make_tar({".skipped": " " * 80_000_000}, "w:xz", preset=0), "64 MB"),
    "headers.tgz": (
        lambda: make_tar({"a.py": PYTHON_PROGRAM}, pax_headers={str(n): "" for n in range(99)}),
        "over the limit",
    ),
    "long.zip": (lambda: make_zip({"a.py": " " * 9_000_000}), "8 MB"),
    "truncated.zip": (lambda: make_zip({"a.py": PYTHON_PROGRAM})[:40], "cannot be read"),
    "truncated.tar.gz": (lambda: make_tar({"a.py": PYTHON_PROGRAM})[:40], "cannot be read"),
    "nested.zip": (lambda: make_zip({"inner.zip": make_zip({"a.py": PYTHON_PROGRAM})}), "submit the inner archive"),
    "long-name.zip": (lambda: make_zip({"main.py": PYTHON_PROGRAM, "\u8ff7" * 90: ""}), "too long"),
    "deep.zip": (lambda: make_zip({"main.py": PYTHON_PROGRAM, "d/" * 20_000 + "a.out": ""}), "too long a path"),
    "directories.zip": (lambda: make_zip({f"{n}/" + "d/" * 45 + "a.py": "" for n in range(500)}), "20,000 files"),
    "sources.zip": (lambda: make_zip({f"{n}.py": "" for n in range(1001)}), "1,000 source files"),
    "name-conflict.zip": (lambda: make_zip({"main.py": PYTHON_PROGRAM, "a": "", "a/b": ""}), "also a directory"),
    "imports.zip": (
        lambda: make_zip({f"f{n}.py": "#" + "import " * 9000 for n in range(60)}),
        "rename the entry file to main",
    ),
    "two-zips": (
        lambda: {name: make_zip({"main.py": PYTHON_PROGRAM}) for name in ("a.zip", "b.zip")},
        "both a.zip and b.zip",
    ),
    "mixed": (lambda: {"a.py": PYTHON_PROGRAM, "b.js": ""}, "mixes languages (javascript, python)"),
    "syntax.py": (lambda: "print(", "SyntaxError"),
    "old.py": (lambda: "print '3 DRR'", "This is Python 2"),
    "conio.c": (lambda: "#include <conio.h>\nint main() { getch(); }", "remove it and calls such as getch()"),
    "studio.c": (lambda: 'int main() { int n; scanf_s("%d", &n); }', "use the standard ones"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("invalid"))
    return judge_submissions(
        workspace,
        {"correct.py": PYTHON_PROGRAM}
        | {name: make_content() for name, (make_content, _) in INVALID_SUBMISSIONS.items()},
    )


@pytest.mark.parametrize("name", INVALID_SUBMISSIONS)
def test_judge_reports_compile_error_with_reason_for_invalid_submission(results, name):
    assert results[name]["verdict"] == "CE"
    assert INVALID_SUBMISSIONS[name][1] in results[name]["message"]


def test_judge_accepts_valid_submission_among_invalid_ones(results):
    assert results["correct.py"]["verdict"] == "AC"


def test_discovery_skips_ignored_files(workspace):
    ignored_files = dict.fromkeys((".DS_Store", "old.py~", "__MACOSX/._x.py", "submissions.yaml"), "x")
    assert judge_submissions(workspace, ignored_files | {"a.py": PYTHON_PROGRAM}).keys() == {"a.py"}


def test_judge_bounds_memory_for_many_highly_compressed_zips(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    upload = make_zip({"a.out": "3 DRR", "b.out": " " * 30_000_000})
    write_files(workspace, "all", {f"{number}.zip": upload for number in range(30)})
    # The 30 archives decompress to 900 MB in total.
    process_result = subprocess.run(
        [*GRADER_COMMAND, "judge", "all", "-j", "1"],
        cwd=workspace.path,
        env=workspace.env | {"MALLOC_ARENA_MAX": "1"},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000)),
    )
    assert process_result.returncode == 0, process_result.stderr


@pytest.mark.parametrize(
    ("case", "file"),
    [
        ("a", "a.out"),
        ("big/1", "big__1.out"),
        ("big/1", "wrapped/big/1.out"),
        ("big__1", "big__1.out"),
        ("big__1", "wrapped/big__1.out"),
        ("set/big__1", "set__big__1.out"),
    ],
)
def test_judge_matches_answer_file_by_case_id(workspace, case, file):
    workspace.write(f"cases/{case}.yaml", OPEN_CASE)
    workspace.write(f"all/ana/{file}", b"3\r\nDRR\r\n")
    workspace.run("judge", "all", status=0)


def test_discovery_numbers_children_of_contestant_directory_as_attempts(workspace):
    attempts = {"v10": {"main.py": PYTHON_PROGRAM}, "v2.py": "print(0)", "v2-1.py": "print(0)"}
    judge_submissions(workspace, {"ana": attempts, "bo.py": PYTHON_PROGRAM}, "", "--attempts", "last")
    entrants = {
        (name, record["contestant"], record["attempt"]) for name, record in workspace.read_report()["entrants"].items()
    }
    assert entrants == {
        ("ana/v2.py", "ana", 1),
        ("ana/v2-1.py", "ana", 2),
        ("ana/v10", "ana", 3),
        ("bo.py", "bo.py", 1),
    }


def test_gradescope_mode_treats_loose_files_as_one_submission(workspace):
    judge_submissions(workspace, {"run.py": "import helper", "helper.py": PYTHON_PROGRAM}, "", "--gradescope")
    assert json.loads(workspace.read("reports/results.json"))["score"] == 100


def test_discovery_skips_report_in_submissions_directory(workspace):
    for _ in range(2):
        workspace.write("cases/a.yaml", OPEN_CASE)
        workspace.write("all/a.py", PYTHON_PROGRAM)
        workspace.run("judge", "all", "--report", "all", status=0)
    assert workspace.read_scores("all").keys() == {"a.py"}


def test_discovery_excludes_cases_inside_submission_directory(workspace):
    workspace.write("work/cases/a.yaml", OPEN_CASE)
    workspace.write("work/main.py", "print(open('cases/a.yaml').read())")
    workspace.run("judge", "work", "--cases", "work/cases", "--gradescope", status=1)
    assert workspace.read_verdicts() == {"a": "RE"}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("sol.c", "../cases/secret/x.yaml"),
        ("sol.c", "../cases/secret/jury.c"),
        ("sol.c", "../key.pem"),
        ("sol.c", "other/main.c"),
        ("sol", "other"),
        ("sol", "../cases/secret"),
        ("sol", ".."),
    ],
)
def test_judge_rejects_symlink_to_hidden_path_without_leaking_content(workspace, link, target):
    workspace.write("cases/secret/suite.yaml", "hidden: true")
    workspace.write("cases/secret/x.yaml", "{maze: '00', description: CANARY}")
    for name in ("cases/secret/jury.c", "key.pem", "all/other/main.c"):
        workspace.write(name, "CANARY CANARY")
    (workspace.path / "all" / link).symlink_to(target)
    workspace.run("judge", "all", status=1)
    page = workspace.read(f"reports/feedback/{link}.html")
    assert "is a link" in page
    assert "CANARY" not in page


@pytest.mark.parametrize(("link", "target"), [("ana.py", "../repos/ana/main.py"), ("ana", "../repos/ana")])
def test_judge_follows_symlink_to_external_submission(workspace, link, target):
    workspace.write("repos/ana/main.py", PYTHON_PROGRAM)
    (workspace.path / "all").mkdir()
    (workspace.path / "all" / link).symlink_to(target)
    assert judge_submissions(workspace, {})[link]["verdict"] == "AC"


def test_judge_exits_with_error_when_submission_is_unreadable(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("all/ana.py", PYTHON_PROGRAM)
    (workspace.path / "all/bo.py").symlink_to("/proc/self/mem")  # reading it fails, even for root
    assert "all/bo.py: cannot read this file" in workspace.run("judge", "all", status=2).stderr


def test_answer_file_matches_case_id_with_decomposed_accents(workspace):
    workspace.write("cases/caf\u00e9.yaml", OPEN_CASE)
    workspace.write("all/ana.zip", make_zip({"cafe\u0301.out": "3 DRR"}))
    workspace.run("judge", "all", status=0)


@pytest.mark.parametrize(
    ("name", "make_archive"),
    [
        ("a.zip", make_zip),
        ("a.tar", lambda files: make_tar(files, mode="w", format=tarfile.PAX_FORMAT).rstrip(b"\0") + bytes(1536)),
    ],
)
def test_read_submission_returns_source_or_error_for_mutated_archive(workspace, name, make_archive):
    sample = make_archive({"\u00e9/Main.java": JAVA_PROGRAM % "Main", "\u00e9/lib/a.h": "#if 0"})
    build_settings = BuildSettings.from_suites([Suite()])
    submissions = [
        read_submission("a", str(workspace.write(name, data)), build_settings)
        for data in generate_mutations([sample], 600)
    ]
    assert {(bool(record.source), bool(record.error)) for record in submissions} == {(True, False), (False, True)}
