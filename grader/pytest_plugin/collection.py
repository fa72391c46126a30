"""Collects cases as pytest items, which use the same checking code as `grader check`."""

import os
from collections.abc import Callable, Generator, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from grader.answers.problem import Problem
from grader.cases import reader
from grader.cases.maze_files import MazeFileCache
from grader.errors import GraderError
from grader.mazes.rules import PathRule
from grader.pytest_plugin.protocol import CallOnlyItem
from grader.reports.common.escaping import escape_for_terminal, escape_to_single_line
from grader.runners.check.case import (
    CheckResult,
    CheckSettings,
    check_expected_answer,
    convert_call_result,
    load_solver_problem,
)
from grader.suites.discovery import CaseFile, discover_case_files
from grader.util.filesystem import read_bytes

if TYPE_CHECKING:
    import pluggy

    from grader.solvers.process import SolverProcess

type EntryOrError = reader.CaseEntry | GraderError


class MazePlugin:
    """The hooks of a process that collects and runs the `--maze-cases`."""

    def __init__(self, config: pytest.Config) -> None:
        self.path_rule = PathRule(config.option.maze_paths) if config.option.maze_paths else None
        self.case_paths = [os.path.abspath(path) for path in config.option.maze_cases]
        self.solver: SolverProcess | None = None
        self.usage_error = ""
        try:
            self.case_files = discover_case_files(self.case_paths)
            if config.option.maze_solver:
                self.solver = _start_solver(config.option.maze_solver)
        except GraderError as error:
            self.usage_error = escape_for_terminal(str(error))

    def pytest_collection(self) -> None:
        if self.usage_error:  # an xdist worker can report it only after its session has started
            raise pytest.UsageError(self.usage_error)
        try:
            if self.solver:
                self.solver.wait_for_import()
        except GraderError as error:
            raise pytest.UsageError(escape_for_terminal(str(error))) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            directory = Path(os.path.commonpath(self.case_paths))
            name = directory.relative_to(collector.config.rootpath, walk_up=True).as_posix()
            case_collector = MazeCaseCollector.from_parent(
                collector, name=name, nodeid=name, path=directory, plugin=self
            )
            report.result.append(case_collector)
        return report

    def pytest_unconfigure(self) -> None:
        if self.solver:
            self.solver.close()


def _start_solver(name: str) -> SolverProcess:
    from grader.solvers.process import SolverProcess  # lazy import: speeds up runs without a solver
    from grader.solvers.solver import Solver

    return SolverProcess(Solver.from_reference(name), import_in_background=True)


