"""csp as CPMpy's solver, against CPMpy's own evaluation of each expression."""

import doctest
import itertools
from typing import Any

import cpmpy as cp
import numpy as np
import pytest
from cpmpy.expressions.utils import argval
from cpmpy.solvers.solver_interface import ExitStatus

import csp_engine.cpmpy

csp_engine.cpmpy.register()

V = cp.intvar(-1, 2, shape=3, name="v")
X, Y, Z = V
B = cp.boolvar(name="b")


class Between(cp.expressions.globalconstraints.GlobalConstraint):  # type: ignore[misc]
    """A user's own constraint, whose decomposition makes a variable."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__("between", arguments)

    def decompose(self) -> tuple[list[Any], list[Any]]:
        gap, (low, middle, high) = cp.intvar(-3, 3), self.args
        return [gap > 0, middle < high], [gap == middle - low, cp.boolvar() | (gap < 9)]

    def value(self) -> bool:
        return bool(self.args[0].value() < self.args[1].value() < self.args[2].value())


CONSTRAINTS = [
    (2 * X - Y * Z >= abs(X) ** 2 - B) | ~B,
    X // Y == Z,
    B.implies(X % Y != Z),
    cp.max(V) - cp.min(V) == cp.cpm_array([2, Y, 0])[X],
    cp.cpm_array(np.array([[1, 2], [0, 1]]))[X, Y] == Z,
    cp.Count([X, 1, Y], Z) + cp.Among(V, [0, 2, 2]) == 2,
    cp.Among([X // Y, Z], [0, 1]) < 2,
    cp.AllEqualExceptN([X % Y, Z], 0),
    cp.NoOverlapOptional([X, 0], [1, 2], [Z // Y, 2], [B, True]),
    cp.Count(V.reshape(3, 1), 1) == 2,
    cp.NValue([X, Y, Z, 1, 0]) == 3,
    cp.NValueExcept([X, 3 * Y, Z], 0) == 2,
    cp.AllDifferent(V),
    cp.AllDifferentExceptN(V, [0, 1]),
    cp.AllEqual(V),
    cp.AllEqualExceptN(V, 0),
    cp.Circuit(V),
    cp.Inverse([X, Y], [Z, 0]),
    cp.Table(V, [[0, 1, 2], [1, 1, 1]]),
    cp.NegativeTable(V, [[0, 1, 2], [1, 1, 1]]),
    cp.ShortTable(V, [[0, "*", 2], ["*", 1, 1]]),
    cp.Regular(V, [("a", 0, "a"), ("a", 1, "b"), ("b", 2, "b")], "a", ["b"]),
    cp.MDD(V[:2], [("r", 0, "a"), ("r", 1, "b"), ("a", 2, "t"), ("b", 0, "t")]),
    cp.IfThenElse(B, X > Y, Z == 0),
    cp.InDomain(X + Y, [0, 3]),
    cp.Xor([B, X > 0, Y == Z]),
    cp.Cumulative([X, Y], [2, Z], [X + 2, 2], [1, 1], 1),
    cp.CumulativeOptional([X, 0], [Y, 2], None, [Z, 1], 2, [B, True]),
    cp.NoOverlap([X, Y], [2, Z]),
    cp.NoOverlapOptional([X, 0], [Y, 2], [Z, 2], [B, True]),
    cp.Precedence(V, [1, 0]),
    cp.GlobalCardinalityCount([X, Y], [0, 1], [Z, 1], closed=True),
    cp.Increasing(V),
    cp.DecreasingStrict(V),
    cp.LexLess([X, Y], [Z, 1]),
    cp.LexChainLessEq([[X, Y], [Z, 1], [1, 0]]),
    Between(X, Y, Z),
]


@pytest.mark.parametrize("constraint", CONSTRAINTS, ids=str)
def test_a_constraint_and_its_negation_have_the_solutions_that_cpmpy_says(constraint: Any) -> None:
    expected: dict[bool, list[tuple[int, ...]]] = {False: [], True: []}
    for values in itertools.product(range(-1, 3), range(-1, 3), range(-1, 3), (False, True)):
        X._value, Y._value, Z._value, B._value = values
        expected[bool(argval(constraint))].append(values)
    for truth, solutions in expected.items():
        model = cp.Model(constraint if truth else ~constraint, V >= -1, B >= 0)
        found: list[tuple[int, ...]] = []

        def note(found: list[tuple[int, ...]] = found) -> None:
            found.append((*V.value(), B.value()))

        assert model.solveAll(solver="csp", display=note) == model.solveAll(solver="csp")
        assert solutions and sorted(found) == solutions


def test_objectives_hints_and_added_constraints() -> None:
    solver = cp.SolverLookup.get("csp", cp.Model(cp.AllDifferent(V)))
    solver.solution_hint(V, [2, -1, 1])
    assert solver.solve() and list(V.value()) == [2, -1, 1]
    assert solver.status().exitstatus == ExitStatus.FEASIBLE
    solver.maximize(X + 2 * Y)
    assert solver.solve(threads=2) and solver.objective_value() == 5
    assert (solver.status().exitstatus, solver.solveAll()) == (ExitStatus.OPTIMAL, 2)
    solver += cp.DirectConstraint("all_different", ([X, X],))
    assert not solver.solve() and X.value() is None
    assert solver.status().exitstatus == ExitStatus.UNSATISFIABLE


def test_assumptions_give_a_minimal_core() -> None:
    flags = cp.boolvar(shape=4)
    rules = [flags[0].implies(X > Y), flags[1].implies(Z > 0), flags[2] | (Y > X)]
    solver = cp.SolverLookup.get("csp", cp.Model(rules))
    assert solver.solve(assumptions=[flags[0]])
    assert not solver.solve(assumptions=[flags[0], flags[1], ~flags[2], flags[3]])
    assert list(map(str, solver.get_core())) == [str(flags[0]), str(~flags[2])]


def test_the_example_runs() -> None:
    assert tuple(doctest.testmod(csp_engine.cpmpy)) == (0, 5)
