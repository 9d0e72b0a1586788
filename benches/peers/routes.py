"""PyVRP on one thread: `routes.py FILE SECONDS` prints the length of its best routes.

With time windows, distances are cut to tenths, and the length is in tenths.
"""

import sys
from pathlib import Path

import pyvrp  # type: ignore[import-not-found, import-untyped, unused-ignore]
from pyvrp import stop  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main() -> None:
    path = Path(sys.argv[1])
    has_windows = "TIME_WINDOW_SECTION" in path.read_text()
    data = pyvrp.read(path, "dimacs" if has_windows else "round")
    result = pyvrp.solve(data, stop.MaxRuntime(float(sys.argv[2])))
    print(result.cost())


if __name__ == "__main__":
    main()
