import java.io.File;
import java.io.FileNotFoundException;
import java.util.Scanner;

/** Marks the path with + and the dead ends with dots. */
public class Main {
    private static char[][] maze;

    public static void main(String[] arguments) throws FileNotFoundException {
        Scanner file = new Scanner(new File("maze.dat"));
        maze = new char[file.nextInt()][];
        file.nextLine();
        int startRow = 0, startCol = 0;
        for (int row = 0; row < maze.length; row++) {
            String line = file.nextLine();
            maze[row] = line.toCharArray();
            if (line.contains("+")) {
                startRow = row;
                startCol = line.indexOf('+');
            }
        }
        maze[startRow][startCol] = ' ';
        boolean solved = traverse(startRow, startCol);
        System.out.println(solved ? "Out of the maze!" : "There is no way out.");
        for (char[] row : maze) {
            System.out.println(row);
        }
        System.out.println("Thanks for playing");
    }

    private static boolean traverse(int row, int col) {
        if (row < 0 || row >= maze.length || col < 0 || col >= maze[row].length) return false;
        if (maze[row][col] != ' ') return maze[row][col] == '-';
        maze[row][col] = '+';
        if (traverse(row, col + 1) || traverse(row + 1, col) || traverse(row, col - 1) || traverse(row - 1, col)) {
            return true;
        }
        maze[row][col] = '.';
        return false;
    }
}
