"""The answer checker. It replays a path under the problem's rules and reports the first fault and its location."""

from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from grader.answers.notation import DEFAULT_NOTATION, Notation
from grader.answers.problem import Problem
from grader.answers.verdict import Reason
from grader.cases.model import Answer
from grader.mazes.costs import format_distance
from grader.mazes.graph import MazeGraph
from grader.mazes.grid import Cell
from grader.mazes.moves import DIAGONAL_MOVES, apply_moves
from grader.mazes.rules import PathRule
from grader.mazes.search import engine
from grader.mazes.search.solution import Solution
from grader.util.text import format_count


class Fault(Struct, frozen=True):
    """The reason why an answer is incorrect.

    Attributes:
        reason: The category of the fault.
        message: A description for the contestant.
        step: The 0-based index of the first incorrect move, or None.
        cell: The incorrect cell if the fault is not in a move, or None.
    """

    reason: Reason
    message: str
    step: int | None = None
    cell: Cell | None = None


def check_answer(problem: Problem, answer: Answer, notation: Notation = DEFAULT_NOTATION) -> Fault | None:
    """Return the first fault in `answer`, or None if it is correct. Only the fields that it contains are checked."""
    checker = _AnswerChecker(problem, problem.graph, answer, notation)
    fault = checker.check_goal_answer()
    if fault is None and answer.distances is not None:
        return checker.check_distance_map(answer.distances)
    return fault


def get_answer_moves(problem: Problem, answer: Answer) -> str | None:
    """Return the answer's path as moves, or None. A route is converted as far as it is contiguous from the start."""
    if answer.route is None:
        return answer.path
    return problem.graph.convert_route_to_moves(answer.route)[0] if answer.route[:1] == (problem.start,) else None


