"""`handout`: the statement, samples and starter files for contestants.

Only the provided files are copied from the suite's directory. Everything else is generated from the visible cases and
the settings, so that no comment, description, seed or path can leak.
"""

import os

from msgspec import Struct
from msgspec.structs import replace

from grader.authoring.suite_text import format_suite_file
from grader.cases.writer import format_case
from grader.drivers.signatures import generate_starter_files
from grader.errors import GraderError
from grader.exchange.pairs.exporter import build_pair_files
from grader.handout.languages import make_settings_portable
from grader.statement.document import (
    Block,
    CodeBlock,
    Section,
    make_bullet_list,
    make_paragraph,
    render_markdown,
)
from grader.statement.protocol import build_statement_protocol
from grader.statement.rules import build_rules_section, build_submission_section
from grader.statement.samples import build_sample_sections
from grader.statement.scoring import build_limits_section, build_scoring_section
from grader.statement.sections import build_problem_sections
from grader.submissions.build_settings import BuildSettings
from grader.suites.contest import SuiteCase, load_suite_cases
from grader.suites.discovery import SUITE_FILE, discover_case_files, find_existing_ancestor, find_suite_root
from grader.suites.settings import Suite
from grader.util.filesystem import resolves_within

STATEMENT_FILE = "README.md"
_CASES_DIRECTORY = "cases"
_SAMPLES_DIRECTORY = "samples"
_STARTER_DIRECTORY = "starter"
_PROVIDED_DIRECTORY = "provided"
_DEFAULT_TITLE = "Find the way through the maze"


class Handout(Struct, frozen=True):
    """The handout's files by name, with case counts and notes for the organiser."""

    files: dict[str, str | bytes]
    visible_case_count: int
    hidden_case_count: int
    notes: list[str]


def build_handout(path: str, output_directory: str) -> Handout:
    """Return the handout for the cases at `path`. Raise if `output_directory` is inside a suite."""
    cases = load_suite_cases(discover_case_files([path]))
    _validate_output_outside_suite(output_directory, path)
    if not (visible_cases := [case for case in cases if not case.suite.is_hidden]):
        raise GraderError("every case is hidden; add a directory of samples whose suite.yaml has `hidden: false`", path)
    build_settings = BuildSettings.from_cases(cases)
    provided_files = build_settings.provided_files
    suite, notes = _build_public_suite(visible_cases[0].suite, cases)

    files: dict[str, str | bytes] = {
        SUITE_FILE: format_suite_file(replace(suite, provided_directory=_PROVIDED_DIRECTORY if provided_files else ""))
    }
    for case in visible_cases:
        if (name := f"{_CASES_DIRECTORY}/{_sanitize_case_file_name(case.id)}.yaml") in files:
            raise GraderError(f"two cases would both be handed out as {name}; rename one")
        files[name] = format_case(case.problem.to_case(), costs=suite.rules.costs)
    directories = {case.id.rpartition("/")[0] for case in visible_cases}
    common_prefix = f"{directories.pop()}/" if len(directories) == 1 else ""
    pairs = build_pair_files(
        [replace(case, id=case.id.removeprefix(common_prefix), suite=suite) for case in visible_cases], "ans"
    )
    files |= {f"{_SAMPLES_DIRECTORY}/{name}": text for name, text in pairs.items()}
    files |= {f"{_PROVIDED_DIRECTORY}/{name}": data for name, data in provided_files.items()}
    starter_files = generate_starter_files(suite.protocol.function) if suite.protocol.function else {}
    files |= {f"{_STARTER_DIRECTORY}/{name}": text for name, text in starter_files.items()}
    sections = [
        *build_problem_sections(cases),
        build_submission_section(suite.protocol, build_settings),
        build_limits_section(suite),
        build_rules_section(suite.protocol),
        build_scoring_section(suite, cases),
        *build_sample_sections(suite.protocol, visible_cases),
        _build_testing_section(has_starter=bool(starter_files), has_provided=bool(provided_files)),
    ]
    files[STATEMENT_FILE] = render_markdown(sections, suite.title or _DEFAULT_TITLE)
    return Handout(files, len(visible_cases), len(cases) - len(visible_cases), notes)


def _build_public_suite(suite: Suite, cases: list[SuiteCase]) -> tuple[Suite, list[str]]:
    """Return portable settings that apply to all `cases`, and a note for each language whose settings changed."""
    languages, notes = [], []
    for settings in suite.language_settings:
        if portable_settings := make_settings_portable(
            settings, suite.provided_directory, f"{{suite}}/{_PROVIDED_DIRECTORY}"
        ):
            languages.append(portable_settings)
        if portable_settings != settings:
            action = "changes or leaves out those" if portable_settings else "leaves out all of them"
            notes.append(f"the settings of {settings.name} name paths on this machine, so the handout {action}")
    return replace(
        suite, configured_protocol=build_statement_protocol(cases), language_settings=tuple(languages)
    ), notes


def _validate_output_outside_suite(directory: str, path: str) -> None:
    enclosing_suite_file = os.path.join(find_suite_root(find_existing_ancestor(directory)), SUITE_FILE)
    if resolves_within(directory, path) or os.path.exists(enclosing_suite_file):
        raise GraderError(
            "the output directory is inside a suite, which would then include the handout's cases; choose another one",
            directory,
        )


def _sanitize_case_file_name(case_id: str) -> str:
    """Return a safe relative path for `case_id`, which may contain a query name with arbitrary text."""
    parts = case_id.replace("\0", "").split("/")
    is_safe = all(part and not part.startswith(".") for part in parts) and parts[-1].lower() != "suite"
    return "/".join(parts) if is_safe else "case-" + "-".join(parts)


def _build_testing_section(*, has_starter: bool, has_provided: bool) -> Section:
    items = [
        t"{f'{_SAMPLES_DIRECTORY}/'} has each visible case as an input and a correct output.",
        t"{f'{_CASES_DIRECTORY}/'} and {SUITE_FILE} are the same cases, for the grader.",
    ]
    if has_starter:
        items.append(
            t"{f'{_STARTER_DIRECTORY}/'} has a file to start from in each language. Submit only your own language."
        )
    if has_provided:
        items.append(
            t"{f'{_PROVIDED_DIRECTORY}/'} is added to your submission, and replaces any of its files of the same names."
        )
    blocks: tuple[Block, ...] = (
        make_bullet_list(items),
        make_paragraph(
            t"With maze-grader installed, run these in this directory to test the cases, and then many more mazes:"
        ),
        CodeBlock("grader judge solution.py\ngrader stress solution.py"),
    )
    return Section("Testing your solution", blocks)
