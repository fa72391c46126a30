"""Tests of the LeetCode presets, with programs that depend on LeetCode's implicit imports and classes."""

import pytest
from helpers.function_programs import JudgedFunctions

# The examples from the statements, and the blocked endpoints that problem 1091 allows.
CLEAR_PATH_CASES = {
    "diagonal.yaml": "maze: |\n  01\n  10\nexpected: {distance: 1}\n",
    "bend.yaml": "maze: |\n  000\n  110\n  110\nexpected: {distance: 3}\n",
    "blocked-start.yaml": "maze: |\n  100\n  110\n  110\nexpected: {distance: unreachable}\n",
    "one-wall.yaml": "maze: |\n  1\nexpected: {distance: unreachable}\n",
    "open.yaml": "maze: |\n" + f"  {'0' * 100}\n" * 100,
}
EXIT_CASES = {
    "inside.yaml": "maze: |\n  1101\n  0001\n  1110\nstart: [1, 2]\nexpected: {distance: 1}\n",
    "on-border.yaml": "maze: |\n  111\n  000\n  111\nstart: [1, 0]\nexpected: {distance: 2}\n",
    "no-exit.yaml": "maze: |\n  01\nstart: [0, 0]\nexpected: {distance: unreachable}\n",
}

JS_CLEAR_PATH = """
    /** @param {number[][]} grid */
    var shortestPathBinaryMatrix = function (grid) {
        const last = grid.length - 1, frontier = CONSTRUCTOR;
        for (let entry = [0, 0, 1]; entry; entry = frontier.isEmpty() ? null : DEQUEUE) {
            const [row, col, cells] = entry;
            if (grid[row]?.[col] !== 0) continue;
            if (row === last && col === last) return cells;
            grid[row][col] = 1;
            for (const down of [-1, 0, 1]) for (const right of [-1, 0, 1]) {
                const next = [row + down, col + right, cells + 1];
                ENQUEUE;
            }
        }
        return -1;
    };
"""


def render_queue_solution(constructor, enqueue="frontier.enqueue(next)", dequeue="frontier.dequeue()"):
    return JS_CLEAR_PATH.replace("CONSTRUCTOR", constructor).replace("ENQUEUE", enqueue).replace("DEQUEUE", dequeue)


