use std::collections::VecDeque;
use std::io::Read;

const MOVES: [(u8, isize, isize); 4] = [(b'D', 1, 0), (b'L', 0, -1), (b'R', 0, 1), (b'U', -1, 0)];

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_whitespace();
    let numbers: Vec<usize> = tokens.by_ref().take(6).map(|token| token.parse().unwrap()).collect();
    let (start, mut cell) = ((numbers[2], numbers[3]), (numbers[4], numbers[5]));

    // Each visited cell stores the move that reached it.
    let mut maze: Vec<Vec<u8>> = tokens.map(|row| row.into()).collect();
    maze[start.0][start.1] = b'S';
    let mut queue = VecDeque::from([start]);
    while let Some((row, col)) = queue.pop_front() {
        for (letter, row_offset, col_offset) in MOVES {
            let next = (row.wrapping_add(row_offset as usize), col.wrapping_add(col_offset as usize));
            if next.0 < numbers[0] && next.1 < numbers[1] && maze[next.0][next.1] == b'0' {
                maze[next.0][next.1] = letter;
                queue.push_back(next);
            }
        }
    }

    if maze[cell.0][cell.1] == b'0' {
        return println!("-1");
    }
    let mut path = Vec::new();
    while let Some(&(letter, row_offset, col_offset)) = MOVES.iter().find(|step| step.0 == maze[cell.0][cell.1]) {
        path.push(letter as char);
        cell = (cell.0.wrapping_sub(row_offset as usize), cell.1.wrapping_sub(col_offset as usize));
    }
    println!("{}\n{}", path.len(), path.iter().rev().collect::<String>());
}
