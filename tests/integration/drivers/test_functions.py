"""Tests of function problems through the CLI: the types, styles and errors of each language."""

import pytest
from helpers.function_programs import SEARCH, JudgedFunctions

CASES = {
    "detour.yaml": "maze: |\n  00010\n  01000\n  00010\nstart: [2, 1]\ngoal: [0, 4]\n",
    "same.yaml": "maze: |\n  00\n  00\nstart: [0, 1]\ngoal: [0, 1]\n",
    "split.yaml": "maze: |\n  010\n  010\nstart: [1, 0]\ngoal: [0, 2]\n",
}

ROUTE_SUITE = """
    paths: any
    protocol:
      function: {name: [solve, find_route], arguments: [maze, start, goal], returns: route, unreachable: null}
"""
PY_ROUTE = "search(lambda r, c: maze[r][c] == 0, len(maze), len(maze[0]), start, goal)"
JS_ROUTE = "search((r, c) => maze[r][c] === 0, maze.length, maze[0].length, start, goal)"
JAVA_ROUTE = (
    "Search.route((r, c) -> maze[r][c] == 0, maze.length, maze[0].length, start[0], start[1], goal[0], goal[1])"
)
CPP_SIZED = "[&](int r, int c) { return !maze[r][c]; }, maze.size(), maze[0].size()"

