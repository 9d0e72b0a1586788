"""Tasks in time, and the constraints that schedule and pack them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import SupportsIndex, TypeAlias

from . import _native
from ._arguments import Matrix, fields, found, integers, listed, rows
from ._expressions import (
    BoolVar,
    Condition,
    IntVar,
    Number,
    Sum,
    Truth,
    as_condition,
    as_sum,
    condition,
    number,
    numbers,
    rule,
)

Task: TypeAlias = "Interval | tuple[Number, Number]"
Rectangle: TypeAlias = "tuple[Task, Task] | tuple[Number, Number, Number, Number]"


class Interval:
    """A task: it has a start, a length and an end, and may be absent.

    `Model.interval` makes one with variables of its own, and this class's constructor makes one of
    any expressions. Scheduling rules pass over an absent interval, but its times are still numbers,
    so put your own rules on them under `is_present`.
    """

    __slots__ = ("_made", "end", "is_present", "length", "start")

    def __init__(self, start: Number, length: Number, is_present: Truth = True) -> None:
        self.start, self.length = (as_sum(part) for part in numbers((start, length), "Interval"))
        self.end = self.start + self.length
        self.is_present = as_condition(condition(is_present, "Interval"))
        self._made: _native.Interval | None = None

    @classmethod
    def _of(cls, native: _native.Interval) -> Interval:
        start, length, end, presence = native.parts()
        interval = cls(IntVar(start), IntVar(length), BoolVar(presence))
        interval.end, interval._made = IntVar(end), native
        return interval

    def __repr__(self) -> str:
        return f"Interval({self.start!r}, {self.length!r}, {self.is_present!r})"

    def before(self, following: Interval, gap: Number = 0) -> Condition:
        """It has ended at least `gap` before the other starts, or one of the two is absent."""
        if not isinstance(following, Interval):
            raise TypeError(f"before: expected an Interval, {found(following)}")
        return ~self.is_present | ~following.is_present | (self.end + gap <= following.start)


def made_by_a_model(task: object, where: str) -> _native.Interval:
    if not isinstance(task, Interval) or task._made is None:
        raise TypeError(f"{where}: expected an interval that a model has made, {found(task)}")
    return task._made


def _task(task: object, where: str) -> list[Sum | int]:
    if not isinstance(task, Interval):
        return [*numbers(fields(task, where, "an Interval or (start, length)", 2), where), 1]
    return [task.start, task.length, task.is_present]


def _tasks(tasks: Iterable[object], where: str) -> list[list[Sum | int]]:
    return [_task(task, where) for task in listed(tasks, where)]


def disjunctive(tasks: Iterable[Task]) -> Condition:
    """No two tasks, each an `Interval` or a `(start, length)`, run at the same time.

    Lengths are at least 0, and a task without length may stand anywhere.
    """
    return rule("disjunctive", _tasks(tasks, "disjunctive"))


def disjunctive_strict(tasks: Iterable[Task]) -> Condition:
    """As `disjunctive`, but a task without length may not stand in the midst of another."""
    return rule("disjunctive_strict", _tasks(tasks, "disjunctive_strict"))


def disjunctive_with_setups(tasks: Iterable[Task], setups: Matrix) -> Condition:
    """As `disjunctive_strict`, with at least `setups[a][b]` between task `a` and a later `b`."""
    where = "disjunctive_with_setups"
    return rule(where, _tasks(tasks, where), rows(setups, where))


def cumulative(
    tasks: Iterable[tuple[Task, Number] | tuple[Number, Number, Number]], capacity: Number
) -> Condition:
    """At no time do the running tasks demand more than `capacity`.

    A task is an `(interval, demand)` or a `(start, length, demand)`.
    """
    where, flat = "cumulative", []
    for task in listed(tasks, where):
        *when, demand = fields(task, where, "(interval, demand) or (start, length, demand)", 2, 3)
        flat.append([*_task(when[0] if len(when) == 1 else when, where), number(demand, where)])
    return rule(where, flat, number(capacity, where))


def _rectangles(where: str, rectangles: Iterable[object]) -> Condition:
    flat = []
    for rectangle in listed(rectangles, where):
        parts = fields(rectangle, where, "two intervals or (x, y, width, height)", 2, 4)
        across, up = parts if len(parts) == 2 else (parts[::2], parts[1::2])
        flat.append(_task(across, where) + _task(up, where))
    return rule(where, flat)


def no_overlap_2d(rectangles: Iterable[Rectangle]) -> Condition:
    """No two rectangles, each an `(x, y, width, height)` or two intervals, share any area."""
    return _rectangles("no_overlap_2d", rectangles)


def no_overlap_2d_strict(rectangles: Iterable[Rectangle]) -> Condition:
    """As `no_overlap_2d`, but a rectangle without area may not cut into another."""
    return _rectangles("no_overlap_2d_strict", rectangles)


def span(whole: Interval, parts: Iterable[Interval]) -> Condition:
    """`whole` is present if any part is, and lasts from their first start to their last end."""
    given = listed(parts, "span")
    natives = (made_by_a_model(whole, "span"), [made_by_a_model(part, "span") for part in given])
    return Condition(_native.call("span", natives), ("span", (whole, given)))


def bin_packing(
    loads: Iterable[Number], items: Iterable[tuple[Number, SupportsIndex]]
) -> Condition:
    """Each item, a `(bin, weight)`, goes into a bin, and `loads[b]` is the weight in bin `b`."""
    where = "bin_packing"
    pairs = [fields(item, where, "(bin, weight)", 2) for item in listed(items, where)]
    bins, weights = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return rule(where, numbers(loads, where), numbers(bins, where), integers(weights, where))
