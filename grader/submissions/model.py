"""The `Submission` record, and its construction from uploaded files."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from grader.errors import GraderError, SubmissionError
from grader.languages.base import Source
from grader.submissions.answer_files import AnswerFiles
from grader.submissions.archive_selection import extract_archives
from grader.submissions.build_settings import BuildSettings
from grader.submissions.sources import assemble_source
from grader.submissions.upload_files import UploadFile, read_upload_files
from grader.util.compressed_files import FileContents

_MAX_LISTED_NAMES = 5
_BUILD_ARTIFACT_EXTENSIONS = (".class", ".o", ".obj", ".exe", ".gch", ".pyc", ".so", ".ppu")
_ARCHIVE_EXTENSIONS = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz")
_EXECUTABLE_SIGNATURES = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # Linux, macOS
_REMEDIES_BY_EXTENSION = {
    (".ipynb",): "a notebook cannot be run: export it as a Python script, and submit the .py file",
    (".rar", ".7z", ".zst"): "that kind of archive cannot be opened: make a zip",
    _ARCHIVE_EXTENSIONS: "an archive inside an archive is not opened: submit the inner archive",
    _BUILD_ARTIFACT_EXTENSIONS: "submit the source code, not what was built from it",
}


class Submission(Struct, frozen=True):
    """One submission. Exactly one of `source`, `answers` and `error` is set."""

    id: str
    source: Source | None = None
    answers: FileContents | None = None  # by case id
    error: str = ""  # why it cannot be built
    path: str = ""  # the file, directory or download that it came from
    expected_verdict: str = ""  # the label of its verdict directory
    contestant: str = ""  # empty if `id` is also the contestant's name
    attempt_number: int = 0  # starts at 1; 0 without --attempts
    is_late: bool = False
    student_name: str = ""  # the name in an LMS
    lms_id: str = ""


def create_submission(
    name: str, list_files: Callable[[], Iterable[UploadFile]], build_settings: BuildSettings
) -> Submission:
    """Return the submission `name`, made from the files that `list_files` yields.

    Invalid files set `Submission.error`. An I/O error is not the contestant's fault, so it raises `GraderError`.
    """
    try:
        uploaded_files = extract_archives(read_upload_files(list_files()), build_settings)
        # make could treat a stale binary as up to date, and a.out could be mistaken for an answer file.
        files = {name: data for name, data in uploaded_files.items() if not _is_build_artifact(name, data)}
        if source := assemble_source(files, build_settings):
            return Submission(name, source)
    except SubmissionError as error:
        return Submission(name, error=error.message)
    except OSError as error:
        raise GraderError(f"cannot read this submission: {error.strerror}", error.filename or name) from None
    if answers := AnswerFiles(files):
        return Submission(name, answers=answers)
    return Submission(name, error=_describe_missing_source(sorted(uploaded_files), build_settings))


def _is_build_artifact(name: str, data: bytes) -> bool:
    return name.endswith(_BUILD_ARTIFACT_EXTENSIONS) or data.startswith(_EXECUTABLE_SIGNATURES)


def _describe_missing_source(names: list[str], build_settings: BuildSettings) -> str:
    if not names:
        return "the submission contains no files"
    contents = f"it contains only {', '.join(names[:_MAX_LISTED_NAMES])}"
    for extensions, remedy in _REMEDIES_BY_EXTENSION.items():
        if any(name.lower().endswith(extensions) for name in names):
            return f"no source file in a known language; {contents}; {remedy}"
    known_extensions = " ".join(
        extension for language in build_settings.languages.values() for extension in language.extensions
    )
    return f"no source file in a known language ({known_extensions}); {contents}; `languages` in suite.yaml can add one"
