"""CPU time and peak memory of each feature at a usual size and at ten times that size.

A workload is a generator function of the size factor. It writes its inputs to the working directory, and yields a job
for each row. Inputs come from child processes where they are large, since a child's peak memory starts at its parent's.
"""

import resource
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from random import Random

from timing import ACCEPTED_SUBMISSIONS, BIN_DIRECTORY, GRADER, format_duration, run_timed, use_private_cache

COLUMNS = ("Job", "Usual size", "Ten times", "Growth")

SOLVERS = """
import grader

def solve(grid, start, goal, costs=None):
    rules = {} if costs else {"moves": 8, "diagonal_cost": "sqrt2", "corner_cutting": "never"}
    solution = grader.solve(grid, start, goal, costs=costs, **rules)
    return solution and solution.route

def repeat_move(*arguments):
    route = solve(*arguments)
    return route and route[: len(route) // 2 + 1] + route[len(route) // 2 - 1 :]
"""
API_SETUP = """
import grader, numpy
costs = numpy.random.default_rng(1).uniform(1, 9, ({side}, {side}))
maze = grader.Maze(numpy.zeros(costs.shape, int))
"""
ECHO_PROGRAM = '#include <stdio.h>\nint main() { double x; while (scanf("%lf", &x) == 1) printf("%.6f\\n", x); }'
FUNCTION_SUITE = "costs: numbers\nprotocol: {function: {name: solve, arguments: [maze], returns: distance}}"
KEYS_SUITE = """
protocol:
  input: "{rows} {cols}\\n{maze}"
  output: "Nodes {ignored}\\n{route}"
  unreachable: "no"
  origin: bottom_left
  coordinates: [col, row]
  ignore_case: true
  symbols: {open: [".", o], wall: "#", start: E, goal: E}
  promises: {border: gaps}
"""


def run_benchmarks():
    use_private_cache()
    for workload in (use_large_costs, use_large_routes, use_many_cases, use_test_files, use_submissions, use_api):
        usual_results, large_results = (measure_workload(workload, factor) for factor in (1, 10))
        for job, usual in usual_results.items():
            cells = [f"{format_duration(seconds)}, {memory:.0f} MB" for seconds, memory in (usual, large_results[job])]
            print(f"| {job} | {' | '.join(cells)} | {large_results[job][0] / usual[0]:.1f}x |", flush=True)


def measure_workload(workload, factor):
    """Return the CPU seconds and the peak MB of each job. A job is its name, its exit status and its command."""
    results = {}
    (directory := Path(f"{workload.__name__}{factor}")).mkdir()
    with chdir(directory):
        Path("solvers.py").write_text(SOLVERS)
        for job, status, argv in workload(factor):
            start_time = get_children_cpu_time()
            _, memory = run_timed(*argv, expected_statuses=(status,))
            results[job] = get_children_cpu_time() - start_time, memory
    return results


def get_children_cpu_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build_command(arguments):
    return [GRADER, *arguments.split()]


def build_generate_command(directory, suite, side, count=4):
    write_file(f"{directory}.yaml", suite)
    return build_command(f"generate {directory} --protocol {directory}.yaml --seed 1 --max-size {side} --count {count}")


def compute_side(factor):
    """Return the side of a square maze with about 50,000 times `factor` cells."""
    return round((50_000 * factor) ** 0.5)


