"""Protocols and problems from short texts."""

from textwrap import dedent

from msgspec.structs import replace

from grader import Maze
from grader.answers.problem import Problem
from grader.cases.model import Case
from grader.mazes.rules import GoalRule, PathRule, Rules
from grader.protocols.config.parser import read_protocol
from grader.protocols.output_checker import judge_output
from grader.util import yaml_nodes

ANY_PATH_RULES = Rules(paths=PathRule.ANY)
VALID_PATH_RULES = Rules(paths=PathRule.VALID)


def parse_protocol_text(text, rules=None):
    protocol = read_protocol(yaml_nodes.parse_documents(dedent(text))[0])
    return replace(protocol, rules=rules) if rules else protocol


def make_problem(maze_text, rules=ANY_PATH_RULES):
    """Return the problem for `maze_text`, which has / between its rows."""
    maze = Maze.parse(maze_text.replace("/", "\n"), goals="several" if rules.goals is GoalRule.SEVERAL else "one")
    return Problem.from_case(Case(maze, maze.default_start, maze.default_goals), rules)


def get_failure_reason(protocol, problems, output):
    mismatch = judge_output(protocol, problems, output.encode() if isinstance(output, str) else output)
    return mismatch and mismatch.fault.reason


OPEN_PROBLEM = make_problem(".../...", Rules())
UNREACHABLE_PROBLEM = make_problem(".#.", Rules())
ZERO_DISTANCE_PROBLEM = Problem.from_case(Case(Maze.parse("00"), (0, 0), ((0, 0),)), Rules())
