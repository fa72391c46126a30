"""Helpers for function problem tests: a BFS in each language, and batch judging."""

import shutil
from textwrap import dedent

from helpers.toolchains import require_toolchain
from helpers.workspace import Workspace

# Each returns the cells of the lexicographically smallest shortest path, if any. `is_open` gets only in-bounds cells.
SEARCH = {
    "py": """
        def search(is_open, rows, cols, start, goal):
            routes, visited = [[start]], {start}
            for route in routes:
                row, col = route[-1]
                if route[-1] == goal:
                    return route
                for cell in ((row + 1, col), (row, col - 1), (row, col + 1), (row - 1, col)):
                    if 0 <= cell[0] < rows and 0 <= cell[1] < cols and is_open(*cell) and cell not in visited:
                        visited.add(cell)
                        routes.append([*route, cell])
            return []

        def letters(route):
            names = {(1, 0): "D", (0, -1): "L", (0, 1): "R", (-1, 0): "U"}
            return "".join(names[target[0] - origin[0], target[1] - origin[1]] for origin, target in zip(route, route[1:]))
    """,
    "java": """
        class Search {
            static java.util.List<int[]> route(java.util.function.BiPredicate<Integer, Integer> isOpen, int rows, int cols, int row, int col, int goalRow, int goalCol) {
                int[][][] parents = new int[rows][cols][];
                java.util.LinkedList<int[]> queue = new java.util.LinkedList<>(), route = new java.util.LinkedList<>();
                queue.add(parents[row][col] = new int[] {row, col});
                for (int[] cell; (cell = queue.poll()) != null; )
                    for (int[] step : new int[][] {{1, 0}, {0, -1}, {0, 1}, {-1, 0}}) {
                        int r = cell[0] + step[0], c = cell[1] + step[1];
                        if (r < 0 || c < 0 || r >= rows || c >= cols || parents[r][c] != null || !isOpen.test(r, c)) continue;
                        parents[r][c] = cell;
                        queue.add(new int[] {r, c});
                    }
                if (parents[goalRow][goalCol] == null) return route;
                route.add(new int[] {goalRow, goalCol});
                for (int[] cell = route.peek(); cell[0] != row || cell[1] != col; ) route.push(cell = parents[cell[0]][cell[1]]);
                return route;
            }
            static String letters(java.util.List<int[]> route) {
                String path = "";
                for (int index = 1; index < route.size(); index++)
                    path += "UL.RD".charAt(2 + 2 * (route.get(index)[0] - route.get(index - 1)[0]) + route.get(index)[1] - route.get(index - 1)[1]);
                return path;
            }
        }
    """,
    "cpp": """
        #include <string>
        #include <vector>
        using namespace std;
        typedef vector<pair<int, int>> Route;
        template <class Test> Route search(Test is_open, int rows, int cols, int row, int col, int goal_row, int goal_col) {
            vector<Route> routes(1, Route(1, make_pair(row, col)));
            vector<bool> visited(rows * cols);
            visited[row * cols + col] = true;
            for (size_t next = 0; next < routes.size(); next++) {
                Route route = routes[next];
                if (route.back() == make_pair(goal_row, goal_col)) return route;
                for (int move = 0; move < 4; move++) {
                    int r = route.back().first + "2110"[move] - '1', c = route.back().second + "1021"[move] - '1';
                    if (r < 0 || c < 0 || r >= rows || c >= cols || visited[r * cols + c] || !is_open(r, c)) continue;
                    visited[r * cols + c] = true;
                    routes.push_back(route);
                    routes.back().push_back(make_pair(r, c));
                }
            }
            return Route();
        }
        inline string letters(const Route& route) {
            string path;
            for (size_t index = 1; index < route.size(); index++)
                path += "UL.RD"[2 + 2 * (route[index].first - route[index - 1].first) + route[index].second - route[index - 1].second];
            return path;
        }
    """,
    "js": """
        function search(isOpen, rows, cols, start, goal) {
          const routes = [[start]], visited = new Set([`${start}`]);
          for (const route of routes) {
            const [row, col] = route.at(-1);
            if (row === goal[0] && col === goal[1]) return route;
            for (const [r, c] of [[row + 1, col], [row, col - 1], [row, col + 1], [row - 1, col]]) {
              if (r < 0 || c < 0 || r >= rows || c >= cols || visited.has(`${[r, c]}`) || !isOpen(r, c)) continue;
              visited.add(`${[r, c]}`);
              routes.push([...route, [r, c]]);
            }
          }
          return [];
        }
        const letters = (route) => route.slice(1).map(([r, c], index) => "UL.RD"[2 + 2 * (r - route[index][0]) + c - route[index][1]]).join("");
    """,
}


def get_language(name):
    """Return the language key of the submission `name`. A directory's name has the extension of its files."""
    return name.rpartition(".")[2].replace("mjs", "js")


class JudgedFunctions:
    """The programs for one problem. All programs in a language are judged together, on first access.

    A program is a string or a dict of files. A line with only SEARCH is replaced by the language's BFS.
    """

    def __init__(self, directory, suite, cases, programs):
        self.workspace, self.programs, self.reports = Workspace(directory), programs, {}
        self.workspace.write("cases/suite.yaml", dedent(suite) + "\nlimits: {time: 10s}\ncounterexamples: false\n")
        for name, text in cases.items():
            self.workspace.write(f"cases/{name}", text)

    def get_results(self, name):
        language = get_language(name)
        require_toolchain(name)
        if language not in self.reports:
            self.reports[language] = self._judge(language)
        results = [result for result in self.reports[language]["results"] if result["submission"] == name]
        assert results
        return results

    def list_failures(self, name):
        return [
            (result["case"], result["verdict"], result["message"])
            for result in self.get_results(name)
            if result["verdict"] != "AC"
        ]

    def get_stderr(self, name):
        """Return the stderr of the first failure of the submission `name`."""
        self.get_results(name)
        details = self.reports[get_language(name)]["details"]
        return next(detail["stderr"] for detail in details if detail["submission"] == name)

    def _judge(self, language):
        shutil.rmtree(self.workspace.path / "submissions", ignore_errors=True)
        for name, program in self.programs.items():
            files = (
                {f"{name}/{file}": text for file, text in program.items()}
                if isinstance(program, dict)
                else {name: program}
            )
            for file, text in files.items() if get_language(name) == language else ():
                self.workspace.write(
                    f"submissions/{file}", dedent(text).replace("SEARCH\n", dedent(SEARCH.get(language, "")))
                )
        self.workspace.run("judge", "submissions")
        return self.workspace.read_report()
