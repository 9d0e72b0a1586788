"""What questions give back."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar, overload

from . import _native
from ._arguments import found, listed
from ._expressions import BoolVar, Condition, IntVar, Sum
from ._values import Var, Variable, decode

T = TypeVar("T")

_MOST_SHOWN = 20


class Solution:
    """A value for every variable. `solution[x]` reads a variable, or a sum of variables."""

    __slots__ = ("_shown", "_solution")

    def __init__(self, native: _native.Solution, shown: Sequence[Variable]) -> None:
        self._solution = native
        self._shown = shown

    @overload
    def value(self, var: BoolVar) -> bool: ...
    @overload
    def value(self, var: Sum | int) -> int: ...
    @overload
    def value(self, var: Var[T]) -> T: ...
    def value(self, var: Sum | int | Var[T]) -> Any:
        """The value of a variable, or of a sum of variables and constants."""
        if type(var) is IntVar:
            return self._solution.value(var)
        if isinstance(var, BoolVar | Var):
            return decode(var, self._solution.value(var))
        return self._total(var)

    __getitem__ = value

    @overload
    def values(self, vars: Iterable[BoolVar]) -> list[bool]: ...
    @overload
    def values(self, vars: Iterable[Sum | int]) -> list[int]: ...
    @overload
    def values(self, vars: Iterable[Var[T]]) -> list[T]: ...
    @overload
    def values(self, vars: Iterable[Variable]) -> list[Any]: ...
    def values(self, vars: Iterable[Any]) -> list[Any]:
        """The values of several variables."""
        return [self.value(var) for var in listed(vars, "values")]

    @property
    def objective(self) -> int | None:
        """The objective's value, with the cost of broken soft rules, if the model has either."""
        return next(iter(self.objectives), None)

    @property
    def objectives(self) -> list[int]:
        """That value, and then those of the later objectives."""
        return self._solution.objectives()

    def _total(self, root: object) -> int:
        known: dict[int, int] = {}
        pending = [root]
        while pending:
            part = pending[-1]
            if isinstance(part, int):
                known[id(part)] = part
            elif isinstance(part, IntVar | BoolVar):
                known[id(part)] = self._solution.value(part)
            elif isinstance(part, Sum) and isinstance(part._term, tuple):
                left, factor, right = part._term
                if missing := [side for side in (left, right) if id(side) not in known]:
                    pending += missing
                    continue
                known[id(part)] = known[id(left)] + factor * known[id(right)]
            else:
                raise TypeError(
                    f"a solution holds variables and their sums, {found(part)}; `values` reads "
                    "a list, and `Model.define` or `Model.reify` makes a variable of an expression"
                )
            pending.pop()
        return known[id(root)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self._solution == other._solution

    def __hash__(self) -> int:
        return hash(self._solution)

    # Without this, Python would iterate by asking for `solution[0]`, `solution[1]` and so on.
    __iter__ = None

    def __repr__(self) -> str:
        return f"Solution({_pairs((var, self.value(var)) for var in self._shown)})"


def _pairs(pairs: Iterable[tuple[Variable, object]]) -> str:
    words = [f"{var!r}={value!r}" for var, value in islice(pairs, _MOST_SHOWN + 1)]
    return ", ".join(words[:_MOST_SHOWN] + ["..."] * (len(words) > _MOST_SHOWN))


class Status(enum.Enum):
    """What a search has proved."""

    #: It found every solution, and there is at least one.
    COMPLETE = "Complete"
    #: There is no solution.
    UNSATISFIABLE = "Unsatisfiable"
    #: It found as many solutions as were asked for. There may be more.
    SATISFIABLE = "Satisfiable"
    #: No solution is better than the one that it found.
    OPTIMAL = "Optimal"
    #: A time limit or a cancel ended it. What it found holds, but may not be all or the best.
    STOPPED = "Stopped"
    #: It finished some parts of a split question, but not all.
    PART_DONE = "PartDone"
    #: Its best solution is within the gap that was asked for.
    WITHIN_GAP = "WithinGap"

    def __repr__(self) -> str:
        return f"Status.{self.name}"


@dataclass(frozen=True)
class Statistics:
    """What a search did. `elapsed` is in seconds."""

    nodes: int
    failures: int
    restarts: int
    conflicts: int
    propagations: int
    cache_hits: int
    elapsed: float
    engine: str


@dataclass(frozen=True)
class Outcome:
    """What a search has found and proved. It is true if a solution was found."""

    status: Status
    #: The objective of the best solution.
    objective: int | None
    #: A value that no solution's objective beats.
    bound: int | None
    #: How far the bound is from the objective, as a part of the objective's magnitude.
    gap: float | None
    #: The solution that was asked for, or the best so far.
    solution: Solution | None
    #: How many solutions were found. For an optimisation, how many improving ones.
    count: int = field(repr=False)
    statistics: Statistics = field(repr=False)

    def __bool__(self) -> bool:
        return self.count > 0 or self.solution is not None

    @property
    def exact(self) -> int | None:
        """The number of solutions, if that was proved."""
        return self.count if self.status in (Status.COMPLETE, Status.UNSATISFIABLE) else None


def outcome_of(answer: Mapping[str, Any], shown: Sequence[Variable]) -> Outcome:
    raw = answer["outcome"]
    solution = Solution(answer["solutions"][0], shown) if answer["solutions"] else None
    return Outcome(
        status=Status(raw["status"]),
        objective=solution.objective if solution else None,
        bound=raw["bound"],
        gap=raw["gap"],
        solution=solution,
        count=int.from_bytes(raw["count"], "little"),
        statistics=Statistics(**raw["statistics"]),
    )


@dataclass(frozen=True)
class Uniqueness:
    """The answer of `Solver.unique`. It is true if there is exactly one solution."""

    #: None, the only one, or two of several.
    solutions: tuple[Solution, ...]

    def __bool__(self) -> bool:
        return len(self.solutions) == 1


@dataclass(frozen=True, eq=False)
class Explanation:
    """Named rules and givens that cannot all hold, along with the domains and the unnamed rules.

    `str` gives a line for each. If the unnamed rules conflict by themselves, it describes them.
    """

    rules: list[str]
    givens: list[Condition]
    #: Whether leaving out any one is proved to allow a solution. Only a limit prevents that.
    is_minimal: bool
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


class Possibilities(Mapping[Variable, list[Any]]):
    """For each variable that was asked about, the values that are part of some solution."""

    def __init__(self, values: dict[Variable, list[Any]], is_complete: bool) -> None:
        self._values = values
        #: Whether every value was decided. If a limit prevented that, more may be possible.
        self.is_complete = is_complete

    def __getitem__(self, var: Variable) -> list[Any]:
        return self._values[var]

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Possibilities({_pairs(self._values.items())}, is_complete={self.is_complete})"


class Guess(NamedTuple):
    """A figure, and the range in which it probably lies."""

    low: float
    likely: float
    high: float


class Estimate(NamedTuple):
    """What a whole search is expected to take. With no samples, it was run and measured."""

    nodes: Guess
    seconds: Guess
    threads: int
    samples: int


class Progress(NamedTuple):
    """How far a question has got. `fraction` is a guess at the part that is done."""

    elapsed: float
    fraction: float | None
    nodes: int
    objective: int | None
    bound: int | None


class Work:
    """A part of a count or an optimisation, from `Solver.split`.

    It can be pickled, and `Work(str(work))` restores it, for another process or machine.
    """

    def __init__(self, text: str) -> None:
        self._work = _native.Work(text)

    def __str__(self) -> str:
        return self._work.text()

    def __repr__(self) -> str:
        return f"<Work, {self.fraction_done:.0%} done>"

    def __reduce__(self) -> tuple[type[Work], tuple[str]]:
        return Work, (str(self),)

    @property
    def is_finished(self) -> bool:
        """Whether nothing is left to search in the parts that it holds."""
        return self._work.state()[0]

    @property
    def fraction_done(self) -> float:
        """A guess at how much of the parts that it holds is done, from 0 to 1."""
        return self._work.state()[1]

    @property
    def objective(self) -> int | None:
        """The objective of the best solution so far."""
        return self._work.state()[2]

    def outcome(self) -> Outcome:
        """What it has found and proved. For the best solution itself, resume it."""
        return outcome_of(self._work.outcome(), ())

    def merge(self, other: Work) -> None:
        """Takes in other parts of the same split, finished or not."""
        self._work = self._work.merged(other._work)
