"""The interface between a statement and the two kinds of submission: a program and a function."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from string.templatelib import Template

from grader.protocols.function.model import FunctionSpec
from grader.protocols.model import IOProtocol
from grader.statement.document import Block, Section, make_bullet_list, make_paragraph
from grader.statement.function_io import build_function_blocks
from grader.statement.program_io import build_input_blocks, build_output_blocks
from grader.submissions.build_settings import BuildSettings


class InterfaceDescription(ABC):
    """The parts of a statement that depend on how a submission gets its input and returns its answer."""

    input_title: str
    output_noun: str

    def __init__(self, protocol: IOProtocol) -> None:
        self.protocol = protocol

    @abstractmethod
    def build_io_sections(self) -> list[Section]:
        """Return the sections that define the input and the answer."""

    @abstractmethod
    def build_language_blocks(self, build_settings: BuildSettings) -> Iterator[Block]:
        """Yield the list of accepted languages, unless `build_io_sections` includes it."""

    @abstractmethod
    def describe_exit_rule(self) -> Template:
        """Return the rule on how a run must end."""


class _ProgramDescription(InterfaceDescription):
    input_title = "Input"
    output_noun = "output"

    def build_io_sections(self) -> list[Section]:
        return [
            Section("Input", tuple(build_input_blocks(self.protocol))),
            Section("Output", tuple(build_output_blocks(self.protocol))),
        ]

    def build_language_blocks(self, build_settings: BuildSettings) -> Iterator[Block]:
        yield make_paragraph(t"These languages are accepted. The file extension selects the language:")
        yield make_bullet_list(
            t"{language.name}: {' '.join(language.extensions)}" for language in build_settings.languages.values()
        )

    def describe_exit_rule(self) -> Template:
        if exit_code := self.protocol.unreachable_exit_code:
            return t"The exit code must be 0. If there is no path, it may also be {exit_code}."
        suffix = "" if self.protocol.constraints.reachable else ", also if there is no path"
        return t"The exit code must be 0{suffix:words}."


class _FunctionDescription(InterfaceDescription):
    input_title = "Arguments"
    output_noun = "result"

    def __init__(self, protocol: IOProtocol, function: FunctionSpec) -> None:
        super().__init__(protocol)
        self.function = function

    def build_io_sections(self) -> list[Section]:
        return [Section("Your function", tuple(build_function_blocks(self.protocol, self.function)))]

    def build_language_blocks(self, build_settings: BuildSettings) -> Iterator[Block]:
        return iter(())

    def describe_exit_rule(self) -> Template:
        return t"The function must return. It must not throw an exception or exit the program."


def describe_interface(protocol: IOProtocol) -> InterfaceDescription:
    return _FunctionDescription(protocol, protocol.function) if protocol.function else _ProgramDescription(protocol)
