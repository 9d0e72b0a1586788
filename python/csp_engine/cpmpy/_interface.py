"""The class through which CPMpy talks to a solver."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.utils import flatlist
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list

import csp_engine as csp

from ._translation import NATIVE, Translation


class CPM_csp(SolverInterface):  # type: ignore[misc]
    """Solves CPMpy models with csp.

    Keywords of `solve` and `solveAll` are csp's `Options`, such as `threads=4`.
    A `DirectConstraint` calls the function of `csp_engine` that has its name.
    """

    supported_global_constraints = NATIVE
    supported_reified_global_constraints = NATIVE

    @staticmethod
    def supported() -> bool:
        return True

    @classmethod
    def version(cls) -> str:
        return csp.__version__

    def __init__(self, cpm_model: Any = None, subsolver: None = None) -> None:
        if subsolver is not None:
            raise ValueError(f"csp has no subsolvers, and so none called {subsolver!r}")
        self._model = csp.Model()
        self._translation = Translation(self._model)
        self._built: csp.Solver | None = None
        self._has_objective = False
        #: The assumptions and the options of the last question, if it had no solution.
        self._refuted: tuple[list[Any], dict[str, Any]] | None = None
        super().__init__(name="csp", cpm_model=cpm_model)
        self._varmap = self._translation.variables

    @property
    def native_model(self) -> csp.Model:
        """The model, to which rules can be added before the next `solve`."""
        self._built = None
        return self._model

    def solver_var(self, cpm_var: Any) -> Any:
        known = len(self._translation.variables)
        var = self._translation.translated(cpm_var)
        if len(self._translation.variables) > known:
            self._built = None
        return var

    def transform(self, cpm_expr: Any) -> Any:
        """csp takes nested expressions as they are."""
        return toplevel_list(cpm_expr)

    def add(self, cpm_expr: Any) -> CPM_csp:
        get_variables(cpm_expr, collect=self.user_vars)
        for constraint in self.transform(cpm_expr):
            self.native_model.require(self._translation.truth(constraint))
        return self

    __add__ = add

    def objective(self, expr: Any, minimize: bool = True) -> None:
        objective = self._translation.translated(expr)
        get_variables(expr, collect=self.user_vars)
        model, self._has_objective = self.native_model, True
        (model.minimize if minimize else model.maximize)(objective)

    def has_objective(self) -> bool:
        return self._has_objective

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """Suggests values to try first, in place of any earlier hint."""
        pairs = zip(flatlist([cpm_vars]), flatlist([vals]), strict=True)
        self.native_model.hint([(self.solver_var(var), value) for var, value in pairs])

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Iterable[Any] | None = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        """Finds a solution, or the best. `display` is shown each better one."""
        started, assumed = time.perf_counter(), [] if assumptions is None else list(assumptions)
        solver = self._solver(time_limit, assumed, options)

        def show(solution: csp.Solution) -> None:
            self._take(solution)
            self.print_display(display)

        if self._has_objective:
            solver.optimize(None if display is None else show, **options)
        else:
            with contextlib.suppress(csp.Stopped):
                if (solution := solver.first(**options)) and display is not None:
                    show(solution)
        assert solver.outcome is not None
        self._take(solver.outcome.solution)
        self._conclude(solver.outcome, started, assumed, options)
        return solver.outcome.solution is not None

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        assumptions: Iterable[Any] | None = None,
        **options: Any,
    ) -> int:
        """Lists the solutions, or the optimal ones. With nothing to `display`, it only counts."""
        started, assumed = time.perf_counter(), [] if assumptions is None else list(assumptions)
        solver = self._solver(time_limit, assumed, options)
        if len(self._translation.variables) > len(self.user_vars):
            options["project"] = [self.solver_var(var) for var in self.user_vars]
        options["limit"] = solution_limit
        self._take(None)
        with contextlib.suppress(csp.Stopped):
            if self._has_objective or display is not None:
                listing = solver.optimal_solutions if self._has_objective else solver.solutions
                for solution in listing(**options):
                    self._take(solution)
                    self.print_display(display)
            elif first := solver.first(**options):
                self._take(first)
                if time_limit is not None:
                    options["time_limit"] = max(0, time_limit - (time.perf_counter() - started))
                with contextlib.suppress(csp.Stopped):
                    solver.count(**options)
                assert solver.outcome is not None
                self._conclude(solver.outcome, started, assumed, options, has_solution=True)
                return max(1, solver.outcome.count)
        assert solver.outcome is not None
        self._conclude(solver.outcome, started, assumed, options)
        return solver.outcome.count

    def get_core(self) -> list[Any]:
        """After a `solve` that found no solution: a minimal set of its assumptions that clash."""
        if self._refuted is None:
            raise NotSupportedError(
                "get_core: the last solve has not shown that there is no solution"
            )
        assumed, options = self._refuted
        solver = self._solver(options["time_limit"], assumed, options)
        try:
            why = solver.explain(**options)
        except csp.Stopped:
            return assumed
        assert why is not None
        core = set(map(id, why.givens))
        pairs = zip(assumed, options["assume"], strict=True)
        return list({id(given): it for it, given in pairs if id(given) in core}.values())

    def _solver(
        self, time_limit: float | None, assumed: list[Any], options: dict[str, Any]
    ) -> csp.Solver:
        """A solver for the model as it stands. The other arguments are put among the `options`."""
        if time_limit is not None and time_limit <= 0:
            raise ValueError(f"the time limit must be positive, found {time_limit}")
        get_variables(assumed, collect=self.user_vars)
        self.solver_vars(self.user_vars)
        options.update(
            time_limit=time_limit, assume=[self._translation.truth(it) for it in assumed]
        )
        if self._built is None:
            self._built = self._model.solver()
        return self._built

    def _take(self, solution: csp.Solution | None) -> None:
        variables = self._translation.variables
        for var in self.user_vars:
            var._value = None if solution is None else solution[variables[var.name]]
        self.objective_value_ = None if solution is None else solution.objective

    def _conclude(
        self,
        outcome: csp.Outcome,
        started: float,
        assumed: list[Any],
        options: dict[str, Any],
        has_solution: bool = False,
    ) -> None:
        self.cpm_status, self._refuted = SolverStatus(self.name), None
        self.cpm_status.runtime = self.cpm_status.solve_time = time.perf_counter() - started
        if outcome.status is csp.Status.UNSATISFIABLE:
            self.cpm_status.exitstatus, self._refuted = ExitStatus.UNSATISFIABLE, (assumed, options)
        elif outcome.status in (csp.Status.OPTIMAL, csp.Status.COMPLETE):
            self.cpm_status.exitstatus = ExitStatus.OPTIMAL
        elif outcome or has_solution:
            self.cpm_status.exitstatus = ExitStatus.FEASIBLE
        else:
            self.cpm_status.exitstatus = ExitStatus.UNKNOWN
