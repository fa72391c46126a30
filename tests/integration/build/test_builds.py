"""Toolchain detection, prebuild steps and cache invalidation."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from helpers.uploads import C_PROGRAM, JAVA_PROGRAM, PYTHON_PROGRAM, judge_submissions
from helpers.workspace import ACCEPTED_SUBMISSIONS

from grader.languages import fingerprint, java
from grader.languages.base import Source
from grader.languages.java import find_java
from grader.languages.tools import find_package_stores


def get_verdicts(results):
    return [result["verdict"] for result in results.values()]


def prepend_to_path(workspace, directory):
    workspace.env["PATH"] = f"{workspace.path / directory}:{workspace.env['PATH']}"


def test_judge_resolves_version_manager_shim(workspace):
    workspace.write("shims/python3", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
    prepend_to_path(workspace, "shims")
    assert workspace.judge_program("a.py", PYTHON_PROGRAM)["verdict"] == "AC"


def test_find_java_makes_symlinked_time_zone_database_readable(workspace):
    workspace.write("jdk/release", 'JAVA_VERSION="21"')
    (workspace.path / "jdk/lib").mkdir()
    (workspace.path / "jdk/lib/tzdb.dat").symlink_to(zones := workspace.write("share/javazi/tzdb.dat", ""))
    assert str(zones) in find_java(str(workspace.write("jdk/bin/java", ""))).readable_paths


def test_find_package_stores_returns_store_that_contains_tool():
    assert find_package_stores("/nix/store/abc-gcc-14/bin/gcc") == ("/nix/store",)
    assert find_package_stores("/snap/node/1/bin/node") == ("/snap",)
    assert find_package_stores("/snapshots/bin/node") == ()


@pytest.mark.needs("g++")
def test_judge_runs_program_when_compiler_has_private_lib64(workspace):
    """The wrapper script simulates a GCC that was built from source and has no static library."""
    library = workspace.path / "gcc/lib64/libstdc++.so"
    library.parent.mkdir(parents=True)
    marker = workspace.write("marker.c", "int marker(void) { return 3; }")
    subprocess.run(
        ["gcc", "-shared", "-Wl,-soname,libmarker.so", marker, "-o", library.with_name("libmarker.so")], check=True
    )
    library.touch()
    script = f"""
        #!/bin/sh
        case "$1" in
            -v) echo "gcc version 99" ;;
            -print-file-name=libstdc++.so) echo {library} ;;
            -print-file-name=*) echo none ;;
            *) exec {shutil.which("g++")} "$@" {library.with_name("libmarker.so")} ;;
        esac
    """
    workspace.write("gcc/bin/g++", script).chmod(0o755)
    prepend_to_path(workspace, "gcc/bin")
    program = '#include <cstdio>\nextern "C" int marker();\nint main() { printf("%d DRR", marker()); }'
    result = workspace.judge_program("a.cpp", program)
    assert result["verdict"] == "AC", result["message"]


@pytest.mark.needs("g++")
def test_precompiled_header_does_not_change_verdicts(workspace):
    programs = {
        f"{number}.cpp": (ACCEPTED_SUBMISSIONS / "bfs.cpp").read_text() + f"// {number}\n" for number in range(5)
    }
    programs |= {
        "6.cpp": '#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\nint main() { printf("%d DRR", sizeof(std::vector<int>) > 24 ? 3 : 0); }',
        "7.cpp": '#include <bits/stdc++.h>\nusing namespace std;\nint visit = 3;\nint main() { cout << visit << " DRR"; }',
        "8.cpp": "int main() { std::vector<int> missing_its_header; }",
    }
    assert get_verdicts(judge_submissions(workspace, programs, "", "-j", 1)) == ["AC"] * 7 + ["CE"]
    assert max(entry.stat().st_size for entry in os.scandir(workspace.path / "cache/maze-grader/builds")) > 20_000_000


@pytest.mark.needs("g++")
def test_shared_header_set_applies_only_to_sources_that_include_it(workspace):
    main = 'int main() { std::array<int, 1> distances{3}; std::optional<int> x; printf("%d DRR", distances[0]); }'
    includes = "#include <cstdio>\n#include <array>\n"
    programs = {f"{number}.cpp": f"#include <optional>\n{includes}{main} // {number}" for number in range(5)}
    programs["missing_optional.cpp"] = includes + main
    assert get_verdicts(judge_submissions(workspace, programs, "", "-j", 1)) == ["AC"] * 5 + ["CE"]
    assert max(entry.stat().st_size for entry in os.scandir(workspace.path / "cache/maze-grader/builds")) > 2_000_000


@pytest.mark.needs("javac")
def test_java_batch_isolates_submissions_from_each_other(workspace):
    programs = {
        "a": {"Main.java": JAVA_PROGRAM % "Main", "Helper.java": "class Helper { static int CANARY; }"},
        "b.java": "public class Main { public static void main(String[] a) { new Helper(); } }",
        "c.java": "class Library {}",
        "d.java": (JAVA_PROGRAM % "Main").replace("DRR", "RRD"),
    }
    results = judge_submissions(workspace, programs, "", "-j", 1)
    assert get_verdicts(results) == ["AC", "CE", "CE", "WA"]
    assert results["b.java"]["message"].startswith("./Main.java:1: error: cannot find symbol")
    assert "no class has a `main`" in results["c.java"]["message"]


@pytest.mark.needs("g++")
def test_compile_error_comes_from_default_language_standard(workspace):
    result = workspace.judge_program("a.cpp", "int main() { nope; other; }")
    assert (result["verdict"], "nope" in result["message"], "other" in result["message"]) == ("CE", True, True)


def collect_verdicts_across_file_change(workspace, file, template, submissions, suite=""):
    """Judge three times, changing `file` before the third run while preserving its inode, size and mtime."""
    actual_verdicts = []
    for answer in ("3 DRR", "3 DRR", "3 RRD"):
        if not file.exists() or file.read_text() != template % answer:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(template % answer)
            os.utime(file, (1, 1))
        actual_verdicts += get_verdicts(judge_submissions(workspace, submissions, suite))
    return actual_verdicts


def test_cached_verdict_is_invalidated_when_readable_header_changes(workspace):
    program = "#include <stdio.h>\n#include <course/all.h>\nint main() { puts(ANSWER); }"
    suite = "languages: {c: {flags: ['-I{suite}/../library'], readable: [../library]}}"
    header = workspace.path / "library/course/all.h"
    verdicts = collect_verdicts_across_file_change(workspace, header, '#define ANSWER "%s"', {"a.c": program}, suite)
    assert verdicts == ["AC", "AC", "WA"]


def test_cached_verdict_is_invalidated_when_compiler_header_changes(workspace):
    wrapper = f'#!/bin/sh\n[ "$1" = -v ] || exec {shutil.which("gcc")} -I{workspace.path}/gcc/include "$@"\n'
    workspace.write("gcc/bin/gcc", wrapper).chmod(0o755)
    prepend_to_path(workspace, "gcc/bin")
    program = "#include <stdio.h>\n#include <sys/course.h>\nint main() { puts(ANSWER); }"
    header = workspace.path / "gcc/include/sys/course.h"
    verdicts = collect_verdicts_across_file_change(workspace, header, '#define ANSWER "%s"', {"a.c": program})
    assert verdicts == ["AC", "AC", "WA"]


@pytest.fixture
def site_packages(workspace):
    venv.create(workspace.path / "environment", symlinks=True)
    prepend_to_path(workspace, "environment/bin")
    return next(Path(workspace.path, "environment/lib").glob("python*/site-packages"))


@pytest.mark.parametrize("import_line", ["from course.answers import A", "A = __import__('course.answers').answers.A"])
def test_cached_verdict_is_invalidated_when_installed_package_changes(workspace, site_packages, import_line):
    module = site_packages / "course/answers.py"
    verdicts = collect_verdicts_across_file_change(workspace, module, "A = '%s'", {"a.py": f"{import_line}\nprint(A)"})
    assert verdicts == ["AC", "AC", "WA"]


def test_cached_verdict_is_invalidated_when_editable_install_changes(workspace, site_packages):
    (site_packages / "course.pth").write_text(str(workspace.path / "project"))
    submissions = {"a.py": "import os, course\nprint(course.A)"}
    actual_verdicts = []
    for answer in ("3 DRR", "3  RRD"):
        workspace.write("project/course.py", f"A = '{answer}'")
        actual_verdicts += get_verdicts(judge_submissions(workspace, submissions, "", "--no-sandbox"))
    assert actual_verdicts == ["AC", "WA"]


def test_cached_verdict_is_reused_when_program_uses_only_standard_library(workspace):
    submissions = {
        "a.c": C_PROGRAM,
        "b": {"main.py": "import os.path as p, sys\nfrom lib import A\nprint(A)", "lib.py": "A = '3 DRR'"},
    }
    for _ in range(2):
        judge_submissions(workspace, submissions)
    assert workspace.read_report()["reused"] == 2


def test_fingerprint_files_returns_none_above_file_limit(workspace, monkeypatch):
    monkeypatch.setattr(fingerprint, "MAX_FINGERPRINT_FILES", 2)
    for name in ("library/a", "library/b/c", "library/b/d"):
        workspace.write(name, "")
    assert fingerprint.fingerprint_files([str(workspace.path / "library")]) is None


def test_fingerprint_files_handles_symlink_cycle(workspace):
    workspace.write("library/a", "")
    (workspace.path / "library/cycle").symlink_to(".")
    assert fingerprint.fingerprint_files([str(workspace.path / "library")])


@pytest.mark.needs("gcc")
def test_static_link_resolves_weak_pthread_symbols(workspace):
    """The program references the functions as a libstdc++ built for glibc before 2.34 does."""
    program = """
        #include <pthread.h>
        #include <stdio.h>
        #pragma weak pthread_create
        #pragma weak pthread_join
        void *print_answer(void *argument) { puts("3 DRR"); return argument; }
        int main(void) { pthread_t thread; pthread_create(&thread, 0, print_answer, 0); pthread_join(thread, 0); }
    """
    assert workspace.judge_program("a.c", program)["verdict"] == "AC"


@pytest.mark.parametrize(
    ("file_name", "text", "expected_name"),
    [
        ("ana-lee.java", "void main() {}", "_ana_lee.java"),
        ("src/20231234.java", "void main() {}", "src/_20231234.java"),
        ("final.java", "public static void main (String[] args) {}", "_final.java"),
        ("Main (1).java", "void main() {}", "_Main__1_.java"),
        ("Solver.java", "public record Cell(int row) {} void main() {}", "Solver.java"),
        ("ana-lee.java", "class Solver { void main() {} } // void main() {}", "ana-lee.java"),
        ("ana-lee.java", "public class Solver { void main() {} }", "Solver.java"),
    ],
)
def test_java_source_file_is_named_after_a_valid_class_name(file_name, text, expected_name):
    source = Source(java.LANGUAGE, {file_name: text.encode()}, (file_name,))
    assert java.LANGUAGE.prepare_source(source).compiled_files == (expected_name,)


@pytest.mark.needs("go")
def test_go_build_reuses_standard_library_but_not_other_submissions_packages(workspace):
    """-trimpath disables the precompiled library of Go 1.19. -v lists the compiled packages in the error message."""
    suite = "languages: {go: {flags: [-trimpath, -v]}}"
    files = {
        "go.mod": "module maze\n",
        "answer/answer.go": 'package answer\nconst Text = "3 DRR"\n',
        "main.go": 'package main\nimport ("fmt"; "maze/answer")\nfunc main() { fmt.Println(answer.Text) }\n',
    }
    invalid_files = files | {"main.go": files["main.go"] + "var _ = undefinedName\n"}
    results = judge_submissions(workspace, {"a": files, "b": invalid_files}, suite, "-j", 1)
    assert get_verdicts(results) == ["AC", "CE"]
    assert {"runtime", "fmt", "maze/answer"} & set(results["b"]["message"].splitlines()) == {"maze/answer"}
