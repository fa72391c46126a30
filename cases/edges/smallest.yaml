name: one-cell
maze: "0"
expected: {distance: 0, path: ""}
---
name: one-row
maze: "00000"
expected: {distance: 4, path: RRRR}
---
name: one-column
maze: ["0", "0", "0"]
expected: {distance: 2, path: DD}
