"""Locates the installed tools that build and run a language."""

import os
import re
import shutil
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderError
from grader.languages.base import Language
from grader.languages.fingerprint import PACKAGE_DATABASE_PATHS, fingerprint_files
from grader.languages.registry import TOOL_FINDERS
from grader.languages.tools import (
    Tool,
    find_package_stores,
    get_unversioned_name,
    infer_generic_tool,
    is_in_build_directory,
)
from grader.version import compute_code_digest

_SYSTEM_BIN_DIRECTORIES = ("/usr/bin", "/bin")  # a build may need the shell or the linker
_ABSOLUTE_PATH_PATTERN = re.compile(r"(?:^|^-[A-Za-z]+|[=:,@])(/[^:,*]+)")  # as in -I/opt/x or CLASSPATH=.:/opt/x.jar


class Toolchain(Struct, frozen=True):
    """A language's build and run tools, each with its complete readable paths and environment."""

    build_tool: Tool | None
    run_tool: Tool  # for a native program, the program itself
    fingerprint: str | None  # covers the tools, their libraries and the grader; None if they have too many files

    @property
    def version(self) -> str:
        tools = filter(None, (self.build_tool, self.run_tool))
        return " with ".join(dict.fromkeys(tool.version for tool in tools if tool.version))


def find_toolchain(language: Language) -> Toolchain:
    """Return the toolchain of `language`. Raise `GraderError` if its build or run command is missing or broken."""
    commands = [command[0] for command in (language.build, language.run) if command]
    tools = {name: _find_tool(name) for name in dict.fromkeys(commands)}
    for name in language.helper_commands:
        with suppress(GraderError):  # if the build needs this helper, the self-test will fail
            tools[name] = tools.get(name) or _find_tool(name)

    build_tool = None
    run_tool = tools[language.run[0]]
    if language.build:
        helpers = [tools[name] for name in language.helper_commands if name in tools]
        build_tool = _add_helper_tools(tools[language.build[0]], helpers)
        build_tool = replace(build_tool, env=build_tool.env + language.env)
        run_tool = replace(run_tool, readable_paths=run_tool.readable_paths + build_tool.runtime_paths)
    run_tool = replace(run_tool, env=run_tool.env + language.env)
    return Toolchain(build_tool, run_tool, _fingerprint_toolchain(language, list(tools.values())))


def _find_tool(name: str) -> Tool:
    if is_in_build_directory(name):
        return Tool(name)
    command = shutil.which(name)
    if command is None:
        raise GraderError(f"`{name}` is not on PATH; install it")
    try:
        tool = TOOL_FINDERS.get(get_unversioned_name(name), infer_generic_tool)(os.path.abspath(command))
    except (OSError, ValueError) as error:
        raise GraderError(f"`{command}` does not work ({error}); repair or reinstall it") from None
    stores = find_package_stores(tool.path)
    return replace(
        tool, readable_paths=(tool.path, *tool.readable_paths, *stores), runtime_paths=tool.runtime_paths + stores
    )


def _add_helper_tools(build_tool: Tool, helpers: list[Tool]) -> Tool:
    """Return `build_tool` with the PATH and read access that it needs to run `helpers` and system commands."""
    tools = [*helpers, build_tool]
    directories = [os.path.dirname(tool.path) for tool in tools if os.path.isabs(tool.path)]
    search_path = ":".join(dict.fromkeys([*directories, *_SYSTEM_BIN_DIRECTORIES]))
    return replace(
        build_tool,
        readable_paths=(*(path for tool in tools for path in tool.readable_paths), *_SYSTEM_BIN_DIRECTORIES),
        runtime_paths=tuple(path for tool in tools for path in tool.runtime_paths),
        env=(("PATH", search_path), *(variable for tool in tools for variable in tool.env)),
    )


def _fingerprint_toolchain(language: Language, tools: list[Tool]) -> str | None:
    arguments = (*language.flags, *language.build[1:], *language.run[1:], *(value for _, value in language.env))
    recursive_paths = [*PACKAGE_DATABASE_PATHS, *language.readable]
    recursive_paths += [
        path
        for argument in arguments
        for path in _ABSOLUTE_PATH_PATTERN.findall(argument)
        if not path.startswith("/dev/")
    ]
    recursive_paths += [path for tool in tools for path in (tool.path, *tool.library_paths) if os.path.isabs(path)]
    files_digest = fingerprint_files(
        recursive_paths, [directory for tool in tools for directory in tool.shallow_library_directories]
    )
    return files_digest and repr((os.uname().machine, tools, files_digest, compute_code_digest()))
