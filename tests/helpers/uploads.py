"""Builds test submissions and archives, and judges many of them in one run."""

import io
import tarfile
import zipfile

from helpers.toolchains import COMMANDS_BY_LANGUAGE
from helpers.workspace import OPEN_CASE, Workspace, require_commands

PYTHON_PROGRAM = 'print("3 DRR")\n'
JAVA_PROGRAM = 'public class %s { public static void main(String[] a) { System.out.println("3 DRR"); } }'
C_PROGRAM = '#include <stdio.h>\nint main(void) { puts("3 DRR"); }\n'


def to_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def make_zip(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def make_tar(files, mode="w:gz", **options):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode, **options) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(to_bytes(content))
            archive.addfile(entry, io.BytesIO(to_bytes(content)))
    return data.getvalue()


def write_files(workspace, directory, files):
    """Write `files` under `directory`. A value that is a dict becomes a subdirectory."""
    (workspace.path / directory).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if isinstance(content, dict):
            write_files(workspace, f"{directory}/{name}", content)
        else:
            workspace.write(f"{directory}/{name}", to_bytes(content))


def judge_submissions(workspace, submissions, suite="", *options):
    """Judge `submissions` on the open 2x3 maze. Return each result by name, with its `build_note` added."""
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/suite.yaml", f"counterexamples: false\n{suite}")
    write_files(workspace, "all", submissions)
    workspace.run("judge", "all", *options)
    notes = {name: record.get("build_note", "") for name, record in workspace.read_report()["entrants"].items()}
    return {
        record["submission"]: record | {"build_note": notes[record["submission"]]}
        for record in workspace.read_report()["results"]
    }


def make_language_judge(tmp_path_factory, programs):
    """Return a function that maps a language to the results of its `programs`, judging each language on first use."""

    results_by_language = {}

    def get_results(language):
        require_commands(*COMMANDS_BY_LANGUAGE[language])
        if language not in results_by_language:
            results_by_language[language] = {}  # a failed run is not repeated for each program
            workspace = Workspace(tmp_path_factory.mktemp(language))
            results_by_language[language] = judge_submissions(workspace, programs[language], "limits: {time: 10s}")
        return results_by_language[language]

    return get_results


def list_program_ids(programs):
    return [(language, name) for language, language_programs in programs.items() for name in language_programs]
