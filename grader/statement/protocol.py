"""The single protocol that a statement describes, merged from those of its cases."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from grader.errors import GraderError
from grader.mazes.costs import NUMBERS
from grader.protocols.constraints import (
    DEFAULT_COST_RANGE,
    DEFAULT_SIDE_RANGE,
    Constraints,
    satisfies_constraint,
)
from grader.protocols.model import IOProtocol
from grader.suites.contest import SuiteCase
from grader.suites.size_bound import compute_public_size_bound


def build_statement_protocol(cases: Sequence[SuiteCase]) -> IOProtocol:
    """Return the protocol of `cases` with bounds on size and cost, rounded up so that they reveal no hidden case."""
    protocol = merge_case_protocols(cases)
    bound = compute_public_size_bound(cases)
    sides = protocol.declared_constraints.rows, protocol.declared_constraints.cols
    rows, cols = ((low, bound if high == DEFAULT_SIDE_RANGE[1] else high) for low, high in sides)
    declared = replace(protocol.declared_constraints, rows=rows, cols=cols)
    if protocol.rules.costs == NUMBERS and declared.costs == DEFAULT_COST_RANGE:
        max_cost = max(max(costs.values) for case in cases if (costs := case.problem.maze.costs))
        declared = replace(declared, costs=(0, min(10 ** len(str(max_cost)) - 1, DEFAULT_COST_RANGE[1])))
    return replace(protocol, declared_constraints=declared)


def merge_case_protocols(cases: Sequence[SuiteCase]) -> IOProtocol:
    """Return the common protocol of `cases`, with the constraints that all declare and satisfy."""
    case_by_protocol = {case.suite.protocol: case for case in cases}
    first, *others = case_by_protocol
    for other in others:
        changes_endpoint = other.declared_constraints.border != first.declared_constraints.border and (
            first.constraints.fixed_start or first.constraints.fixed_goal
        )
        if (
            changes_endpoint
            or replace(other, declared_constraints=first.declared_constraints, lenient=first.lenient) != first
        ):
            ids = f"{case_by_protocol[first].id} and {case_by_protocol[other].id}"
            raise GraderError(
                f"{ids} differ in protocol or rules, so no single statement fits; pass each directory alone"
            )
    declared = first.declared_constraints
    for other in others:
        declared = _merge_constraints(declared, other.declared_constraints)
    protocol = replace(first, declared_constraints=declared)
    for name in sorted({name for other in case_by_protocol for name in other.lenient}):
        if not all(satisfies_constraint(case.problem, name, getattr(declared, name)) for case in cases):
            lenient = tuple(other for other in protocol.lenient if other != name)
            protocol = replace(
                protocol, declared_constraints=protocol.declared_constraints.reset_to_defaults([name]), lenient=lenient
            )
    return protocol


def _merge_constraints(merged: Constraints, other: Constraints) -> Constraints:
    """Return the constraints that both imply. The weaker value of a boolean is False, except for `walls`."""
    for name, value in asdict(other).items():
        merged_value = getattr(merged, name)
        if value != merged_value:
            weaker_value = (
                (min(merged_value[0], value[0]), max(merged_value[1], value[1]))
                if isinstance(value, tuple)
                else name == "walls"
            )
            merged = replace(merged, **{name: weaker_value})
    return merged
