import java.util.Scanner;

/** Replaces the course's GUI: it builds the student's Maze, and prints the path that it finds. */
public class Main {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        boolean[][] walls = new boolean[input.nextInt()][input.nextInt()];
        for (boolean[] row : walls) {
            String line = input.next();
            for (int col = 0; col < row.length; col++) {
                row[col] = line.charAt(col) == '1';
            }
        }
        MazeCoord entry = new MazeCoord(input.nextInt(), input.nextInt());
        Maze maze = new Maze(walls, entry, new MazeCoord(input.nextInt(), input.nextInt()));
        System.out.println(maze.search() ? "Path: " + maze.getPath() : "No path");
    }
}