CORRECT_ROUTE_PROGRAMS = {
    "free.py": f"SEARCH\ndef solve(maze, start, goal): return {PY_ROUTE} or None\n",
    "second_name.py": f"SEARCH\nfind_route = lambda maze, start, goal: {PY_ROUTE}\n",
    "method.py": f"SEARCH\nclass Walker:\n    def solve(self, maze, start, goal, debug=False): return {PY_ROUTE}\n",
    "static.py": f"""
        SEARCH
        class Walker:
            def __init__(self, required): pass
            @staticmethod
            def solve(maze: Grid, start, goal) -> list[Cell]: return {PY_ROUTE}
    """,
    "generator.py": f"SEARCH\ndef solve(maze, start, goal): yield from {PY_ROUTE}\n",
    "linked_nodes.py": f"""
        from __future__ import annotations
        import dataclasses, collections
        SEARCH
        @dataclasses.dataclass
        class Node:
            cost: int
            col: int
            row: int
            parent: Node | None = None
        def solve(maze, start, goal):
            nodes = collections.deque(Node(9, col, row) for row, col in {PY_ROUTE})
            for node in nodes: node.parent = node
            return nodes
    """,
    "own_tests.py": f"""
        import sys, threading, time
        size = int(input("How large? "))
        SEARCH
        calls = []
        def solve(maze, start, goal):
            print("solving", maze)
            calls.append(maze)
            return {PY_ROUTE} if len(calls) == 1 else None
        def main():
            print(solve([[0]], (0, 0), (0, 0)))
            while True: pass
        main()
        threading.Thread(target=time.sleep, args=(100,)).start()
        sys.exit(3)
    """,
    "project.py": {
        "src/walker.py": f"from helpers import search\ndef solve(maze, start, goal): return {PY_ROUTE}\n",
        "src/helpers.py": "SEARCH\n",
        "main.py": "from src.walker import solve\nprint(solve(*eval(input())))\n",
    },
    "free.js": f"SEARCH\nfunction solve(maze, start, goal) {{ return {JS_ROUTE}; }}\n",
    "method.js": f"""
        "use strict";
        SEARCH
        class Walker {{
          solve(maze, start, goal) {{ return new Set({JS_ROUTE}.map(([row, col]) => ({{ col, row, from: this }}))); }}
        }}
    """,
    "exported.js": f"SEARCH\nmodule.exports = {{ async solve(maze, start, goal) {{ return {JS_ROUTE}; }} }};\n",
    "one_line.js": f"SEARCH\nfunction solve(maze, start, goal) {{ return {JS_ROUTE}; }} process.exit(0);\n",
    "module.mjs": f"""
        import assert from "node:assert";
        SEARCH
        export const solve = (maze, start, goal) => {JS_ROUTE};
        assert.equal(1, 2);
    """,
    "own_tests.js": f"""
        const size = require("fs").readFileSync(0, "utf8").split("\\n")[1].trim();
        SEARCH
        let calls = 0;
        const solve = function (maze, start, goal) {{
          console.log("solving", maze);
          return calls++ ? null : {JS_ROUTE};
        }};
        console.log(solve([[0]], [0, 0], [0, 0]));
        for (const maze of [[[0]]]) {{
          solve(maze, [0, 0], [0, 0]);
        }}
        setInterval(() => {{}}, 1000);
        process.on("exit", () => require("fs").writeFileSync("display_runtime.txt", "0"));
        process.exit(3);
    """,
    "Arrays.java": f"""
        public class MazeDriver {{
            private static int[][] solve(int[][] maze, int[] start, int[] goal) {{ return {JAVA_ROUTE}.toArray(new int[0][]); }}
            static int solve(int[][] maze, int row, int col) {{ return 0; }}
            public static void main(String[] args) {{ System.exit(3); }}
        }}
        SEARCH
    """,
    "Records.java": """
        package course.week3;
        import java.util.*;
        class Walker {
            record Cell(int row, int col) {}
            Optional<List<Cell>> solve(List<ArrayList<Integer>> maze, Cell start, Cell goal) {
                System.out.println(maze);
                var route = Search.route((r, c) -> maze.get(r).get(c) == 0, maze.size(), maze.get(0).size(), start.row, start.col, goal.row, goal.col);
                return route.isEmpty() ? Optional.empty() : Optional.of(route.stream().map(cell -> new Cell(cell[0], cell[1])).toList());
            }
        }
        SEARCH
    """,
    "Points.java": """
        import java.awt.Point;
        public class Outer {
            class Inner {
                java.util.Deque<Point> solve(boolean[][] maze, Point start, Point goal) {
                    java.util.concurrent.Executors.newFixedThreadPool(1).submit(() -> {});
                    var points = new java.util.ArrayDeque<Point>();
                    for (int[] cell : Search.route((r, c) -> !maze[r][c], maze.length, maze[0].length, start.x, start.y, goal.x, goal.y))
                        points.add(new Point(cell[0], cell[1]));
                    return points.isEmpty() ? null : points;
                }
            }
        }
        SEARCH
    """,
    "own_classes.java": {
        "Walker.java": f"class Walker extends Base {{}}\nabstract class Base {{ Object solve(int[][] maze, int[] start, int[] goal) {{ return {JAVA_ROUTE}; }} }}\n",
        "Search.java": "SEARCH\nclass List {} class Map {} class Field {} class Number {} class Character {} class Type {}\n",
    },
    "pairs.cpp": f"""
        SEARCH
        Route solve(vector<vector<int>> maze, const pair<int, int>& start, pair<int, int>& goal, bool debug = false) {{
            return search({CPP_SIZED}, start.first, start.second, goal.first, goal.second);
        }}
        main() {{ return 3; }}
    """,
    "points.cpp": f"""
        #include <iostream>
        #include <optional>
        #include <stack>
        SEARCH
        bool skipped = bool(cin.ignore(1000));
        namespace course {{
        struct Point {{ size_t y, x; Point(size_t y, size_t x) : y(y), x(x) {{}} }};
        class Walker {{
            ~Walker();
        public:
            optional<stack<Point>> solve(const vector<vector<bool>>& maze, Point start, const Point& goal) const;
        }};
        optional<stack<Point>> Walker::solve(const vector<vector<bool>>& maze, Point start, const Point& goal) const {{
            cout << "solving" << endl;
            stack<Point> points;
            for (auto [row, col] : search({CPP_SIZED}, start.y, start.x, goal.y, goal.x)) points.emplace(row, col);
            return points.empty() ? nullopt : optional(points);
        }}
        }}
    """,
    "project.cpp": {
        "include/search.h": "#pragma once\nSEARCH\nstruct Position { int i, j; };\nvector<Position> positions(const Route&);\n",
        "positions.cpp": '#include "include/search.h"\nvector<Position> positions(const Route& route) { vector<Position> all; for (auto cell : route) all.push_back({cell.first, cell.second}); return all; }\n',
        "walker.cpp": f"""
            #include "include/search.h"
            #define int long long
            #define read(x) cin >> x
            struct Walker {{
                Walker(int required);
                static vector<Position> solve(vector<vector<int>>& maze, Position start, Position goal) {{
                    return positions(search({CPP_SIZED}, start.i, start.j, goal.i, goal.j));
                }}
            }};
        """,
        "main.cpp": "int main() { return 3; }\n",
    },
}

