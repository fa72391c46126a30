// With -s, prints the number of cells on a shortest path. The maze size is inferred from the input.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (getopt(argc, argv, "s") != 's') return 1;
    int count = 0, cols = 0, *steps = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        cols = length / 2;
        steps = realloc(steps, (count + cols) * sizeof *steps);
        for (int col = 0; col < cols; col++) steps[count++] = line[2 * col] == '1' ? -1 : 0;
    }
    int *queue = calloc(count, sizeof *queue), tail = steps[0] == 0;
    if (tail) steps[0] = 1;
    for (int head = 0; head < tail; head++) {
        int cell = queue[head], col = cell % cols;
        int neighbors[] = {cell - cols, cell + cols, col > 0 ? cell - 1 : -1, col + 1 < cols ? cell + 1 : -1};
        for (int direction = 0; direction < 4; direction++) {
            int next = neighbors[direction];
            if (next < 0 || next >= count || steps[next]) continue;
            steps[next] = steps[cell] + 1;
            queue[tail++] = next;
        }
    }
    if (steps[count - 1] > 0) printf("Solution in %d steps.\n", steps[count - 1]);
    else puts("No solution.");
    return 0;
}
