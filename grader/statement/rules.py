"""The statement sections for the rules that the grader enforces besides the answer: on a submission, and on a run."""

from collections.abc import Iterator
from string.templatelib import Template

from grader.languages.entry_point import match_entry_names
from grader.protocols.model import IOProtocol
from grader.sandbox.disk_quota import MAX_CREATED_FILES
from grader.sandbox.process import MAX_THREADS
from grader.statement.document import Block, Section, join_templates, make_bullet_list, make_paragraph
from grader.statement.interface import describe_interface
from grader.submissions.build_settings import BuildSettings
from grader.submissions.sources import MAX_DATA_FILE_BYTES, MAX_PROGRAM_BYTES, MAX_SOURCE_FILES
from grader.submissions.upload_files import MAX_UPLOAD_BYTES
from grader.suites.quantities import format_byte_size


def build_submission_section(protocol: IOProtocol, build_settings: BuildSettings) -> Section:
    return Section("What to submit", tuple(_build_submission_blocks(protocol, build_settings)))


def build_rules_section(protocol: IOProtocol) -> Section:
    introduction = make_paragraph(t"Breaking one of these rules can fail a case, even if the answer is correct.")
    return Section("Rules", (introduction, make_bullet_list(_describe_run_rules(protocol))))


def _build_submission_blocks(protocol: IOProtocol, build_settings: BuildSettings) -> Iterator[Block]:
    sentences = [t"Submit your source code as one file, a directory or a zip file."]
    provided_files = build_settings.provided_files  # contestants do not write a provided entry file
    if entry_names := [name for name in build_settings.entry_names if not match_entry_names(provided_files, [name])]:
        names = join_templates((t"{name}" for name in entry_names), " or ")
        sentences.append(t"Name your main file {names}.")
    upload, program, data = map(format_byte_size, (MAX_UPLOAD_BYTES, MAX_PROGRAM_BYTES, MAX_DATA_FILE_BYTES))
    yield make_paragraph(
        *sentences,
        t"It may have up to {upload:words} in total, with up to {program:words} of program files",
        t"and {MAX_SOURCE_FILES} source files. Other files of more than {data:words} are ignored.",
        t"No third-party package is installed for you. A submission that does not compile fails every case.",
    )
    yield from describe_interface(protocol).build_language_blocks(build_settings)


def _describe_run_rules(protocol: IOProtocol) -> Iterator[Template]:
    yield describe_interface(protocol).describe_exit_rule()
    yield (
        t"A run may create files only in its working directory and in {'$HOME'}: up to {MAX_CREATED_FILES} files, "
        t"whose total size is within the output limit. They are deleted after the run."
    )
    yield (
        t"A run may read only its submission's files, its input, the files that it creates "
        t"and the libraries of its language."
    )
    yield t"A run may not start a process, use the network or have more than {MAX_THREADS} threads."
    yield t"Standard error is not judged, but the output limit also applies to it."
    yield t"A run that sleeps or waits is stopped after twice the time limit plus one second."
    if protocol.batch.size > 1:
        yield t"The limits apply to a whole input, and one wrong answer fails every maze in that input."
