"""Compilation of one program: the default build variant first, then each fallback variant of its language."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.build import compiler_process
from grader.build.environment import JudgeEnvironment
from grader.build.files import make_executable, populate_directory
from grader.build.go_cache import use_warm_cache
from grader.build.precompiled_header import find_precompiled_header
from grader.errors import MachineError, SubmissionError
from grader.languages.base import BuildVariant, Language, Source
from grader.languages.makefile import generate_makefile_variants
from grader.languages.tools import Tool, is_in_build_directory
from grader.sandbox.process import ProcessResult

_MAX_MESSAGE_LENGTH = 4000
_MAX_LISTED_NAMES = 3
_MAX_FALLBACK_CPU_SECONDS = 60  # no further variant starts after this total


class Build(Struct, frozen=True):
    """The result of a build: a runnable program in `directory`, or an `error`."""

    directory: str
    entry_point: str = ""  # the value of {main} in the run command
    error: str = ""  # the compiler's message, if it failed
    is_deterministic: bool = True  # False if system load may have caused the failure
    note: str = ""  # names the entry file if there was a choice, and the fallback variant if one was used
    substitutions: tuple[tuple[str, str], ...] = ()  # values of the language-specific placeholders
    is_entry_point_trusted: bool = False  # `entry_point` is a function driver, which the grader wrote

    @property
    def has_oversized_static_data(self) -> bool:
        """Whether linking failed because the static data exceeds the linker's address range (gigabytes)."""
        return "relocation truncated to fit" in self.error


def compile_source(environment: JudgeEnvironment, source: Source, build_directory: str) -> Build:
    """Compile `source` in `build_directory`, trying each build variant until one succeeds."""
    tool = environment.get_toolchain(source.language).build_tool
    if tool is None:
        populate_directory(build_directory, source.files)
        return finalize_build(source, tool, build_directory)
    if is_in_build_directory(tool.path) and os.path.normpath(tool.path) not in source.files:
        return Build(build_directory, error=f"the submission has no {tool.path}, which builds it")
    language = source.language
    header_directory = find_precompiled_header(environment, source)

    def compile_variant(variant: BuildVariant) -> ProcessResult:
        populate_directory(build_directory, {**source.files, **variant.file_overrides})
        argv = expand_build_command(source, tool, variant)
        with use_warm_cache(environment, language, tool, build_directory) as build_tool:
            return compiler_process.run_compiler(
                environment, language, build_tool, argv, build_directory, [header_directory] if header_directory else []
            )

    def has_succeeded(process_result: ProcessResult) -> bool:
        return not compiler_process.has_failed(process_result) and not _is_program_missing(language, build_directory)

    process_result = compile_variant(language.create_default_variant(source, tool, header_directory))
    if has_succeeded(process_result):
        return finalize_build(source, tool, build_directory)
    message = _describe_failure(language, process_result, build_directory)
    is_deterministic = compiler_process.is_deterministic_result(process_result)
    cpu_seconds = process_result.cpu_seconds
    for variant in _generate_fallback_variants(source, tool, header_directory, message):
        if process_result.termination_reason or cpu_seconds > _MAX_FALLBACK_CPU_SECONDS:
            break
        process_result = compile_variant(variant)
        cpu_seconds += process_result.cpu_seconds
        if has_succeeded(process_result):
            return finalize_build(source, tool, build_directory, variant.note)
        if not variant.note:  # the contestant sees only errors from the default compiler settings
            message = _describe_failure(language, process_result, build_directory)
        is_deterministic = is_deterministic and compiler_process.is_deterministic_result(process_result)
    # Without a sample program, no self-test can distinguish a broken toolchain from a broken submission.
    if not language.sample and compiler_process.is_environment_error(message):
        raise MachineError(f"the {language.name} build cannot work here; see `readable` and `env`: {message[:400]}")
    return Build(build_directory, error=_annotate_build_error(source, tool, message), is_deterministic=is_deterministic)


def _generate_fallback_variants(
    source: Source, tool: Tool, header_directory: str, message: str
) -> Iterator[BuildVariant]:
    """Yield the variants to try after the default one has failed with `message`."""
    language = source.language
    if source.entry_file and not source.driver_entry and language.uses_placeholder("{sources}"):
        unused_files = sorted(set(source.compiled_files) - language.find_required_files(source))
        if unused_files:
            names = ", ".join(unused_files[:_MAX_LISTED_NAMES]) + (", ..." if unused_files[_MAX_LISTED_NAMES:] else "")
            variant = language.create_default_variant(source.exclude_files(set(unused_files)), tool, header_directory)
            yield replace(variant, note=f"built without {names}, which {source.entry_file} does not use")
    default_variant = language.create_default_variant(source, tool, header_directory)
    yield from generate_makefile_variants(source, default_variant, message)
    yield from language.generate_fallback_variants(source, tool, default_variant, message)


def _is_program_missing(language: Language, build_directory: str) -> bool:
    program = language.run[0]
    return is_in_build_directory(program) and not os.path.isfile(os.path.join(build_directory, program))


def _describe_missing_program(language: Language) -> str:
    return f"the build did not create {language.run[0]}, which the run command executes"


def _describe_failure(language: Language, process_result: ProcessResult, build_directory: str) -> str:
    """Return the error of a build command that failed, or that succeeded without creating the program."""
    if compiler_process.has_failed(process_result):
        return compiler_process.format_compiler_error(process_result, build_directory)
    if not (process_result.stdout + process_result.stderr).strip():
        return _describe_missing_program(language)
    build_log = compiler_process.format_compiler_error(process_result, build_directory)
    return f"{_describe_missing_program(language)}; the build log follows\n{build_log}"


def expand_build_command(source: Source, tool: Tool, variant: BuildVariant) -> list[str]:
    substitutions = source.language.get_substitutions(source, tool) | {"main": f"./{source.entry_file}"}
    return compiler_process.expand_placeholders(
        source.language.build, {"{flags}": variant.flags, "{sources}": variant.source_arguments}, substitutions
    )


def finalize_build(source: Source, tool: Tool | None, build_directory: str, note: str = "") -> Build:
    """Return the `Build` for a successful compilation in `build_directory`, with an error if it cannot be run."""
    language = source.language
    if _is_program_missing(language, build_directory):
        return Build(build_directory, error=_describe_missing_program(language))
    if is_in_build_directory(program := language.run[0]):
        make_executable(os.path.join(build_directory, program))
    try:
        entry_point = language.resolve_entry_point(source, build_directory)
    except SubmissionError as error:
        return Build(build_directory, error=error.message)
    note = "; ".join(filter(None, (source.entry_note, note)))
    return Build(
        build_directory,
        entry_point,
        note=note,
        substitutions=tuple(language.get_substitutions(source, tool).items()),
        is_entry_point_trusted=_has_unmodified_driver(source, build_directory),
    )


def _has_unmodified_driver(source: Source, build_directory: str) -> bool:
    """Return whether `source` has a driver, and the build did not overwrite its entry file, as a Makefile could."""
    if source.driver_entry not in source.files:  # a JVM entry point is a class name
        return bool(source.driver_entry)
    path = Path(build_directory, source.driver_entry)
    return path.is_file() and path.read_bytes() == source.files[source.driver_entry]


def _annotate_build_error(source: Source, tool: Tool, message: str) -> str:
    if source.driver_entry:
        from grader.drivers.injection import strip_driver_from_error

        message = strip_driver_from_error(message)
    message = message[:_MAX_MESSAGE_LENGTH]
    return "\n".join([*source.language.find_remedies(source, tool, message), message])
