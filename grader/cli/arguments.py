"""The command table and argument parser. Each command has a sibling module that defines `add_arguments` and `run`."""

import os
from argparse import SUPPRESS, Action, ArgumentError, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from functools import partial
from importlib import import_module
from keyword import iskeyword

from msgspec import Struct

from grader.cli.project_config import find_project_config
from grader.util.filesystem import resolves_within
from grader.version import VERSION

# A fixed width avoids the slow imports that argparse needs to detect the terminal size.
_HELP_FORMATTER = partial(RawDescriptionHelpFormatter, width=80)


class _StoreOnce(Action):
    """The default action. Unlike argparse's `store`, it rejects a repeated option instead of dropping a value."""

    is_stored = False

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: object, option_string: str | None = None
    ) -> None:
        if self.is_stored:
            raise ArgumentError(self, "this option is not repeatable; give it only once")
        self.is_stored = True
        setattr(namespace, self.dest, values)


class CommandHelp(Struct, frozen=True):
    """The summary and example arguments in a command's `--help` text."""

    summary: str
    example: str


COMMANDS = {
    "check": CommandHelp("solve every case and compare the answer with `expected`", "cases -k ties"),
    "judge": CommandHelp("build, run and score submissions", "submissions --cases cases"),
    "show": CommandHelp("run one submission on one case, and print the details", "submissions/ana.cpp samples/1"),
    "solve": CommandHelp("print the distance and path of a case or maze", "maze.txt --draw maze.svg"),
    "update": CommandHelp("add missing `expected` answers to case files", "cases --all"),
    "generate": CommandHelp("generate a suite of edge, bug-specific and large cases", "cases --protocol cses"),
    "audit": CommandHelp("list the known bugs that a suite does not detect", "cases --fix"),
    "stress": CommandHelp("find a small maze on which a submission fails", "ana.cpp --save cases/found.yaml"),
    "handout": CommandHelp("write the statement, samples and suite for contestants", "cases handout"),
    "init": CommandHelp("infer a suite.yaml from a problem's input and answer files", "tests"),
    "import": CommandHelp("create cases from .in/.out pairs or Moving AI scenarios", "tests cases --protocol atcoder"),
    "export": CommandHelp("write cases as .in/.out pairs or as a problem package", "cases test"),
    "compare": CommandHelp("judge one output, as another judge's checker", "cses 1.in output.txt"),
    "merge": CommandHelp("merge the reports of shards", "shard-1 shard-2 --report reports"),
    "doctor": CommandHelp("check the compilers, sandbox and other dependencies", ""),
    "completion": CommandHelp("print the script that enables tab completion in a shell", "bash"),
}


def parse_arguments(argv: list[str]) -> Namespace:
    """Parse `argv`, with defaults from `pyproject.toml`. The result's `run` is the selected command's function."""
    if "_ARGCOMPLETE" in os.environ:
        _complete_command_line()
    arguments = _create_parsers(argv)[0].parse_args(argv)
    arguments.configured_options = set()
    config = None if arguments.isolated else find_project_config()
    submission_paths = getattr(arguments, "submissions", None) or [getattr(arguments, "submission", None)]
    if config and not any(path and resolves_within(config.path, path) for path in submission_paths):
        defaults = config.resolve_defaults(arguments.command, COMMANDS, lambda name: _create_parsers([name])[1])
        arguments.configured_options = defaults.keys() - _list_given_options(argv)
        vars(arguments).update({name: defaults[name] for name in arguments.configured_options})
    return arguments


def _list_given_options(argv: list[str]) -> set[str]:
    """Return the `dest` of each argument in `argv`. A parsed value that equals its default may also have been given."""
    parser, subparser = _create_parsers(argv)
    for action in subparser._actions:
        action.default = SUPPRESS
    return set(vars(parser.parse_args(argv)))


def _complete_command_line() -> None:
    """Send the completions of `COMP_LINE` to the shell, and exit."""
    from argcomplete import autocomplete

    autocomplete(_create_parsers(os.environ.get("COMP_LINE", "").split()[1:])[0], always_complete_options=False)


def _create_parsers(argv: list[str]) -> tuple[ArgumentParser, ArgumentParser]:
    """Return the top-level parser and the subparser of the command that `argv` selects, if it selects one."""
    parser = ArgumentParser(
        prog="grader",
        description="A batch judge for shortest paths in mazes.",
        epilog="Exit status: 0 all passed, 1 something failed, 2 invalid input or system error,\n130 interrupted.",
        formatter_class=_HELP_FORMATTER,
    )
    parser.add_argument("--version", action="version", version=f"maze-grader {VERSION}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog=parser.prog)
    # Only the selected command is configured and imported, to reduce startup time.
    selected_command = argv[0] if argv and argv[0] in COMMANDS else None
    for name in [selected_command] if selected_command else COMMANDS:
        command = COMMANDS[name]
        subparser = subparsers.add_parser(
            name,
            help=command.summary,
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=f"example:\n  grader {name} {command.example}".rstrip(),
            formatter_class=_HELP_FORMATTER,
        )
        if selected_command:
            module = import_module(f"grader.cli.{name}_" if iskeyword(name) else f"grader.cli.{name}")
            subparser.register("action", None, _StoreOnce)
            module.add_arguments(subparser)
            subparser.add_argument("--isolated", action="store_true", help="ignore the defaults in pyproject.toml")
            subparser.set_defaults(run=module.run)
    return parser, subparser