class _AnswerChecker(Struct, frozen=True):
    """Checks `answer` against `problem`, and formats cells and moves in messages with `notation`."""

    problem: Problem
    graph: MazeGraph
    answer: Answer
    notation: Notation

    def check_goal_answer(self) -> Fault | None:
        """Return the first fault in the answer's reachability, distance or path, or None."""
        answer, expected = self.answer, self.problem.solution
        if answer.unreachable:
            return None if expected is None else self._make_false_unreachable_fault(expected)
        if not answer.has_goal_answer:
            return None
        if expected is None:
            return self._make_false_reachable_fault(get_answer_moves(self.problem, answer))
        path = answer.path if answer.route is None else self._convert_route(answer.route)
        if isinstance(path, Fault):
            return path
        if path is None:
            return self._check_distance(expected)
        return self._check_path(path, expected)

    def check_distance_map(self, actual: list[list[float]]) -> Fault | None:
        """Return the first fault in `actual`, or None. An unreachable open cell may be either -1 or 0."""
        maze = self.problem.maze
        if len(actual) != maze.rows or any(len(row) != maze.cols for row in actual):
            return Fault(Reason.WRONG_MAP, f"the distance map must have {maze.rows} rows of {maze.cols} numbers")
        expected_map = self.problem.compute_distance_map()
        for row in range(maze.rows):
            if actual[row] == expected_map[row]:
                continue
            for col, (actual_distance, distance) in enumerate(zip(actual[row], expected_map[row], strict=True)):
                is_unreachable = distance < 0 and maze.is_open((row, col))
                if not (
                    self.graph.is_same_distance(actual_distance, distance) or (is_unreachable and actual_distance == 0)
                ):
                    cell_text = self.notation.format_cell((row, col))
                    message = (
                        f"the distance map has {format_distance(actual_distance)} at {cell_text}, "
                        f"but the distance is {format_distance(distance)}"
                    )
                    return Fault(Reason.WRONG_MAP, message, cell=(row, col))
        return None

    def _make_false_unreachable_fault(self, expected: Solution) -> Fault:
        if expected.move_count == 0:
            detail = "the start is the goal: 0 moves" if self._has_one_goal else "the start is a goal: 0 moves"
        elif self.graph.is_weighted:
            detail = f"a path to {self._goal_description} costs {format_distance(expected.distance)}"
        else:
            detail = f"{self._goal_description} is {format_count(expected.move_count, 'move')} away"
        return Fault(Reason.FALSE_UNREACHABLE, f"the answer is unreachable, but {detail}")

    def _make_false_reachable_fault(self, path: str | None) -> Fault:
        problem = self.problem
        if self._has_one_goal:
            message = "the answer has a path to the goal, but the goal is unreachable"
        elif problem.explicit_goals:
            message = "the answer has a path to a goal, but every goal is unreachable"
        elif problem.goals:
            message = "the answer has a path to an exit, but every exit is unreachable"
        else:
            message = "the answer has a path to an exit, but the maze has none"
        if not problem.maze.is_open(problem.start):
            start = self.notation.format_cell(problem.start)
            return Fault(Reason.FALSE_REACHABLE, f"{message}: the start {start} is a wall", cell=problem.start)
        if path and (path_fault := self._check_path_reaches_goal(path)):
            return Fault(Reason.FALSE_REACHABLE, f"{message}: {path_fault.message}", path_fault.step)
        if self._has_one_goal and not problem.maze.is_open(problem.goal):
            goal = self.notation.format_cell(problem.goal)
            return Fault(Reason.FALSE_REACHABLE, f"{message}: {goal} is a wall", cell=problem.goal)
        return Fault(Reason.FALSE_REACHABLE, message)

    def _convert_route(self, route: tuple[Cell, ...]) -> str | Fault:
        """Return the moves of `route`, or a fault if it does not begin at the start or has a gap."""
        format_cell = self.notation.format_cell
        if route[:1] != (self.problem.start,):
            detail = f"begins at {format_cell(route[0])}" if route else "is empty"
            return Fault(Reason.MALFORMED, f"the route {detail}, but the start is {format_cell(self.problem.start)}")
        path, cell_count = self.graph.convert_route_to_moves(route)
        if cell_count == len(route):
            return path
        origin, target = route[cell_count - 1 : cell_count + 1]
        if self.graph.convert_route_to_moves((origin, target))[0]:
            message = f"the route has over {self.graph.max_expanded_moves:,} moves, which is the limit"
        else:
            message = self._describe_jump(origin, target)
        return self._find_illegal_move(path) or Fault(Reason.MALFORMED, message, len(path))

    def _describe_jump(self, origin: Cell, target: Cell, code: str = "") -> str:
        """Return the message for a step that is not in the move set. `code` is its move, if it leads to a neighbor."""
        rules, format_cell = self.problem.rules, self.notation.format_cell
        if not rules.move_set.is_neighborhood:
            detail = "which is not a legal move"
        elif code and code in DIAGONAL_MOVES:
            detail = "but a move cannot be diagonal"
        else:
            detail = "which is not on a straight or diagonal line" if rules.waypoints else "which is not adjacent"
        return f"the route jumps from {format_cell(origin)} to {format_cell(target)}, {detail}"

    def _check_distance(self, expected: Solution) -> Fault | None:
        distance = self.answer.distance
        if distance is None or self.graph.is_same_distance(distance, expected.distance):
            return None
        actual_length, expected_length = map(self._format_path_length, (distance, expected.distance))
        if self.graph.is_weighted:
            message = f"the answer says {actual_length}, but the optimal cost is {format_distance(expected.distance)}"
            return Fault(Reason.WRONG_DISTANCE, message)
        message = f"the answer says {actual_length}, but the shortest path has {expected_length}"
        if distance == expected.distance + 1 and not self.answer.is_cell_count:
            return Fault(Reason.COUNTS_CELLS, f"{message}; {distance:,} is its number of cells")
        return Fault(Reason.WRONG_DISTANCE, message)

    def _check_path(self, path: str, expected: Solution) -> Fault | None:
        graph, rules, distance = self.graph, self.problem.rules, self.answer.distance
        cost, path_distance = expected.cost, expected.distance
        if path != expected.path:
            if fault := self._check_path_reaches_goal(path):
                return fault
            cost = graph.compute_path_cost(path)
            path_distance = graph.convert_cost_to_distance(cost)
        if distance is not None and not graph.is_same_distance(distance, path_distance):
            if not graph.is_weighted and cost == expected.cost == distance - 1:
                return self._check_distance(expected)
            stated_length, path_length = map(self._format_path_length, (distance, path_distance))
            return Fault(Reason.LENGTH_MISMATCH, f"the answer says {stated_length}, but its path has {path_length}")
        if cost > expected.cost and rules.paths != PathRule.VALID:
            return self._make_not_shortest_fault(path, path_distance, expected)
        if path != expected.path and not rules.is_any_path_accepted:
            return self._make_not_smallest_fault(path, expected)
        return None

    def _check_path_reaches_goal(self, path: str) -> Fault | None:
        """Return a fault unless `path` is a legal path from the start to a goal."""
        if fault := self._find_illegal_move(path):
            return fault
        problem = self.problem
        end = apply_moves(problem.start, path)
        if self.graph.is_goal(end):
            return None
        if self._has_one_goal:
            detail = f"but the goal is {self.notation.format_cell(problem.goal)}"
        elif problem.explicit_goals:
            detail = "which is not a goal"
        elif end == problem.start:
            detail = "but the start does not count as an exit"
        else:
            detail = "which is not on the border"
        message = f"the path ends at {self.notation.format_cell(end)} after {format_count(len(path), 'move')}, {detail}"
        return Fault(Reason.MISSES_GOAL, message, len(path))

    def _find_illegal_move(self, path: str) -> Fault | None:
        problem, format_cell = self.problem, self.notation.format_cell
        step = engine.count_legal_moves(self.graph, path)
        if step == len(path):
            return None
        origin = apply_moves(problem.start, path, step)
        target = apply_moves(origin, path[step])
        if (move := problem.rules.move_set.move_by_code.get(path[step])) is None:
            return Fault(Reason.MALFORMED, self._describe_jump(origin, target, path[step]), step)
        if problem.maze.is_open(target):
            walls = [format_cell(wall) for wall in self.graph.list_corner_walls(origin, move)]
            effect = "cuts the corner of the wall" if len(walls) == 1 else "passes between the walls"
            message = f"{self._describe_move(path, step)} from {format_cell(origin)} {effect} at {' and '.join(walls)}"
            return Fault(Reason.CUTS_CORNER, message, step)
        if problem.maze.contains(target):
            return Fault(
                Reason.HITS_WALL, f"{self._describe_move(path, step)} hits the wall at {format_cell(target)}", step
            )
        return Fault(
            Reason.LEAVES_MAZE, f"{self._describe_move(path, step)} leaves the maze from {format_cell(origin)}", step
        )

    def _make_not_shortest_fault(self, path: str, path_distance: float, expected: Solution) -> Fault:
        problem, graph = self.problem, self.graph
        step = self._find_first_suboptimal_step(path, expected)
        move = f"{self._describe_move(path, step)} from {self._format_cell_before_move(path, step)}"
        if graph.is_weighted:
            message = (
                f"the path costs {format_distance(path_distance)}, but the optimal cost is "
                f"{format_distance(expected.distance)}; {move} is its first suboptimal move"
            )
        else:
            # With one goal and four moves, every move leads either towards the goal or away from it.
            moves_away = (
                self._has_one_goal and problem.rules.move_set.is_neighborhood and not problem.rules.has_diagonals
            )
            message = (
                f"the path has {format_count(len(path), 'move')}, but the shortest path has {expected.move_count:,}; "
                f"{move} {'leads away from' if moves_away else 'gets no closer to'} {self._goal_description}"
            )
        return Fault(Reason.NOT_SHORTEST, message, step)

    def _find_first_suboptimal_step(self, path: str, expected: Solution) -> int:
        """Return the index of the first move after which no optimal path remains.

        The binary search replays only the moves after the prefix known to be optimal, so it takes linear time.
        """
        remaining_costs = engine.compute_cost_map(self.graph, self.problem.goals, is_reversed=True)
        low, high, graph, prefix_cost = 0, len(path), self.graph, self.graph.start_cost
        while low < high:
            middle = (low + high) // 2
            moves = path[low : middle + 1]
            row, col = apply_moves(graph.start, moves)
            cost = prefix_cost + graph.compute_path_cost(moves) - graph.start_cost
            if cost + remaining_costs[row * graph.maze.cols + col] > expected.cost:
                high = middle
            else:
                low, graph, prefix_cost = middle + 1, replace(graph, start=(row, col)), cost
        return low

    def _make_not_smallest_fault(self, path: str, expected: Solution) -> Fault:
        step = bisect_left(range(len(path)), True, key=lambda index: path[: index + 1] != expected.path[: index + 1])
        expected_move, order = (
            self.notation.format_move(expected.path[step]),
            self.notation.format_order(self.problem.rules.order),
        )
        return Fault(
            Reason.NOT_SMALLEST,
            f"the path is shortest but not the smallest: at {self._format_cell_before_move(path, step)}, "
            f"{self._describe_move(path, step)} could be {expected_move}, which comes first in {order}",
            step,
        )

    @property
    def _has_one_goal(self) -> bool:
        return len(self.problem.explicit_goals) == 1

    @property
    def _goal_description(self) -> str:
        if self._has_one_goal:
            return "the goal"
        return "the nearest goal" if self.problem.explicit_goals else "the nearest exit"

    def _format_cell_before_move(self, path: str, step: int) -> str:
        return self.notation.format_cell(apply_moves(self.problem.start, path, step))

    def _describe_move(self, path: str, step: int) -> str:
        if not self.problem.rules.has_move_letters:
            return f"move {step + 1}"
        return f"move {step + 1} ({self.notation.format_move(path[step])})"

    def _format_path_length(self, distance: float) -> str:
        if self.graph.is_weighted:
            return f"a cost of {format_distance(distance)}"
        count, noun = (distance + 1, "cell") if self.answer.is_cell_count else (distance, "move")
        return format_count(count, noun) if isinstance(count, int) else f"{format_distance(count)} {noun}s"
