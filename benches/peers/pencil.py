"""puzzlekit on one thread: `pencil.py KIND < puzzles`, with a blank line between puzzles.

Prints a line for each: the CPU seconds to its first solution, and the value of each cell.
"""

import sys
import time

import puzzlekit  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main() -> None:
    for puzzle in sys.stdin.read().strip().split("\n\n"):
        options = {"num_search_workers": 1, "time_limit_sec": 10}
        start = time.process_time()
        result = puzzlekit.solve(puzzle, sys.argv[1], solver_options=options)
        seconds = time.process_time() - start
        rows = result.sol_grid.matrix if result.is_solved else []
        words = (str(word) for row in rows for word in row)
        print(
            seconds, *(word if word.isdigit() else int(word == "x") for word in words)
        )


if __name__ == "__main__":
    main()
