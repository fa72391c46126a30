package assignment08;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;

public class PathFinder {
    /** Copies the maze, with dots on a shortest path if there is one. Its walled border needs no bounds checks. */
    public static void solveMaze(String inputFile, String outputFile) throws IOException {
        String[] parts = Files.readString(Path.of(inputFile)).split("\n", 2);
        char[] maze = parts[1].toCharArray();
        int width = parts[1].indexOf('\n') + 1, start = parts[1].indexOf('S'), goal = parts[1].indexOf('G');
        int[] parents = new int[maze.length];
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            int cell = queue.poll();
            for (int next : new int[] {cell - width, cell + width, cell - 1, cell + 1}) {
                if (maze[next] != 'X' && next != start && parents[next] == 0) {
                    parents[next] = cell;
                    queue.add(next);
                }
            }
        }
        for (int cell = parents[goal]; cell != 0 && cell != start; cell = parents[cell]) {
            maze[cell] = '.';
        }
        System.out.println("Writing " + outputFile);
        Files.writeString(Path.of(outputFile), parts[0] + "\n" + new String(maze));
    }

    /** The student's own test, which the grader must not run. */
    public static void main(String[] arguments) throws IOException {
        solveMaze("tinyMaze.txt", "tinyMazeOutput.txt");
    }
}
