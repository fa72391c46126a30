"""Asks for the name of a maze file, and prints the directions."""

DIRECTIONS = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}

with open(input("Which maze? ")) as file:
    symbols = {(row, col): symbol for row, line in enumerate(file) for col, symbol in enumerate(line.strip())}
queue = [cell for cell, symbol in symbols.items() if symbol == "S"]
parents = {queue[0]: None}
for row, col in queue:
    for word, (row_offset, col_offset) in DIRECTIONS.items():
        cell = row + row_offset, col + col_offset
        if symbols.get(cell, "#") != "#" and cell not in parents:
            parents[cell] = word, (row, col)
            queue.append(cell)
cell = next(cell for cell, symbol in symbols.items() if symbol == "E")
words = []
while parents.get(cell):
    word, cell = parents[cell]
    words.append(word)
print(", ".join(reversed(words)) if words else "No solution")