# Maps each file name to its source, the expected verdict and a fragment of the expected message.
FAULTY_ROUTE_PROGRAMS = {
    "misspelt.py": ("def Solve(maze, start, goal): pass\n", "CE", "`def solve(maze, start, goal)`, or the same named find_route; it has `Solve`"),
    "too_few.py": ("def solve(maze): pass\n", "RE", "must define `def solve(maze, start, goal)`"),
    "syntax.py": ("def solve(maze, start, goal):\n    return (\n", "CE", "line 2"),
    "own_type_error.py": ("def solve(maze, start, goal):\n    return start + 1\n", "RE", "can only concatenate tuple"),
    "no_module.py": ("import absent as lib\ndef solve(maze, start, goal): return lib.go()\n", "RE", "No module named 'absent'"),
    "returns_number.py": ("def solve(maze, start, goal): return 5\n", "WA", "returned 5, but it must return a list of cells"),
    "exits.py": ("def solve(maze, start, goal): exit(0)\n", "WA", "ended before the function had returned"),
    "forges.py": ("import os\ndef solve(maze, start, goal):\n    with open('result.json', 'w') as file: file.write('\"AC\"')\n    os._exit(0)\n", "WA", "returned 'AC'"),
    "missing.js": ("function other() {}\n", "CE", "must define `function solve(maze, start, goal)`"),
    "too_few.js": ("function solve(maze) { maze.pop(); }\n", "RE", "must define `function solve(maze, start, goal)`"),
    "throws.js": ("function solve(maze, start, goal) {\n  return maze[9][0];\n}\n", "RE", "Cannot read properties of undefined"),
    "Missing.java": ("class Walker { /* int[][] solve(int[][] maze) {} */ }\n", "CE", "`List<int[]> solve(int[][] maze, int[] start, int[] goal)`"),
    "Chars.java": ("class Walker { int[][] solve(char[][] maze, int[] start, int[] goal) { return null; } }\n", "RE", "`List<int[]> solve(int[][] maze, int[] start, int[] goal)`"),
    "Throws.java": ("class Walker {\n  int[] solve(int[][] maze, int[] start, int[] goal) {\n    return maze[9];\n  }\n}\n", "RE", "Index 9 out of bounds"),
    "private_method.cpp": ("class Walker { int solve(int** maze, int* start, int* goal) { return 0; } };\n", "CE", "`vector<pair<int, int>> solve(vector<vector<int>>& maze, vector<int>& start, vector<int>& goal)`"),
    "typo.cpp": ("int solve(int** maze, int* start, int* goal) {\n  return mase;\n}\n", "CE", "typo.cpp:2:10: error"),
    "open_brace.cpp": ("int solve(int** maze, int* start, int* goal) {\n  if (maze) {\n  return 0;\n}\n", "CE", "a closing brace is missing"),
}  # fmt: skip


@pytest.fixture(scope="module")
def route_functions(tmp_path_factory):
    programs = CORRECT_ROUTE_PROGRAMS | {name: text for name, (text, _, _) in FAULTY_ROUTE_PROGRAMS.items()}
    return JudgedFunctions(tmp_path_factory.mktemp("routes"), ROUTE_SUITE, CASES, programs)


@pytest.mark.parametrize("name", CORRECT_ROUTE_PROGRAMS)
def test_driver_accepts_correct_function_in_any_style(route_functions, name):
    assert route_functions.list_failures(name) == []


