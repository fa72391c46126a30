const tokens = require("fs").readFileSync("/dev/stdin", "utf8").split(/\s+/);
const [rows, cols, startRow, startCol, goalRow, goalCol] = tokens.slice(0, 6).map(Number);
const moves = { D: [1, 0], L: [0, -1], R: [0, 1], U: [-1, 0] };

// Each visited cell stores the move that reached it.
const maze = tokens.slice(6, 6 + rows).map((row) => [...row]);
maze[startRow][startCol] = "S";
const queue = [[startRow, startCol]];
for (const [row, col] of queue) {
  for (const [letter, [rowOffset, colOffset]] of Object.entries(moves)) {
    if (maze[row + rowOffset]?.[col + colOffset] !== "0") continue;
    maze[row + rowOffset][col + colOffset] = letter;
    queue.push([row + rowOffset, col + colOffset]);
  }
}

const path = [];
for (let row = goalRow, col = goalCol, move; (move = moves[maze[row][col]]); row -= move[0], col -= move[1]) {
  path.push(maze[row][col]);
}
console.log(maze[goalRow][goalCol] === "0" ? "-1" : `${path.length}\n${path.reverse().join("")}`);
