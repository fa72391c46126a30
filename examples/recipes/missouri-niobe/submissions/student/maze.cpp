// Solves each maze by recursive backtracking. A row count of 0 ends the input.
#include <iostream>
#include <string>
#include <vector>

using Maze = std::vector<std::string>;

bool find_exit(Maze& maze, int row, int col) {
    for (auto [row_offset, col_offset] : {std::pair(-1, 0), {0, 1}, {0, -1}, {1, 0}}) {
        char& cell = maze[row + row_offset][col + col_offset];
        if (cell == 'E') return true;
        if (cell != ' ') continue;
        cell = '@';
        if (find_exit(maze, row + row_offset, col + col_offset)) return true;
        cell = ' ';
    }
    return false;
}

int main() {
    for (int map = 0, rows; std::cin >> rows && rows; map++) {
        std::cin.ignore();
        Maze maze(rows);
        for (auto& line : maze) std::getline(std::cin, line);
        int row = 0;
        while (maze[row].find('N') == std::string::npos) row++;
        bool is_solved = find_exit(maze, row, maze[row].find('N'));
        std::cout << "Map " << map << (is_solved ? " -- Solution found:\n" : " -- No solution found:\n");
        for (auto& line : maze) std::cout << line << "\n";
        std::cout << "\n";
    }
}
