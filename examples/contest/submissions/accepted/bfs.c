/* Run a BFS from the goal. Then, from the start, take the first move in DLRU that reduces the distance. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const int dr[] = {1, 0, 0, -1}, dc[] = {0, -1, 1, 0};
    int rows, cols, r, c, goal_r, goal_c;
    if (scanf("%d %d %d %d %d %d", &rows, &cols, &r, &c, &goal_r, &goal_c) != 6) return 1;
    char *maze = malloc(rows * cols + 1);
    for (int row = 0; row < rows; row++)
        if (scanf("%s", maze + row * cols) != 1) return 1;

    /* A cell's level is its distance to the goal plus one, so 0 means unvisited. */
    int *level = calloc(rows * cols, sizeof(int)), *queue = malloc(rows * cols * sizeof(int)), tail = 0;
    level[queue[tail++] = goal_r * cols + goal_c] = 1;
    for (int head = 0; head < tail; head++)
        for (int d = 0; d < 4; d++) {
            int nr = queue[head] / cols + dr[d], nc = queue[head] % cols + dc[d], next = nr * cols + nc;
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || maze[next] == '1' || level[next]) continue;
            level[queue[tail++] = next] = level[queue[head]] + 1;
        }

    printf("%d\n", level[r * cols + c] - 1);
    for (int remaining = level[r * cols + c] - 1; remaining > 0; remaining--)
        for (int d = 0; d < 4; d++) {
            int nr = r + dr[d], nc = c + dc[d];
            if (nr < 0 || nr >= rows || nc < 0 || nc >= cols || level[nr * cols + nc] != remaining) continue;
            putchar("DLRU"[d]);
            r = nr, c = nc;
            break;
        }
    putchar('\n');
}
