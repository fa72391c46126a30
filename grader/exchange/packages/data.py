"""A package's `data` directory: the samples, and the secret cases in their groups."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

import yaml

from grader.exchange.packages.formats import sanitize_package_file_name
from grader.protocols.model import IOProtocol
from grader.protocols.writer import format_expected_output, format_input
from grader.statement.document import CodeBlock, Section
from grader.suites.contest import Batch, JudgedCase, get_batch_problems
from grader.suites.testfiles.package import SAMPLE_DIRECTORY, SECRET_DIRECTORY

_MAX_STATEMENT_SAMPLE_LENGTH = 10_000
_DEFAULT_GROUP_NAME = "other"


def build_data_files(batches: Sequence[Batch], protocol: IOProtocol) -> dict[str, str]:
    """Return the contents of the `data` directory, by path in the package."""
    files = {}
    for directory, group_batches in _group_batches_by_directory(batches).items():
        digit_count = len(str(len(group_batches)))
        for number, batch in enumerate(group_batches, 1):
            # Judges sort by name. The number preserves the order and distinguishes ids that sanitize to the same name.
            name = f"{directory}/{number:0{digit_count}}-{sanitize_package_file_name(posixpath.basename(batch[0].id))}"
            files[f"{name}.in"] = format_input(protocol, get_batch_problems(batch))
            files[f"{name}.ans"] = format_expected_output(protocol, get_batch_problems(batch))
            if protocol.input_file:
                files[f"{name}.files/{protocol.input_file}"] = files[f"{name}.in"]
        if protocol.arguments:
            files[f"{directory}/test_group.yaml"] = yaml.safe_dump({"args": list(protocol.arguments)})
    return files


def build_sample_sections(files: dict[str, str]) -> list[Section]:
    """Return statement sections for the samples among `files`, omitting those that are too long to read."""
    sections = []
    inputs = [path for path in files if posixpath.dirname(path) == SAMPLE_DIRECTORY and path.endswith(".in")]
    for number, path in enumerate(inputs, 1):
        texts = {"input": files[path], "output": files[f"{path.removesuffix('.in')}.ans"]}
        if sum(map(len, texts.values())) <= _MAX_STATEMENT_SAMPLE_LENGTH:
            sections += [Section(f"Sample {kind} {number}", (CodeBlock(text),)) for kind, text in texts.items()]
    return sections


def _group_batches_by_directory(batches: Sequence[Batch]) -> dict[str, list[Batch]]:
    sample_ids = _select_sample_ids(batches)
    groups: dict[str, list[Batch]] = defaultdict(list)
    for batch in batches:
        if batch[0].id not in sample_ids:
            groups[sanitize_package_file_name(_get_group_name(batch[0]))].append(batch)
    batches_by_directory = {
        f"{SECRET_DIRECTORY}/{name}" if len(groups) > 1 else SECRET_DIRECTORY: group_batches
        for name, group_batches in groups.items()
    }
    if sample_ids:
        batches_by_directory[SAMPLE_DIRECTORY] = [batch for batch in batches if batch[0].id in sample_ids]
    return batches_by_directory


def _select_sample_ids(batches: Sequence[Batch]) -> set[str]:
    """Return the ids of visible cases that are named as samples or, failing that, unscored. Samples are public."""
    cases = [batch[0] for batch in batches]
    visible = [case for case in cases if not case.suite.is_hidden]
    named_samples = [case for case in visible if case.id.lower().startswith(("sample", "example"))]
    unscored = [case for case in visible if case.suite.group is None]
    for candidates in (named_samples, unscored):
        if 0 < len(candidates) < len(cases):  # at least one case must be secret
            return {case.id for case in candidates}
    return set()


def _get_group_name(case: JudgedCase) -> str:
    if case.suite.group and case.suite.group.name != ".":
        return case.suite.group.name.replace("/", "-")
    directory, separator, _ = case.id.partition("/")
    return directory if separator else _DEFAULT_GROUP_NAME
