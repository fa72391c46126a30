"""Loading of a suite for judging: each case is verified by the engine, and the cases are grouped into batches."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.problem import Problem
from grader.cases import reader
from grader.cases.maze_files import MazeFileCache
from grader.errors import GraderError
from grader.suites.discovery import CaseFile
from grader.suites.settings import ScoringGroup, Suite
from grader.suites.verification import make_wrong_expected_error, verify_entry
from grader.util.filesystem import read_bytes
from grader.util.text import abbreviate_names

_MAX_LISTED_ERRORS = 20
_MIN_FILES_PER_PROCESS = 150
_MAX_LOADING_PROCESSES = 8  # beyond this, receiving the cases takes longer than reading them


class JudgedCase(Struct, frozen=True):
    """The id, file location and suite settings of a case. This is an abstract base class."""

    id: str
    file: str
    line: int
    suite: Suite

    @property
    def problems(self) -> Sequence[Problem]:
        """The mazes of the case. It is empty for test files that no protocol describes."""
        raise NotImplementedError

    @property
    def max_batch_size(self) -> int:
        """The number of cases that may share one run."""
        raise NotImplementedError

    @property
    def accepts_integer_answer(self) -> bool:
        """Whether `1` may replace an answer of `1.0`, which spreadsheet tools write for an integer."""
        raise NotImplementedError

    def list_secret_paths(self) -> list[str]:
        """Return the directories and symlinks that contain the data of the case."""
        raise NotImplementedError


class SuiteCase(JudgedCase, frozen=True):
    """A verified case from a case file."""

    problem: Problem
    maze_file: str

    @property
    def problems(self) -> Sequence[Problem]:
        return (self.problem,)

    @property
    def max_batch_size(self) -> int:
        return self.suite.protocol.batch.size

    @property
    def accepts_integer_answer(self) -> bool:
        return True

    def list_secret_paths(self) -> list[str]:
        return [get_secret_path(path) for path in (self.file, self.maze_file) if path]


def get_secret_path(path: str) -> str:
    """Return the path that hides the file `path`: its directory, or the symlink, whose target may be elsewhere."""
    return path if os.path.islink(path) else os.path.dirname(path)


type Batch = tuple[JudgedCase, ...]  # the cases in the input of one run


def load_suite_cases(files: list[CaseFile], enforce_constraints: bool = True, jobs: int = 1) -> list[SuiteCase]:
    """Return the verified cases of `files`, sorted by id, or raise one `GraderError` that lists the invalid ones.

    With `enforce_constraints`, a case that violates a required constraint of its protocol is invalid. Many files are
    divided among up to `jobs` processes.
    """
    read_files = partial(_read_case_files, enforce_constraints=enforce_constraints)
    if (process_count := min(jobs, _MAX_LOADING_PROCESSES, len(files) // _MIN_FILES_PER_PROCESS)) > 1:
        from grader.parallel.background import map_slices  # lazy: small suites do not import multiprocessing

        cases_by_file = map_slices(read_files, files, process_count)
    else:
        cases_by_file = read_files(files)
    return collect_valid_cases(
        # Another process returns copies of the suites, which would each fill their own caches.
        case if isinstance(case, GraderError) else replace(case, suite=file.suite)
        for file, cases in zip(files, cases_by_file, strict=True)
        for case in cases
    )


def collect_valid_cases[CaseType: JudgedCase](cases_and_errors: Iterable[CaseType | GraderError]) -> list[CaseType]:
    """Return the cases sorted by id, or raise one `GraderError` that lists the errors and the duplicate ids."""
    cases: dict[str, CaseType] = {}
    errors: list[GraderError] = []
    for case in cases_and_errors:
        if isinstance(case, GraderError):
            errors.append(case)
        elif (first_case := cases.setdefault(case.id, case)) is not case:
            message = f"duplicate case id {case.id}, also used at {first_case.file}:{first_case.line}; rename one"
            errors.append(GraderError(message, case.file, case.line))
    if errors:
        raise _combine_errors(errors)
    return [cases[case_id] for case_id in sorted(cases)]


def _combine_errors(errors: list[GraderError]) -> GraderError:
    messages = list(dict.fromkeys(map(str, errors)))
    if len(messages) == 1:
        return errors[0]
    lines = ["the cases have errors:", *messages[:_MAX_LISTED_ERRORS]]
    if len(messages) > _MAX_LISTED_ERRORS:
        lines.append(f"and {len(messages) - _MAX_LISTED_ERRORS} more")
    return GraderError("\n  ".join(lines))


def _read_case_files(files: list[CaseFile], enforce_constraints: bool) -> list[list[SuiteCase | GraderError]]:
    maze_files = MazeFileCache()
    return [list(_read_verified_cases(file, maze_files, enforce_constraints)) for file in files]


def _read_verified_cases(
    file: CaseFile, maze_files: MazeFileCache, enforce_constraints: bool
) -> Iterator[SuiteCase | GraderError]:
    suite = file.suite
    if suite.checker:
        yield GraderError("`checker` in suite.yaml is for test files, but this is a case file; remove one", file.path)
        return
    try:
        entries = reader.read_entries(file.path, read_bytes(file.path), suite.legend, suite.rules, maze_files)
    except GraderError as error:
        yield error
        return
    for entry in entries:
        try:
            verification = verify_entry(entry, suite.rules)
        except GraderError as error:
            yield error
            continue
        if verification.fault:
            yield make_wrong_expected_error(verification.fault, entry)
        elif enforce_constraints and (
            constraint := suite.protocol.required_constraints.find_violation(verification.problem)
        ):
            message = f"the protocol promises {constraint}; change the case or the protocol"
            yield GraderError(message, file.path, entry.node.line)
        else:
            case_id = file.id + entry.id_suffix
            yield SuiteCase(case_id, file.path, entry.node.line, suite, verification.problem, entry.document.maze_file)


def format_constraint_warnings(cases: Iterable[JudgedCase]) -> list[str]:
    """Return a warning if `cases` violate lenient constraints. It contains a case id, so it is for organisers only."""
    violations = [
        (case.id, constraint)
        for case in cases
        if case.suite.protocol.lenient
        and (constraint := next(filter(None, map(case.suite.protocol.constraints.find_violation, case.problems)), None))
    ]
    if not violations:
        return []
    case_ids, constraints = zip(*violations, strict=True)
    return [
        f"{abbreviate_names(case_ids)} is outside the problem's statement, which promises {constraints[0]}; "
        "programs written for that statement may fail it"
    ]


def group_into_batches[CaseType: JudgedCase](cases: Sequence[CaseType]) -> list[tuple[CaseType, ...]]:
    """Split `cases` into batches. A batch comes from one directory and never mixes hidden and visible cases."""
    cases_by_directory: dict[tuple[str, bool], list[CaseType]] = {}
    for case in cases:
        cases_by_directory.setdefault((os.path.dirname(case.file), case.suite.is_hidden), []).append(case)
    batches = [
        batch
        for directory_cases in cases_by_directory.values()
        for batch in batched(directory_cases, directory_cases[0].max_batch_size, strict=False)
    ]
    return sorted(batches, key=lambda batch: batch[0].id)


def get_batch_problems(batch: Batch) -> list[Problem]:
    return [problem for case in batch for problem in case.problems]


def assign_scoring_groups(cases: Sequence[JudgedCase]) -> list[ScoringGroup | None]:
    """Return the scoring group of each case. If no suite file sets `points`, all cases form one group worth 100."""
    if any(case.suite.group for case in cases):
        return [case.suite.group for case in cases]
    return [ScoringGroup(".", "100", cases[0].suite.root_scoring)] * len(cases)
