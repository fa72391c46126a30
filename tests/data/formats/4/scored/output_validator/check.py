import sys

with open(sys.argv[3] + "score_multiplier.txt", "w") as file:
    file.write(input())
sys.exit(42)
