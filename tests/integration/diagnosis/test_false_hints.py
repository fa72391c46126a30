"""Programs that compute nothing get no hint, under every preset and recipe.

The programs are functions from input to output, graded in this process, because there are thousands of runs.
"""

import re
from random import Random

import pytest
from helpers.workspace import RECIPES_DIRECTORY

from grader.answers.verdict import Verdict
from grader.diagnosis.counterexample_search import select_supporting_probes
from grader.diagnosis.matching import diagnose_abnormal_exit
from grader.generation.generator import ProblemGenerator
from grader.grading.outcome import Outcome
from grader.grading.testcases.maze import grade_output
from grader.protocols.config.parser import list_preset_names
from grader.protocols.writer import format_expected_output, format_input
from grader.results.evidence import EvidenceCollector
from grader.results.run import Run, Selection, SubmissionInfo
from grader.suites.discovery import resolve_suite

RECIPES = sorted(RECIPES_DIRECTORY.glob("*/suite.yaml"))

# Each takes the input, and the expected output of one other problem.
PROGRAMS = {
    "echo": lambda text, sample: text,
    "first_line": lambda text, sample: "read " + text.partition("\n")[0],
    "first_number": lambda text, sample: "".join(re.findall(r"\d+", text)[:1]),
    "line_count": lambda text, sample: str(text.count("\n")),
    "usage": lambda text, sample: "Usage: choose DFS | BFS | A*",
    "silent": lambda text, sample: "",
    "sample": lambda text, sample: sample,
    "labeled_sample": lambda text, sample: f"Answer: {sample}",
    "echo_and_sample": lambda text, sample: f"{text}\n{sample}",
    **{f"constant {value}": lambda text, sample, value=value: value for value in ("-1", "0", "1", "4", "NO", "null")},
}


def grade_program(protocol, problem, output, has_crashed):
    if not has_crashed:
        return grade_output(protocol, [problem], output)
    matching_bugs = diagnose_abnormal_exit(protocol, [problem], Verdict.RE, output, "", "exited with code 1")
    return Outcome(Verdict.RE, matching_bugs=matching_bugs, output=output.decode())


@pytest.mark.parametrize("name", [*list_preset_names(), *RECIPES], ids=lambda name: str(name).split("/recipes/")[-1])
def test_program_that_computes_nothing_gets_no_hint(name):
    protocol = resolve_suite(str(name)).protocol
    generator = ProblemGenerator(protocol.constraints, protocol.rules)
    probes = select_supporting_probes(protocol)
    problems = [*probes, *generator.generate_candidates(Random(1), 10)]
    sample = format_expected_output(protocol, problems[:1])
    collector = EvidenceCollector([])
    for index, problem in enumerate(problems):
        text = format_input(protocol, [problem])
        for program_name, program in PROGRAMS.items():
            for has_crashed in (False, True):
                outcome = grade_program(protocol, problem, program(text, sample).encode(), has_crashed)
                collector.add_probe(f"{program_name} {has_crashed=}", str(index), protocol, problem, outcome)
    run = Run("judge", Selection(), "", submission_infos=dict.fromkeys(collector.observations, SubmissionInfo()))
    collector.finalize_hints(run, [])
    assert len(problems) > 10
    assert {name: info.hints for name, info in run.submission_infos.items() if info.hints} == {}
