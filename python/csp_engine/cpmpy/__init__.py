"""csp as a solver of CPMpy, the modelling library.

>>> import cpmpy as cp
>>> import csp_engine.cpmpy
>>> csp_engine.cpmpy.register()
>>> seats = cp.intvar(0, 3, shape=4)
>>> cp.Model(cp.AllDifferent(seats)).solveAll(solver="csp")
24
"""

from __future__ import annotations

from typing import Any

from cpmpy import SolverLookup

from ._interface import CPM_csp

__all__ = ["CPM_csp", "register"]


def register() -> None:
    """Makes `solver="csp"` work in CPMpy. Its default solver stays as it is."""
    others = SolverLookup.base_solvers

    def base_solvers(_: object) -> list[tuple[str, Any]]:
        return [*others(), ("csp", CPM_csp)]

    if "csp" not in dict(others()):
        SolverLookup.base_solvers = classmethod(base_solvers)
