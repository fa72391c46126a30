"""Adds the language's driver to a function submission, which is then built and run like any program."""

from collections.abc import Callable

from grader.drivers import cpp, java, javascript, leetcode, python
from grader.drivers.signatures import LANGUAGE_DISPLAY_NAMES
from grader.errors import SubmissionError
from grader.languages.base import Source
from grader.protocols.function.model import FunctionSpec

_DRIVER_FACTORIES: dict[str, Callable[[Source, FunctionSpec], Source]] = {
    "python": python.add_python_driver,
    "java": java.add_java_driver,
    "cpp": cpp.add_cpp_driver,
    "javascript": javascript.add_javascript_driver,
    "typescript": javascript.add_javascript_driver,
}


def add_driver(source: Source, function: FunctionSpec) -> Source:
    """Return `source` with a driver that calls `function`. Raise `SubmissionError` if its language has no driver."""
    factories, display_names = _DRIVER_FACTORIES, tuple(LANGUAGE_DISPLAY_NAMES.values())
    if leetcode.has_fixed_types(function):
        factories, display_names = (
            factories | leetcode.DRIVER_FACTORIES,
            display_names + leetcode.LEETCODE_LANGUAGE_NAMES,
        )
    if source.language.name not in factories:
        *first_names, last_name = display_names
        raise SubmissionError(
            f"this problem asks for the function `{function.names[0]}`, in {', '.join(first_names)} or {last_name}; "
            f"the submission is in {source.language.name}"
        )
    return factories[source.language.name](source, function)


def strip_driver_from_error(message: str) -> str:
    """Return the compiler output `message` without the parts that come from the driver."""
    return cpp.strip_driver_diagnostics(message) if "grader_driver" in message else java.strip_injected_code(message)