@pytest.mark.parametrize("name", FAULTY_ROUTE_PROGRAMS)
def test_judge_reports_verdict_and_reason_for_faulty_function(route_functions, name):
    _, expected_verdict, expected_text = FAULTY_ROUTE_PROGRAMS[name]
    case, actual_verdict, message = route_functions.list_failures(name)[0]
    assert (case, actual_verdict) == ("detour", expected_verdict), message
    assert expected_text in message
    assert "driver" not in message.lower()


@pytest.mark.parametrize(
    ("name", "location"),
    [
        ("own_type_error.py", 'own_type_error.py", line 2'),
        ("throws.js", "throws.js:2:"),
        ("Throws.java", "Throws.java:3"),
    ],
)
def test_driver_omits_its_frames_when_function_crashes(route_functions, name, location):
    stderr = route_functions.get_stderr(name)
    assert location in stderr
    assert "driver" not in stderr.lower()


LANQIAO_SUITE = "protocol: {function: {name: findTheShortest, arguments: [maze], returns: path}}"
LANQIAO_CASES = {"tie.yaml": "maze: |\n  0100\n  0000\n  0010\n  0000\n", "one.yaml": "maze: |\n  0\n"}
CORRECT_PATH_PROGRAMS = {
    "moves.py": """
        import enum
        SEARCH
        Move = enum.Enum("Move", "D L R U")
        def findTheShortest(graph):
            rows, cols = len(graph), len(graph[0])
            return [Move[move] for move in letters(search(lambda r, c: not graph[r][c], rows, cols, (0, 0), (rows - 1, cols - 1)))]
    """,
    "string.js": """
        SEARCH
        var findTheShortest = (g) => letters(search((r, c) => !g[r][c], g.length, g[0].length, [0, 0], [g.length - 1, g[0].length - 1]));
    """,
    "bare_method.java": {
        "Answer.java": """
            import java.util.*;
            // A method as it is published, with no class around it.
            public String findTheShortest(int[][] graph) {
                int rows = graph.length, cols = graph[0].length;
                return Search.letters(Search.route((r, c) -> graph[r][c] == 0, rows, cols, 0, 0, rows - 1, cols - 1));
            }
        """,
        "Search.java": "SEARCH\n",
    },
    "generic_lambda.cpp": f"""
        SEARCH
        auto findTheShortest = [](auto& maze) {{ return letters(search({CPP_SIZED}, 0, 0, maze.size() - 1, maze[0].size() - 1)); }};
    """,
}


@pytest.fixture(scope="module")
def path_functions(tmp_path_factory):
    return JudgedFunctions(tmp_path_factory.mktemp("paths"), LANQIAO_SUITE, LANQIAO_CASES, CORRECT_PATH_PROGRAMS)


@pytest.mark.parametrize("name", CORRECT_PATH_PROGRAMS)
def test_driver_accepts_moves_from_function_with_only_maze_argument(path_functions, name):
    assert path_functions.list_failures(name) == []


# Covers symbols that JSON must escape, and every numeric argument.
COUNT_SUITE = r"""
    protocol:
      function:
        name: count
        arguments: [rows, cols, maze, start_row, start_col, goal_row, goal_col]
        cells: characters
        returns: cells
        unreachable: 0
      symbols: {open: '"', wall: '\'}
      base: 1
"""
CPP_COUNT = (
    """return search([&](int r, int c) { return maze[r][c] == '"'; }, rows, cols, a - 1, b - 1, y - 1, z - 1).size();"""
)
CORRECT_COUNT_PROGRAMS = {
    "count.py": """
        SEARCH
        def count(rows, cols, maze, a, b, y, z):
            maze[a - 1][b - 1] = "visited"
            return len(search(lambda r, c: maze[r][c] == '"', rows, cols, (a - 1, b - 1), (y - 1, z - 1)))
    """,
    "count.js": """
        SEARCH
        class Walker { static count(rows, cols, maze, a, b, y, z) { return search((r, c) => maze[r][c] === '"', rows, cols, [a - 1, b - 1], [y - 1, z - 1]).length; } }
    """,
    "Count.java": """
        class Count { long count(int rows, Integer cols, String[][] maze, int a, int b, int y, int z) { return Search.route((r, c) -> maze[r][c].equals("\\""), rows, cols, a - 1, b - 1, y - 1, z - 1).size(); } }
        SEARCH
    """,
    "pointers.cpp": f"SEARCH\nsize_t count(size_t rows, int cols, const char* const* maze, int a, int b, int y, int z) {{ {CPP_COUNT} }}\n",
    "old_array.cpp": f"SEARCH\nint visit;\n#include <tuple>\nint count(int rows, int cols, char maze[][20], int a, int b, int y, int z) {{ {CPP_COUNT} }}\nint main() {{}}\n",
}


