#include <iostream>
#include <map>
#include <queue>
#include <tuple>
#include <vector>

int main() {
    int tile_count, rows, cols, start_row, start_col, goal_row, goal_col;
    char tile;
    std::map<char, int> cost_by_tile;
    std::cin >> tile_count;
    while (tile_count-- && std::cin >> tile) std::cin >> cost_by_tile[tile];
    std::cin >> rows >> cols;
    std::vector<int> costs(rows * cols), parents(rows * cols, -1);
    for (int &cost : costs) {
        std::cin >> tile;
        cost = cost_by_tile[tile];
    }
    std::cin >> start_row >> start_col >> goal_row >> goal_col;
    const int start = start_row * cols + start_col, goal = goal_row * cols + goal_col;

    using Entry = std::tuple<int, int, int>;  // the distance, the cell and its parent
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(0, start, start);
    while (parents[goal] < 0) {
        const auto [distance, cell, parent] = queue.top();
        queue.pop();
        if (parents[cell] >= 0) continue;
        parents[cell] = parent;
        if (cell == goal) std::cout << distance << '\n';
        const int row = cell / cols, col = cell % cols;
        for (const auto &[next_row, next_col] : {std::pair{row + 1, col}, {row - 1, col}, {row, col + 1}, {row, col - 1}}) {
            if (next_row < 0 || next_row >= rows || next_col < 0 || next_col >= cols) continue;
            const int next = next_row * cols + next_col;
            queue.emplace(distance + costs[cell], next, cell);
        }
    }

    std::vector<int> route{goal};
    while (route.back() != start) route.push_back(parents[route.back()]);
    for (; !route.empty(); route.pop_back()) std::cout << route.back() / cols << ' ' << route.back() % cols << '\n';
}