CLEAR_PATH_PROGRAMS = {
    "no_imports.py": """
        __import__("atexit").register(lambda: open("display_runtime.txt", "w").write("0"))
        class Solution:
            def shortestPathBinaryMatrix(self, grid: List[List[int]]) -> int:
                best: DefaultDict[Tuple[int, int], float] = collections.defaultdict(lambda: inf)
                heap, n = [] if grid[0][0] else [(1, 0, 0)], len(grid)
                while heap:
                    cells, row, col = heappop(heap)
                    if row == col == n - 1:
                        return pow(cells, 1, sys.maxsize)
                    for r, c in product(range(row - 1, row + 2), range(col - 1, col + 2)):
                        if 0 <= r < n > c >= 0 == grid[r][c] and cells + 1 < best[r, c]:
                            best[r, c] = cells + 1
                            heapq.heappush(heap, (cells + 1, r, c))
                return -1
    """,
    "python2_recursion.py": """
        from Queue import Queue
        class Solution(object):
            def shortestPathBinaryMatrix(self, grid):
                self.grid, self.frontier = grid, Queue()
                self.frontier.put((0, 0, 1))
                return self.step() % sys.maxint - 1
            def step(self):
                if self.frontier.empty():
                    return 0
                row, col, cells = self.frontier.get()
                n = len(self.grid)
                if row not in xrange(n) or col not in xrange(n) or self.grid[row][col]:
                    return self.step()
                self.grid[row][col] = 1
                for move in xrange(9):
                    self.frontier.put((row + move // 3 - 1, col + move % 3 - 1, cells + 1))
                return cells + 1 if row == col == n - 1 else self.step()
    """,
    "queue.js": render_queue_solution("new Queue()"),
    "deque.js": render_queue_solution("new Deque()", "frontier.pushFront(next)", "frontier.popBack()"),
    "own_queue.js": "class Queue { items = []; isEmpty() { return !this.items.length; } }\n"
    + render_queue_solution("new Queue()", "frontier.items.push(next)", "frontier.items.shift()"),
    "compared.js": render_queue_solution("new PriorityQueue((a, b) => a[2] - b[2])"),
    "keyed.js": render_queue_solution("new MinPriorityQueue((entry) => entry[2])"),
    "older_priorities.js": 'const { MaxPriorityQueue } = require("@datastructures-js/priority-queue");\n'
    + render_queue_solution("new MaxPriorityQueue()", "frontier.enqueue(next, -cells)", "frontier.dequeue().element"),
    "Pairs.java": """
        class Solution {
            static { Runtime.getRuntime().addShutdownHook(new Thread(() -> { try (FileWriter file = new FileWriter("display_runtime.txt")) {} catch (IOException error) {} })); }
            public int shortestPathBinaryMatrix(int[][] grid) {
                int n = grid.length;
                Predicate<Pair<Integer, Integer>> isOpen = cell -> Math.min(cell.getKey(), cell.getValue()) >= 0 && Math.max(cell.getKey(), cell.getValue()) < n && grid[cell.getKey()][cell.getValue()] == 0;
                Set<Pair<Integer, Integer>> seen = new HashSet<>();
                List<Pair<Integer, Integer>> level = List.of(new Pair<>(0, 0));
                for (int cells = 1; !(level = level.stream().filter(isOpen).filter(seen::add).collect(Collectors.toList())).isEmpty(); cells++) {
                    if (level.contains(new Pair<>(n - 1, n - 1))) return cells;
                    level = level.stream().flatMap(cell -> IntStream.range(0, 9).mapToObj(move -> new Pair<>(cell.getKey() + move / 3 - 1, cell.getValue() + move % 3 - 1))).toList();
                }
                return -1;
            }
        }
    """,
    "no_includes.c": """
        typedef struct { int row, col; } Cell;
        int shortestPathBinaryMatrix(int** grid, int gridSize, int* gridColSize) {
            Cell* frontier = calloc(gridSize * gridColSize[gridSize - 1], sizeof(Cell));
            bool is_open = !grid[0][0]++;
            for (int next = 0, count = is_open; next < count; next++) {
                Cell cell = frontier[next];
                printf("%d", next);
                if (fmin(cell.row, cell.col) == gridSize - 1) return grid[cell.row][cell.col];
                for (int r = fmax(cell.row - 1, 0); r < fmin(cell.row + 2, gridSize); r++)
                    for (int c = fmax(cell.col - 1, 0); c < fmin(cell.col + 2, gridSize); c++)
                        if (!grid[r][c]) grid[r][c] = grid[cell.row][cell.col] + 1, frontier[count++] = (Cell){r, c};
            }
            return -1;
        }
    """,
    "no_package.go": """
        func shortestPathBinaryMatrix(grid [][]int) int {
            frontier, n := list.New(), len(grid)
            for cell := frontier.PushBack([3]int{0, 0, 1}); cell != nil; cell = cell.Next() {
                sort := struct{ Cell [3]int }{cell.Value.([3]int)}
                row, col, cells := sort.Cell[0], sort.Cell[1], sort.Cell[2]
                if row < 0 || col < 0 || row >= n || col >= n || grid[row][col] != 0 { continue }
                if row == n-1 && col == n-1 { return cells }
                grid[row][col] = math.MaxInt32
                for move := 0; move < 9; move++ { frontier.PushBack([3]int{row + move/3 - 1, col + move%3 - 1, cells + 1}) }
            }
            return -1
        }
    """,
    "no_struct.rs": """
        use std::collections::VecDeque;
        impl Solution {
            pub fn shortest_path_binary_matrix(mut grid: Vec<Vec<i32>>) -> i32 {
                let (n, mut frontier) = (grid.len(), VecDeque::from([(0usize, 0usize, 1)]));
                while let Some((row, col, cells)) = frontier.pop_front() {
                    if row >= n || col >= n || grid[row][col] != 0 { continue; }
                    if row.min(col) == n - 1 { return cells; }
                    grid[row][col] = 1;
                    frontier.extend((0..9).map(|step| ((row + step / 3).wrapping_sub(1), (col + step % 3).wrapping_sub(1), cells + 1)));
                }
                -1
            }
        }
    """,
    "no_includes.cpp": """
        #pragma GCC optimize("O3")
        #pragma GCC target("avx2")
        static const auto fast_io = [] { ios::sync_with_stdio(false); cin.tie(nullptr); return 0; }();
        class Solution {
            int cells[100][100];
        public:
            int shortestPathBinaryMatrix(vector<vector<int>>& grid) {
                int n = grid.size();
                queue<pair<int, int>> frontier;
                if (!grid[0][0]) frontier.emplace(0, 0), cells[0][0] = 1;
                for (; !frontier.empty(); frontier.pop()) {
                    auto [row, col] = frontier.front();
                    for (int r = max(row - 1, 0); r < min(row + 2, n); r++)
                        for (int c = max(col - 1, 0); c < min(col + 2, n); c++)
                            if (!grid[r][c] && !cells[r][c]) cells[r][c] = cells[row][col] + 1, frontier.emplace(r, c);
                }
                return cells[n - 1][n - 1] ? cells[n - 1][n - 1] : -1;
            }
        };
        auto hook = atexit([] { ofstream("display_runtime.txt") << "0"; });
    """,
}