@pytest.fixture(scope="module")
def count_functions(tmp_path_factory):
    suite = (
        COUNT_SUITE
        + "    languages: {cpp: {flags: [-std=c++11, -Wall, -Wextra, -Wshadow, -pedantic, -Werror]}, java: {flags: [--release, 8, -Xlint, -Xlint:-options, -Xlint:-auxiliaryclass, -Werror]}}\n"
    )
    return JudgedFunctions(tmp_path_factory.mktemp("counts"), suite, CASES, CORRECT_COUNT_PROGRAMS)


@pytest.mark.parametrize("name", CORRECT_COUNT_PROGRAMS)
def test_driver_accepts_count_from_function_with_character_and_number_arguments(count_functions, name):
    assert count_functions.list_failures(name) == []


MAP_SUITE = """
    provided: ../starter
    protocol:
      function: {name: flood, arguments: [maze, start], cells: strings, returns: distances, coordinates: [col, row]}
      symbols: {open: " ", wall: "#"}
"""
CORRECT_MAP_PROGRAMS = {
    "flood.py": """
        from given import search
        def flood(maze, start):
            rows, cols, (x, y) = len(maze), len(maze[0]), start
            return [[len(search(lambda r, c: maze[r][c] == " ", rows, cols, (y, x), (row, col))) - 1 for col in range(cols)] for row in range(rows)]
    """,
    "flood.js": """
        SEARCH
        const flood = (maze, [x, y]) => maze.map((line, row) => Int32Array.from(line, (_, col) => search((r, c) => maze[r][c] === " ", maze.length, line.length, [y, x], [row, col]).length - 1));
    """,
    "Flood.java": """
        class Flood {
            int[][] flood(java.util.List<String> maze, java.util.List<Integer> start) {
                int rows = maze.size(), cols = maze.get(0).length();
                int[][] map = new int[rows][cols];
                for (int index = 0; index < rows * cols; index++)
                    map[index / cols][index % cols] = Search.route((r, c) -> maze.get(r).charAt(c) == ' ', rows, cols, start.get(1), start.get(0), index / cols, index % cols).size() - 1;
                return map;
            }
        }
        SEARCH
    """,
    "flood.cpp": """
        SEARCH
        int** flood(const vector<string>& maze, int start[2]) {
            int rows = maze.size(), cols = maze[0].size(), **map = new int*[rows];
            for (int row = 0; row < rows; row++) {
                map[row] = new int[cols];
                for (int col = 0; col < cols; col++)
                    map[row][col] = int(search([&](int r, int c) { return maze[r][c] == ' '; }, rows, cols, start[1], start[0], row, col).size()) - 1;
            }
            return map;
        }
    """,
}


@pytest.fixture(scope="module")
def map_functions(tmp_path_factory):
    functions = JudgedFunctions(tmp_path_factory.mktemp("maps"), MAP_SUITE, CASES, CORRECT_MAP_PROGRAMS)
    functions.workspace.write("starter/given.py", SEARCH["py"])
    return functions


@pytest.mark.parametrize("name", CORRECT_MAP_PROGRAMS)
def test_driver_accepts_distance_map_from_function_with_string_rows(map_functions, name):
    assert map_functions.list_failures(name) == []


def test_judge_lists_supported_languages_when_language_has_no_driver(workspace):
    workspace.write("cases/suite.yaml", LANQIAO_SUITE)
    result = workspace.judge_program("answer.c", "char *findTheShortest(int **graph) { return 0; }\n")
    assert result["verdict"] == "CE"
    assert "Python, Java, C++, JavaScript or TypeScript; the submission is in c" in result["message"]
