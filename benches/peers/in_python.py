"""The same work in each Python package: `in_python.py csp|cp-sat|python-constraint rules|queens`.

Prints the answer, and the CPU seconds that the work took once the package was imported.
"""

import sys
import time
from collections.abc import Callable, Iterator

VARIABLES, RULES, QUEENS = 1000, 100_000, 12


def triples() -> Iterator[tuple[int, int, int]]:
    for rule in range(RULES):
        yield rule % VARIABLES, rule * 7 % 997, rule * 13 % 991


def csp(work: str) -> Callable[[], int]:
    import csp_engine

    model = csp_engine.Model()

    def rules() -> int:
        x = model.ints(VARIABLES, range(100))
        for a, b, c in triples():
            model.require(x[a] != x[b] + 1 if c % 2 else x[a] + 2 * x[b] <= x[c] + 150)
        return RULES

    def queens() -> int:
        columns = model.ints(QUEENS, range(QUEENS))
        for slope in (0, 1, -1):
            lines = (column + slope * row for row, column in enumerate(columns))
            model.require(csp_engine.all_different(lines))
        return model.solver().count()

    return {"rules": rules, "queens": queens}[work]


def cp_sat(work: str) -> Callable[[], int]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()

    class Counter(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self) -> None:
            self.count += 1

    def rules() -> int:
        x = [model.new_int_var(0, 99, "") for _ in range(VARIABLES)]
        for a, b, c in triples():
            model.add(x[a] != x[b] + 1 if c % 2 else x[a] + 2 * x[b] <= x[c] + 150)
        return RULES

    def queens() -> int:
        columns = [model.new_int_var(0, QUEENS - 1, "") for _ in range(QUEENS)]
        for slope in (0, 1, -1):
            lines = (column + slope * row for row, column in enumerate(columns))
            model.add_all_different(lines)
        solver, counter = cp_model.CpSolver(), Counter()
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.solve(model, counter)
        return counter.count

    return {"rules": rules, "queens": queens}[work]


def python_constraint(work: str) -> Callable[[], int]:
    import constraint  # type: ignore[import-untyped]

    def apart(rows: int) -> Callable[[int, int], bool]:
        return lambda a, b: a != b and abs(a - b) != rows

    def queens() -> int:
        problem = constraint.Problem()
        problem.addVariables(range(QUEENS), range(QUEENS))
        for row in range(QUEENS):
            for earlier in range(row):
                problem.addConstraint(apart(row - earlier), (earlier, row))
        return len(problem.getSolutions())

    return {"queens": queens}[work]


if __name__ == "__main__":
    packages = {"csp": csp, "cp-sat": cp_sat, "python-constraint": python_constraint}
    run = packages[sys.argv[1]](sys.argv[2])
    started = time.process_time()
    print(run(), time.process_time() - started)