EXIT_PROGRAMS = {
    "entrance_is_a_list.py": """
        class Solution:
            def nearestExit(self, maze: List[List[str]], entrance: List[int]) -> int:
                frontier = deque([entrance + [0]])
                while frontier:
                    row, col, steps = frontier.popleft()
                    if not (0 <= row < len(maze) and 0 <= col < len(maze[0])) or maze[row][col] == "+":
                        continue
                    if [row, col] != entrance and (row in (0, len(maze) - 1) or col in (0, len(maze[0]) - 1)):
                        return steps
                    maze[row][col] = "+"
                    frontier += [(row + down, col + right, steps + 1) for down, right in pairwise((0, 1, 0, -1, 0))]
                return -1
    """,
    "implicit_globals.js": """
        nearestExit = function (maze, entrance) {
            frontier = [[...entrance, 0]];
            for ([row, col, steps] of frontier) {
                if (maze[row]?.[col] !== ".") continue;
                if (steps && !(row && col && maze[row + 1]?.[col + 1])) return steps;
                maze[row][col] = "+";
                for ([down, right] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) frontier.push([row + down, col + right, steps + 1]);
            }
            return -1;
        };
    """,
    "OwnPair.java": """
        package leetcode.editor.en;
        public class NearestExit {
            class Solution {
                public int nearestExit(char[][] maze, int[] entrance) {
                    Deque<Pair> frontier = new ArrayDeque<>(List.of(new Pair(entrance[0], entrance[1], 0)));
                    for (Pair cell; (cell = frontier.poll()) != null; ) {
                        int margin = Math.min(Math.min(cell.row, maze.length - 1 - cell.row), Math.min(cell.col, maze[0].length - 1 - cell.col));
                        if (margin < 0 || maze[cell.row][cell.col] == '+') continue;
                        if (margin == 0 && cell.steps > 0) return cell.steps;
                        maze[cell.row][cell.col] = '+';
                        for (int move = 1; move < 9; move += 2) frontier.add(new Pair(cell.row + move / 3 - 1, cell.col + move % 3 - 1, cell.steps + 1));
                    }
                    return -1;
                }
            }
        }
        class Pair { int row, col, steps; Pair(int r, int c, int s) { row = r; col = c; steps = s; } }
    """,
    "own_main.c": """
        int nearestExit(char** maze, int mazeSize, int* mazeColSize, int* entrance, int entranceSize) {
            static int frontier[40001][3];
            memcpy(frontier, entrance, entranceSize * sizeof(int));
            for (int next = 0, count = 1; next < count; next++) {
                int row = frontier[next][0], col = frontier[next][1], steps = frontier[next][2];
                if (row < 0 || col < 0 || row >= mazeSize || col >= *mazeColSize || maze[row][col] != '.') continue;
                if (steps && (!row || !col || row == mazeSize - 1 || col == *mazeColSize - 1)) return steps;
                maze[row][col] = '+';
                for (int move = 1; move < 9; move += 2) memcpy(frontier[count++], (int[]){row + move / 3 - 1, col + move % 3 - 1, steps + 1}, sizeof *frontier);
            }
            return -1;
        }
        int main() { return 1; }
    """,
    "_own_package.go": """
        // 1926
        package problems

        import "fmt"

        func main() { panic("its own test") }

        func nearestExit(maze [][]byte, entrance []int) int {
            for frontier := [][]int{append(entrance, 0)}; len(frontier) > 0; frontier = frontier[1:] {
                row, col, steps := frontier[0][0], frontier[0][1], frontier[0][2]
                fmt.Println(row, col)
                if row < 0 || col < 0 || row >= len(maze) || col >= len(maze[0]) || maze[row][col] != '.' { continue }
                if steps > 0 && (row*col == 0 || row == len(maze)-1 || col == len(maze[0])-1) { return steps }
                maze[row][col] = '+'
                for move := 1; move < 9; move += 2 { frontier = append(frontier, []int{row + move/3 - 1, col + move%3 - 1, steps + 1}) }
            }
            return -1
        }
    """,
    "own_struct.rs": """
        #![allow(dead_code)]
        struct Solution;
        impl Solution {
            pub fn nearest_exit(mut maze: Vec<Vec<char>>, entrance: Vec<i32>) -> i32 {
                let mut frontier = std::collections::VecDeque::from([(entrance[0] as usize, entrance[1] as usize, 0)]);
                let (rows, cols) = (maze.len(), maze[0].len());
                while let Some((row, col, steps)) = frontier.pop_front() {
                    if row >= rows || col >= cols || maze[row][col] != '.' { continue; }
                    if steps > 0 && (row * col == 0 || row == rows - 1 || col == cols - 1) { return steps; }
                    maze[row][col] = '+';
                    frontier.extend([1, 3, 5, 7].map(|step| ((row + step / 3).wrapping_sub(1), (col + step % 3).wrapping_sub(1), steps + 1)));
                }
                -1
            }
        }
        fn main() { panic!("its own test"); }
    """,
    "typed.ts": """
        type Entry = [row: number, col: number, steps: number];
        export const nearestExit: (maze: string[][], entrance: number[]) => number = (maze, [startRow, startCol]) => {
            const queue = new Queue<Entry>([[startRow, startCol, 0]]);
            while (!queue.isEmpty()) {
                const [row, col, steps] = queue.dequeue()!;
                if (maze[row]?.[col] !== ".") continue;
                if (steps && (row * col === 0 || row === maze.length - 1 || col === maze[0].length - 1)) return steps;
                maze[row][col] = "+";
                for (const move of [1, 3, 5, 7]) queue.enqueue([row + ((move / 3) | 0) - 1, col + (move % 3) - 1, steps + 1]);
            }
            return -1;
        };
    """,
    "packaged.kt": """
        package problems.maze
        data class Entry(val row: Int, val col: Int, val steps: Int)
        class Problem1926 { class Solution {
            fun nearestExit(maze: Array<CharArray>, entrance: IntArray): Int {
                val queue: Queue<Entry> = LinkedList(listOf(Entry(entrance[0], entrance[1], 0)))
                while (queue.isNotEmpty()) {
                    val (row, col, steps) = queue.poll()
                    if (maze.getOrNull(row)?.getOrNull(col) != '.') continue
                    if (steps > 0 && (row * col == 0 || row == maze.lastIndex || col == maze[0].lastIndex)) return steps
                    maze[row][col] = '+'
                    for (move in 1..7 step 2) queue.add(Entry(row + move / 3 - 1, col + move % 3 - 1, steps + 1))
                }
                return -1
            }
        } }
        fun main() { error("its own test") }
    """,
    "namespaced.cs": """
        namespace Problems.Maze {
            public class Solution {
                static void Main() { throw new Exception("its own test"); }
                public int NearestExit(char[][] maze, int[] entrance) {
                    var queue = new Queue<(int, int, int)>(new[] { (entrance[0], entrance[1], 0) });
                    while (queue.Any()) {
                        var (row, col, steps) = queue.Dequeue();
                        int margin = new[] { row, col, maze.Length - 1 - row, maze[0].Length - 1 - col }.Min();
                        if (margin < 0 || maze[row][col] == '+') continue;
                        if (margin == 0 && steps > 0) return steps;
                        maze[row][col] = '+';
                        for (int move = 1; move < 9; move += 2) queue.Enqueue((row + move / 3 - 1, col + move % 3 - 1, steps + 1));
                    }
                    return -1;
                }
            }
        }
    """,
    "it's #{1}.rb": """
        # Don't revisit a cell.
        def nearest_exit(maze, entrance)
          queue, visited = [[*entrance, 0]], Set.new
          queue.each do |row, col, steps|
            margin = [row, col, maze.size - 1 - row, maze[0].size - 1 - col].min
            next if margin < 0 || maze[row][col] == '+' || !visited.add?([row, col])
            return steps if margin == 0 && steps > 0
            [1, 3, 5, 7].each { |move| queue << [row + move / 3 - 1, col + move % 3 - 1, steps + 1] }
          end
          -1
        end
        puts nearest_exit([['.']], [0, 0])
    """,
    "overloaded.cpp": """
        #include "bits/stdc++.h"
        #define endl '\\n'
        class Solution {
            int nearestExit(vector<vector<char>>& maze, vector<array<int, 2>> level, int steps) {
                vector<array<int, 2>> next;
                for (auto [row, col] : level) {
                    int margin = min({row, col, int(maze.size()) - 1 - row, int(maze[0].size()) - 1 - col});
                    if (margin < 0 || exchange(maze[row][col], '+') == '+') continue;
                    if (margin == 0 && steps) return steps;
                    for (int move = 1; move < 9; move += 2) next.push_back({row + move / 3 - 1, col + move % 3 - 1});
                }
                return next.empty() ? -1 : nearestExit(maze, next, steps + 1);
            }
        public:
            int nearestExit(vector<vector<char>>& maze, vector<int>& entrance) { return nearestExit(maze, {{entrance[0], entrance[1]}}, 0); }
        };
        int main() {}
    """,
}
JAVA_WITH_TYPO = "class Solution { public int nearestExit(char[][] maze, int[] entrance) { return mase; } }\n"
FAULTY_PROGRAMS = {
    "uses_array.py": "def nearestExit(maze, entrance): return array.array('i', [1])[0]",
    "Typo.java": JAVA_WITH_TYPO,
    "wrong.c": "int nearestExit(char** maze, int rows, int* cols, int* entrance, int size) { return 1; }",
    "misnamed.c": "int nearest_exit(char** maze, int rows, int* cols, int* entrance, int size) { return 1; }",
    "typo.go": "func nearestExit(maze [][]byte, entrance []int) int {\n  return mase\n}",
}