class MazeCaseCollector(pytest.Collector):
    """The collector of all cases under the `--maze-cases` paths."""

    def __init__(self, *, plugin: MazePlugin, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plugin = plugin

    def collect(self) -> Iterator[MazeCaseItem]:
        paths_by_id: dict[str, str] = {}
        maze_files = MazeFileCache()
        get_settings = cache(partial(CheckSettings.from_suite, path_rule=self.plugin.path_rule))
        # pytest looks these two up by file, and most items have a file of their own.
        get_hook_relay = cache(self.session.gethookproxy)
        get_relative_prefix = cache(partial(_get_relative_prefix, root_directory=self.config.rootpath))
        for file in self.plugin.case_files:
            settings, path = get_settings(file.suite), Path(file.path)
            directory, file_name = os.path.split(file.path)
            for case_id, load_entry in _list_entry_loaders(file, settings, maze_files):
                if case_id in paths_by_id:
                    message = f"the case id {case_id} is also used in {paths_by_id[case_id]}; rename one"
                    load_entry = partial(GraderError, message)
                paths_by_id[case_id] = file.path
                yield MazeCaseItem.from_parent(
                    self,
                    name=escape_to_single_line(case_id),
                    path=path,
                    relative_path=get_relative_prefix(directory) + file_name,
                    hook_relay=get_hook_relay(directory),
                    load_entry=load_entry,
                    settings=settings,
                    known_failure=settings.known_failures.find_explanation(case_id),
                    solver=self.plugin.solver,
                )


def _list_entry_loaders(
    file: CaseFile, settings: CheckSettings, maze_files: MazeFileCache
) -> list[tuple[str, Callable[[], EntryOrError]]]:
    """Return the id of each case in `file`, with a function that returns its entry.

    A file with one case is parsed only on that call, because every xdist worker collects all files but runs only some.
    """
    try:
        data = read_bytes(file.path)
        if not reader.may_contain_multiple_cases(data) and b"\\" not in data:  # an escape could spell `queries`
            return [(file.id, partial(_parse_only_entry, settings, file.path, data, maze_files))]
        entries = settings.parse_entries(file.path, data, maze_files)
    except GraderError as error:
        return [(file.id, partial(error.with_location, file.path))]
    return [(file.id + entry.id_suffix, partial(entries.__getitem__, index)) for index, entry in enumerate(entries)]


def _parse_only_entry(settings: CheckSettings, path: str, data: bytes, maze_files: MazeFileCache) -> EntryOrError:
    try:
        (entry,) = settings.parse_entries(path, data, maze_files)
    except GraderError as error:
        return error
    return entry


def _get_relative_prefix(directory: str, root_directory: Path) -> str:
    """Return `directory` relative to `root_directory` with a trailing separator, or "" if they are equal."""
    relative_path = os.path.relpath(directory, root_directory)
    return "" if relative_path == os.curdir else relative_path + os.sep


class MazeCaseItem(CallOnlyItem):
    """One case, or one file that cannot be read."""

    def __init__(
        self,
        *,
        relative_path: str,
        hook_relay: pluggy.HookRelay,
        load_entry: Callable[[], EntryOrError],
        settings: CheckSettings,
        known_failure: str,
        solver: SolverProcess | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.relative_path = relative_path
        self.hook_relay = hook_relay
        self.load_entry = load_entry
        self.settings = settings
        self.known_failure = known_failure
        self.adds_marker = bool(known_failure)
        self.solver = solver

    @property
    def ihook(self) -> pluggy.HookRelay:
        return self.hook_relay

    @cached_property
    def entry(self) -> EntryOrError:
        return self.load_entry()

    @cached_property
    def problem(self) -> Problem | GraderError:
        """The solver's input, or the reason why the case is invalid."""
        try:
            return self.entry if isinstance(self.entry, GraderError) else load_solver_problem(self.entry, self.settings)
        except GraderError as error:
            return error

    @cached_property
    def location(self) -> tuple[str, int, str]:
        line = self.entry.line if isinstance(self.entry, GraderError) else self.entry.node.line
        return self.relative_path, max(line - 1, 0), self.name

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.location[1], self.name

    def runtest(self) -> None:
        try:
            explanation = self._describe_failure(self._check_case())
        except GraderError as error:
            explanation = str(error.with_location(os.path.relpath(self.path)))
        for name in ("entry", "problem"):  # items live until the session ends, so they must not retain their mazes
            vars(self).pop(name, None)
        if explanation:
            pytest.fail(escape_for_terminal(explanation), pytrace=False)

    def _check_case(self) -> CheckResult:
        """Return the result of the case. Raise GraderError if the case is invalid."""
        if isinstance(self.entry, GraderError):
            raise self.entry
        if self.solver is None:
            return check_expected_answer(self.entry, self.settings)
        if isinstance(self.problem, GraderError):
            raise self.problem
        # The solver works on each case while this process reports the previous one and reads the next one.
        next_problem = self.successor.problem if isinstance(self.successor, MazeCaseItem) else None
        call_result = self.solver.call(self.problem, self.settings.time_limit_seconds)
        if call_result.fault is None and isinstance(next_problem, Problem):
            self.solver.start_call(next_problem)
        return convert_call_result(call_result, self.problem, self.entry.node.line)

    def _describe_failure(self, check_result: CheckResult) -> str:
        """Return the failure description, or "" if the case has passed."""
        # The marker is added only now, so that it does not excuse an invalid case.
        if self.known_failure:
            self.add_marker(pytest.mark.xfail(reason=escape_for_terminal(self.known_failure), strict=False))
        if check_result.fault is None:
            return ""
        from grader.reports.formats.console import format_failure  # lazy import: speeds up passing runs

        return format_failure(
            check_result.to_result(self.name, os.path.relpath(self.path)),
            check_result.create_failure_detail(),
            is_solver_failure=self.solver is not None,
        )
