"""The statement sections that a protocol and its rules define: task, input, output and guarantees."""

from collections.abc import Iterator, Sequence
from string.templatelib import Template

from grader.mazes.rules import GoalRule, PathRule, Rules
from grader.protocols.constraints import (
    BORDER_WITH_GAPS,
    DEFAULT_COST_RANGE,
    DEFAULT_DISTANCE_RANGE,
    DEFAULT_SIDE_RANGE,
    Constraints,
)
from grader.protocols.model import IOProtocol
from grader.statement.document import (
    Block,
    Section,
    make_bullet_list,
    make_paragraph,
)
from grader.statement.fields import (
    DIRECTION_NAME_BY_MOVE,
)
from grader.statement.interface import describe_interface
from grader.statement.moves import describe_costs, describe_moves
from grader.statement.protocol import build_statement_protocol
from grader.suites.contest import SuiteCase


def build_problem_sections(cases: Sequence[SuiteCase]) -> list[Section]:
    """Return the sections that precede the samples."""
    protocol = build_statement_protocol(cases)
    return [
        Section("Task", tuple(_build_task_blocks(protocol))),
        *describe_interface(protocol).build_io_sections(),
        Section("Guarantees", (make_bullet_list(describe_constraints(protocol.constraints, protocol.rules)),)),
    ]


def describe_constraints(constraints: Constraints, rules: Rules) -> Iterator[Template]:
    """Yield one sentence for each guarantee of `constraints`."""
    for name, (low, high) in (("rows", constraints.rows), ("columns", constraints.cols)):
        if low == high:
            yield t"The number of {name:words} is {low}."
        elif (low, high) != DEFAULT_SIDE_RANGE:
            yield t"The number of {name:words} is from {low} to {high}."
    if constraints.distance != DEFAULT_DISTANCE_RANGE:
        low, high = constraints.distance
        yield (
            t"A shortest path costs from {low} to {high}."
            if rules.is_weighted
            else t"A shortest path has from {low} to {high} moves."
        )
    if rules.costs and constraints.costs != DEFAULT_COST_RANGE:
        yield t"An open cell costs from {constraints.costs[0]} to {constraints.costs[1]}."
    if not constraints.walls:
        yield t"There are no walls."
    if constraints.square:
        yield t"There are as many rows as columns."
    if constraints.border == BORDER_WITH_GAPS:
        yield t"The start and the goal are in the border. Every other cell of the border is a wall."
    elif constraints.border:
        yield t"Every cell of the border is a wall."
    if constraints.corridors:
        yield t"No four open cells form a square."
    if constraints.open_ends and constraints.walls:
        yield t"Neither the start nor a goal is a wall."
    if constraints.distinct_ends:
        yield t"The start is not a goal."
    if constraints.reachable:
        yield t"There is a path."
    if constraints.unique_path:
        yield t"There is at most one shortest path."


def _build_task_blocks(protocol: IOProtocol) -> Iterator[Block]:
    rules, constraints = protocol.rules, protocol.constraints
    sentences = [t"A maze is a grid of open cells{' and walls' if constraints.walls else '':words}."]
    sentences += describe_moves(rules)
    first_row = "bottom" if protocol.has_bottom_origin else "top"
    sentences.append(
        t"Rows are numbered from the {first_row:words} and columns from the left, both from {protocol.base}."
    )
    border_suffix = " inside the border" if constraints.border else ""
    if constraints.fixed_start:
        sentences.append(t"The start is the top left cell{border_suffix:words}.")
    if constraints.fixed_goal:
        sentences.append(t"The goal is the bottom right cell{border_suffix:words}.")
    if rules.goals is GoalRule.BORDER:
        sentences.append(t"The goals are the open cells of the border, other than the start.")
    elif rules.goals is GoalRule.SEVERAL:
        sentences.append(t"There may be several goals.")
    if constraints.ordered_ends:
        sentences.append(t"The start and the goal have the same symbol. The first one in reading order is the start.")
    if not constraints.open_ends:
        sentences.append(t"The start or a goal may be a wall, and then no path begins or ends there.")
    yield make_paragraph(*sentences)
    if rules.is_weighted:
        yield make_paragraph(*describe_costs(protocol))
    yield make_paragraph(*_describe_objective(protocol))


def _describe_objective(protocol: IOProtocol) -> Iterator[Template]:
    rules = protocol.rules
    if protocol.has_output_field("distances"):
        yield t"Find how far each cell is from the start."
    if not protocol.has_goal_answer:
        return
    goal = "the goal" if rules.goals is GoalRule.ONE else "any goal"
    if protocol.is_reachability_only:
        yield t"Decide whether there is a path from the start to {goal:words}."
        return
    if rules.paths is PathRule.VALID and protocol.has_path_output:
        yield t"Find a path from the start to {goal:words}. It need not be a shortest one."
        return
    goal = "the goal" if rules.goals is GoalRule.ONE else "the nearest goal"
    yield t"Find a shortest path from the start to {goal:words}."
    if protocol.has_path_output and rules.is_any_path_accepted:
        yield t"If there are several, any of them is correct."
    elif protocol.has_path_output:
        order = ", ".join(DIRECTION_NAME_BY_MOVE[move] for move in rules.order)
        yield t"If there are several, only one is correct: compare their moves one by one,"
        yield t"and where they first differ, take the move that comes earlier in this order: {order:words}."