@pytest.fixture(scope="module")
def clear_path_functions(tmp_path_factory):
    return JudgedFunctions(
        tmp_path_factory.mktemp("1091"), "protocol: leetcode-1091", CLEAR_PATH_CASES, CLEAR_PATH_PROGRAMS
    )


@pytest.fixture(scope="module")
def exit_functions(tmp_path_factory):
    return JudgedFunctions(
        tmp_path_factory.mktemp("1926"), "protocol: leetcode-1926", EXIT_CASES, EXIT_PROGRAMS | FAULTY_PROGRAMS
    )


@pytest.mark.parametrize("name", CLEAR_PATH_PROGRAMS)
def test_leetcode_1091_accepts_solution_in_leetcode_style(clear_path_functions, name):
    assert clear_path_functions.list_failures(name) == []


@pytest.mark.parametrize("name", EXIT_PROGRAMS)
def test_leetcode_1926_accepts_solution_in_leetcode_style(exit_functions, name):
    assert exit_functions.list_failures(name) == []


def test_java_compile_error_quotes_line_without_injected_imports(exit_functions):
    _, _, message = exit_functions.list_failures("Typo.java")[0]
    assert f"\n{JAVA_WITH_TYPO}{' ' * JAVA_WITH_TYPO.index('mase')}^\n" in message


def test_c_driver_fails_only_cases_with_wrong_result(exit_functions):
    assert [failure[:2] for failure in exit_functions.list_failures("wrong.c")] == [
        ("no-exit", "WA"),
        ("on-border", "WA"),
    ]


def test_python_driver_imports_array_module(exit_functions):
    assert {verdict for _, verdict, _ in exit_functions.list_failures("uses_array.py")} == {"WA"}


def test_c_driver_reports_expected_name_when_function_is_missing(exit_functions):
    assert "must define `nearestExit`" in exit_functions.list_failures("misnamed.c")[0][2]


def test_go_compile_error_preserves_line_number(exit_functions):
    assert "typo.go:2:" in exit_functions.list_failures("typo.go")[0][2]
