"""The statement's samples: small visible cases with a correct output and a drawing of a shortest path."""

from collections.abc import Iterator
from random import Random

from grader.answers.problem import Problem
from grader.generation.generator import ProblemGenerator
from grader.mazes.costs import format_distance
from grader.protocols.model import IOProtocol
from grader.protocols.writer import format_expected_output, format_input
from grader.statement.document import Block, CodeBlock, Section, make_paragraph
from grader.statement.interface import describe_interface
from grader.suites.contest import SuiteCase, get_batch_problems, group_into_batches
from grader.util.text import format_count

_MAX_STATEMENT_SAMPLES = 3
_MAX_SAMPLE_CELLS = 1600
_MAX_GENERATION_ATTEMPTS = 200
_PATH_SYMBOLS = "*+o@%&$=~^!?"  # in order of preference


def build_sample_sections(protocol: IOProtocol, visible_cases: list[SuiteCase]) -> Iterator[Section]:
    """Yield a section for each of the first small batches, and one without a path if the protocol allows that.

    Unscored cases, which are meant as samples, come first.
    """
    batches = sorted(group_into_batches(visible_cases), key=lambda batch: batch[0].suite.group is not None)
    small_batches = [problems for problems in map(get_batch_problems, batches) if _is_small(problems)]
    samples = small_batches[:_MAX_STATEMENT_SAMPLES]
    has_unreachable_sample = any(problem.solution is None for problems in samples for problem in problems)
    if not has_unreachable_sample and (problem := _find_unreachable_problem(protocol, visible_cases)):
        samples.append([problem])
    for number, problems in enumerate(samples, 1):
        yield Section(f"Sample {number}", tuple(_build_sample_blocks(protocol, problems)))


def _is_small(problems: list[Problem]) -> bool:
    return sum(len(problem.maze.cells) for problem in problems) <= _MAX_SAMPLE_CELLS


def _find_unreachable_problem(protocol: IOProtocol, visible_cases: list[SuiteCase]) -> Problem | None:
    """Return a small visible problem without a path, else a generated one. Return None if every maze has a path."""
    if protocol.constraints.reachable or not protocol.has_goal_answer:
        return None
    for case in visible_cases:
        if _is_small([case.problem]) and case.problem.solution is None:
            return case.problem
    generator = ProblemGenerator(protocol.constraints, protocol.rules)
    candidates = generator.generate_candidates(Random(0), _MAX_GENERATION_ATTEMPTS)
    return next((problem for problem in candidates if problem.solution is None), None)


def _build_sample_blocks(protocol: IOProtocol, problems: list[Problem]) -> Iterator[Block]:
    interface = describe_interface(protocol)
    solutions = [problem.solution for problem in problems]
    has_multiple_answers = protocol.has_path_output and protocol.rules.is_any_path_accepted and any(solutions)
    yield make_paragraph(t"{interface.input_title:words}:")
    yield CodeBlock(format_input(protocol, problems))
    yield make_paragraph(t"{'One' if has_multiple_answers else 'The':words} correct {interface.output_noun:words}:")
    yield CodeBlock(format_expected_output(protocol, problems))
    if len(problems) > 1 or not protocol.has_goal_answer:
        return
    if (solution := solutions[0]) is None:
        yield make_paragraph(t"No path leads from the start to a goal.")
        return
    path_symbol = _select_path_symbol(protocol)
    grid_format = protocol.create_grid_format(dict(protocol.symbols) | {"path": path_symbol}, protocol.cell_separator)
    length_text = f"has {format_count(solution.move_count, 'move')}"
    if protocol.rules.is_weighted:
        length_text += f" and costs {format_distance(solution.distance)}"
    yield make_paragraph(t"A shortest path {length_text:words}. Here {path_symbol} marks it in the input's maze:")
    roles = grid_format.build_painted_grid(problems[0], solution.path)
    yield CodeBlock(grid_format.format_grid(roles, problems[0].maze))


def _select_path_symbol(protocol: IOProtocol) -> str:
    """Return the protocol's own symbol for a path if no input cell has it, or else another unused symbol."""
    own_symbols = [symbol for role, symbol in protocol.output_symbols + protocol.symbols if role == "path"]
    used_symbols = protocol.input_grid_format.role_by_symbol
    return next((symbol for symbol in (*own_symbols, *_PATH_SYMBOLS) if symbol not in used_symbols), "\N{BULLET}")
