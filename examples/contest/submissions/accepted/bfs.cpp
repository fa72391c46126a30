// A BFS that tries moves in the order DLRU finds the lexicographically smallest shortest path.
#include <bits/stdc++.h>
using namespace std;

int main() {
    const int dr[] = {1, 0, 0, -1}, dc[] = {0, -1, 1, 0};
    int rows, cols, start_r, start_c, r, c;
    cin >> rows >> cols >> start_r >> start_c >> r >> c;
    vector<string> maze(rows);
    for (auto &row : maze) cin >> row;

    vector<vector<int>> last_move(rows, vector<int>(cols, -1));
    queue<pair<int, int>> cells;
    cells.push({start_r, start_c});
    last_move[start_r][start_c] = 4;
    for (; !cells.empty(); cells.pop())
        for (int d = 0; d < 4; d++) {
            int nr = cells.front().first + dr[d], nc = cells.front().second + dc[d];
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || maze[nr][nc] == '1' || last_move[nr][nc] >= 0) continue;
            last_move[nr][nc] = d;
            cells.push({nr, nc});
        }

    if (last_move[r][c] < 0) {
        cout << "-1\n";
        return 0;
    }
    string path;
    for (int d; (d = last_move[r][c]) != 4; r -= dr[d], c -= dc[d]) path += "DLRU"[d];
    reverse(path.begin(), path.end());
    cout << path.size() << '\n' << path << '\n';
}
