"""Shortest paths in mazes, and a judge for programs that find them.

Public names are imported lazily, because pytest loads this package in every project that has it installed.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from grader.version import VERSION as __version__

if TYPE_CHECKING:
    from grader.answers.checker import Fault
    from grader.answers.verdict import Reason, Verdict
    from grader.api.cases import Case, load_cases
    from grader.api.check import check
    from grader.api.judge import judge
    from grader.api.merge import merge
    from grader.api.report import Report
    from grader.errors import GraderError, MachineError
    from grader.mazes.maze import Maze
    from grader.mazes.search.engine import distances, solve
    from grader.mazes.search.solution import Solution
    from grader.results.run import Result
    from grader.results.scoring.scores import Score

_MODULE_BY_NAME = {
    "Case": "api.cases",
    "Fault": "answers.checker",
    "GraderError": "errors",
    "MachineError": "errors",
    "Maze": "mazes.maze",
    "Reason": "answers.verdict",
    "Report": "api.report",
    "Result": "results.run",
    "Score": "results.scoring.scores",
    "Solution": "mazes.search.solution",
    "Verdict": "answers.verdict",
    "check": "api.check",
    "distances": "mazes.search.engine",
    "judge": "api.judge",
    "load_cases": "api.cases",
    "merge": "api.merge",
    "solve": "mazes.search.engine",
}
__all__ = [
    "Case",
    "Fault",
    "GraderError",
    "MachineError",
    "Maze",
    "Reason",
    "Report",
    "Result",
    "Score",
    "Solution",
    "Verdict",
    "__version__",
    "check",
    "distances",
    "judge",
    "load_cases",
    "merge",
    "solve",
]

if not TYPE_CHECKING:  # a module-level `__getattr__` would make a type checker accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"grader.{_MODULE_BY_NAME[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
