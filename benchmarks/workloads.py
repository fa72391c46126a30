"""Seeded inputs for the benchmarks."""

from pathlib import Path
from random import Random

import grader
from grader.mazes.families import GENERATOR_BY_FAMILY


def generate_solvable_maze(family, rows, cols, random):
    while not grader.solve(maze := GENERATOR_BY_FAMILY[family](rows, cols, random)):
        pass
    return maze


def write_cases(directory, count, seed=0, rows=30, cols=50, is_wrong=False):
    random = Random(seed)
    Path(directory).mkdir(parents=True)
    for number in range(count):
        maze = generate_solvable_maze("random", rows, cols, random)
        distance, path = grader.solve(maze)
        expected = f"expected:\n  distance: {distance}\n  path: {path[::-1] if is_wrong else path}\n"
        Path(directory, f"{number:06}.yaml").write_text(
            "maze: |\n  " + "\n  ".join(maze.format_rows()) + "\n" + expected
        )


def write_queries(path, count, side, seed=0):
    random = Random(seed)
    maze = GENERATOR_BY_FAMILY["braided"](side, side, random)
    lines = ["maze: |", *(f"  {line}" for line in maze.format_rows()), "queries:"]
    for _ in range(count):
        start, goal = ([2 * random.randrange(side // 2) for _ in range(2)] for _ in range(2))
        distance = grader.solve(maze, start, goal).distance
        lines.append(f"  - {{start: {start}, goal: {goal}, expected: {{distance: {distance}}}}}")
    Path(path).write_text("\n".join(lines) + "\n")


def write_class(directory, source, count, comment="//"):
    """Write `count` copies of `source`, each with a unique comment so that no cache can deduplicate them."""
    Path(directory).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        copy = Path(directory, f"{source.stem}{number:04}{source.suffix}")
        copy.write_text(f"{source.read_text()}\n{comment} {directory} {number}\n")