def write_file(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def use_large_costs(factor):
    side = compute_side(factor)
    yield (
        "`generate`, `costs: numbers`, mazes of 50,000 cells",
        0,
        build_generate_command("cases", "costs: numbers", side),
    )
    yield "`check` of that suite", 0, build_command("check cases")
    yield "`solve`, one of its large cases", 0, build_command("solve cases/large/random.yaml")
    yield "`export` of that suite", 0, build_command("export cases pairs")
    yield "`import` of those files", 0, build_command("import pairs imported")
    Path("pairs/.suite.yaml").unlink()
    yield "`init` on those files", 0, build_command("init pairs")
    Path("pairs/suite.yaml").unlink()
    for answer in Path("pairs").glob("*.out"):
        answer.write_text("123457\n")
    yield "`init`, if nothing fits", 1, build_command("init pairs")


def use_large_routes(factor):
    side = compute_side(factor)
    yield "`generate`, `octile`, mazes of 50,000 cells", 0, build_generate_command("cases", "protocol: octile", side)
    yield "`audit --fix` of that suite", 0, build_command("audit cases --fix")
    yield "`check --solver`, wrong routes with drawings", 1, build_command("check cases --solver solvers:repeat_move")
    yield "`generate`, knight moves", 0, build_generate_command("knight", "moves: knight", side)
    run_timed(*build_generate_command("keys", KEYS_SUITE, side))
    run_timed(*build_command("export keys answers/ana"))
    yield "`judge`, routes with `origin`, `{ignored}` and symbol lists", 0, build_command("judge answers --cases keys")


def use_many_cases(factor):
    count = 100 * factor
    run_timed(*build_generate_command("cases", 'costs: {"~": 5}', 30, count))
    yield (
        "`check`, two solvers, 100 cases with cost symbols",
        1,
        build_command("check cases --solver solvers:solve --solver solvers:repeat_move"),
    )
    yield (
        "The pytest plugin, one solver",
        0,
        [BIN_DIRECTORY / "pytest", "--maze-cases", "cases", "--maze-solver", "solvers:solve"],
    )
    patterns = "".join(f'  "{path.stem}*": bug\n' for path in Path("cases/random").glob("[0-9]*.yaml"))
    write_file("cases/random/suite.yaml", f"known_failures:\n{patterns}")
    write_file("pyproject.toml", '[tool.maze-grader]\ncases = ["cases/random"]\nsolver = "solvers:repeat_move"')
    yield "`check`, a `known_failures` glob for each case, with project defaults", 0, build_command("check")
    yield "`handout`", 0, build_command("handout cases handout --isolated")
    for path in Path("cases/random").glob("[0-9]*.yaml"):
        path.write_text(path.read_text().partition("expected:")[0])
    yield "`update`", 0, build_command("update cases --isolated")


def use_test_files(factor):
    random = Random(factor)
    for number in range(50 * factor):
        for suffix in ("in", "ans"):
            write_file(f"package/data/secret/{number}.{suffix}", f"{number / 7:.6f}\n")
    write_file("package/problem.yaml", "name: Echo\nlimits: {time_limit: 2}")
    write_file("echo.c", ECHO_PROGRAM)
    shutil.copytree("package/data/secret", "tests")
    shutil.make_archive("archive", "zip", "tests")
    yield "`judge`, a directory of 50 test files", 0, build_command("judge echo.c --no-cache --cases tests")
    yield "The same from a zip", 0, build_command("judge echo.c --no-cache --cases archive.zip")
    yield "The same from a package", 0, build_command("judge echo.c --no-cache --cases package")
    write_file("tests/accept.c", "int main() { return 42; }")
    write_file("tests/suite.yaml", "checker: {source: accept.c, convention: icpc}")
    yield "The same with a checker program", 0, build_command("judge echo.c --no-cache --cases tests")
    write_file("floats/suite.yaml", "checker: {tolerance: 1e-6}")
    with open("floats/1.in", "w") as file:
        file.writelines(f"{random.random():.9f}\n" for _ in range(30_000 * factor))
    shutil.copy("floats/1.in", "floats/1.ans")
    yield "`judge`, 30,000 numbers within a tolerance", 0, build_command("judge echo.c --no-cache --cases floats")


def use_submissions(factor):
    write_file("cases/suite.yaml", "entry: maze.py")
    write_file("cases/1.yaml", "maze: '00'")
    for number in range(50 * factor):
        write_file(f"project/package{number % 10}/module{number}.py", "print(input())\n" * 100)
    write_file("project/src/maze.py", (ACCEPTED_SUBMISSIONS / "bfs.py").read_text())
    shutil.make_archive("class/ana", "zip", "project")
    yield "`judge` with `entry`, a project of 50 files", 0, build_command("judge class --cases cases --no-cache")

    students = [f"student{number}" for number in range(100 * factor)]
    for student in students:
        write_file(f"answers/{student}/1.out", "-1")
    write_file("late/1.out", "1 R")
    write_file("scores.csv", "contestant,score,reason\n" + "".join(f"{name},50,appeal\n" for name in students[::2]))
    replacements = " ".join(f"--replace {student}=late" for student in students[::10])
    yield (
        "`judge --adjust --replace`, 100 students",
        1,
        build_command(f"judge answers --cases cases --adjust scores.csv {replacements}"),
    )

    side = compute_side(factor)
    write_file("function/suite.yaml", FUNCTION_SUITE)
    write_file("function/1.yaml", "maze: |\n" + f"  {'2 ' * side}\n" * side)
    write_file("solution.py", "def solve(maze): return 4 * (len(maze) - 1)")
    yield "`judge`, a function, 50,000 costs", 0, build_command("judge solution.py --cases function --no-cache")
    write_file("weighted/suite.yaml", "costs: numbers")
    shutil.copy("function/1.yaml", "weighted")
    yield (
        "`stress --case`, shrinking that maze",
        1,
        build_command("stress --solver solvers:repeat_move --cases weighted --case 1"),
    )


def use_api(factor):
    setup = API_SETUP.format(side=compute_side(2 * factor))
    for job, call in (
        ("`grader.solve`, 100,000 float costs in an array", "grader.solve(maze, costs=costs)"),
        ("The same in lists", "grader.solve(maze, costs=costs.tolist())"),
        ("`grader.distances`, that array", "grader.distances(maze, costs=costs)"),
    ):
        yield job, 0, [sys.executable, "-c", setup + call]
