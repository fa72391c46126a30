"""A shorter run protocol for case items. It reports the same events as pytest's protocol.

pytest spends about as long on a test's setup, output capture and teardown as a solver does on a small maze. A case has
no fixtures, and the solver's process captures its own output, so this protocol runs only the call phase. The passing
setup and teardown reports are derived from the call's report. Under pytest-xdist the controller derives them, which
saves four of the six messages that a worker sends for a test.

An item with a marker uses pytest's protocol. So do all items if another plugin or a conftest.py has a runtest hook.
"""

from collections.abc import Generator
from functools import cached_property
from typing import Literal

import pytest

_RUNTEST_HOOK_SUFFIXES = ("protocol", "logstart", "setup", "call", "teardown", "makereport", "logreport", "logfinish")
# An xdist worker's hooks are in a module that execnet names `__channelexec__`.
_COMPATIBLE_MODULE_PREFIXES = ("_pytest.", "xdist.", "__channelexec__", __name__)
_CALL_ONLY_ATTRIBUTE = "maze_is_call_only"


class CallOnlyItem(pytest.Item):
    """An item that needs no setup or teardown. If `adds_marker` is true, `runtest` may add a marker to it."""

    adds_marker = False
    successor: pytest.Item | None = None  # an item that is certain to run next if this one passes


class CallOnlyProtocol:
    """The hooks that run a `CallOnlyItem`."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.is_xdist_worker = hasattr(config, "workerinput")

    @cached_property
    def is_enabled(self) -> bool:
        """Whether no option or plugin depends on pytest's protocol. It is first read after collection."""
        return not any(self.config.getoption(name, False) for name in ("setuponly", "setupshow", "usepdb")) and all(
            getattr(implementation.function, "__module__", "").startswith(_COMPATIBLE_MODULE_PREFIXES)
            for suffix in _RUNTEST_HOOK_SUFFIXES
            for implementation in getattr(self.config.hook, f"pytest_runtest_{suffix}").get_hookimpls()
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        if not isinstance(item, CallOnlyItem) or item.adds_marker or not self.is_enabled or _has_markers(item):
            return None
        if nextitem is None or nextitem.parent is not item.parent:
            return None  # pytest's protocol tears down the parent and the session's fixtures
        item.successor = None if _has_markers(nextitem) else nextitem
        hook = item.ihook
        if not self.is_xdist_worker:
            hook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        call = pytest.CallInfo.from_call(item.runtest, "call", reraise=KeyboardInterrupt)
        report = pytest.TestReport.from_item_and_call(item, call)
        setattr(report, _CALL_ONLY_ATTRIBUTE, True)
        hook.pytest_runtest_logreport(report=report)
        if report.failed:
            hook.pytest_exception_interact(node=item, call=call, report=report)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None]:
        """Surround the report of a call-only run with the events that were omitted."""
        if self.is_xdist_worker or not vars(report).pop(_CALL_ONLY_ATTRIBUTE, False):
            return (yield)
        hook = self.config.hook
        if hasattr(report, "node"):  # from an xdist worker
            hook.pytest_runtest_logstart(nodeid=report.nodeid, location=report.location)
        hook.pytest_runtest_logreport(report=_create_passing_report(report, "setup", report.start))
        yield
        hook.pytest_runtest_logreport(report=_create_passing_report(report, "teardown", report.stop))
        hook.pytest_runtest_logfinish(nodeid=report.nodeid, location=report.location)
        return None


def _has_markers(item: pytest.Item) -> bool:
    return any(node.own_markers for node in item.iter_parents())


def _create_passing_report(
    call_report: pytest.TestReport, phase: Literal["setup", "teardown"], timestamp: float
) -> pytest.TestReport:
    """Return the report of an empty `phase`. It keeps the attributes that xdist has added to `call_report`."""
    report = pytest.TestReport.__new__(pytest.TestReport)
    vars(report).update(vars(call_report))
    report.when, report.outcome, report.longrepr = phase, "passed", None
    report.start, report.stop, report.duration = timestamp, timestamp, 0.0
    return report
