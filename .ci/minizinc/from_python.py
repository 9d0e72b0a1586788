"""Loads the configuration that is named on the command line as Python's users do, and solves with it."""

import sys
from pathlib import Path

from minizinc import Instance, Solver, Status  # type: ignore[import-untyped]

instance = Instance(Solver.load(Path(sys.argv[1])))
instance.add_string("var 1..9: x; constraint x * x < 50; solve maximize x;")
result = instance.solve(free_search=True)
assert (result.status, result["x"]) == (Status.OPTIMAL_SOLUTION, 7), result
