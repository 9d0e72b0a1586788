"""Variables over any hashable values, and how values become the integers of the library.

A model gives each value that it has seen a *code*. Codes tell values apart and mean nothing else,
so nothing here lets one stand beside a number.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

from . import _native
from ._arguments import found, integer, listed
from ._expressions import BoolVar, Condition, IntVar, Number, Sum, Term, number, numbers

T_co = TypeVar("T_co", covariant=True)

Variable: TypeAlias = "IntVar | BoolVar | Var[Any]"

#: No value has this code.
_ABSENT = -1


class Var(Term, Generic[T_co]):
    """A variable over values that are not all integers, made by `Model.var`.

    It compares with a value or with another such variable, by the values' own order for `<`.
    `all_different`, `count`, `element`, tables, automata and functions take it too.
    """

    __slots__ = ("_codes", "_values")
    __hash__ = Term.__hash__

    def __init__(
        self, term: _native.Term, codes: dict[Hashable, int], values: Mapping[int, T_co]
    ) -> None:
        super().__init__(term)
        self._codes = codes
        self._values = values

    def __eq__(self, other: object) -> Condition:  # type: ignore[override]
        return self._compared("==", other)

    def __ne__(self, other: object) -> Condition:  # type: ignore[override]
        return self._compared("!=", other)

    def __lt__(self, other: object) -> Condition:
        return self._ordered("<", other)

    def __le__(self, other: object) -> Condition:
        return self._ordered("<=", other)

    def __gt__(self, other: object) -> Condition:
        return self._ordered(">", other)

    def __ge__(self, other: object) -> Condition:
        return self._ordered(">=", other)

    def within(self, values: Iterable[Hashable]) -> Condition:
        """True where the variable takes one of the values."""
        if isinstance(values, str):
            raise TypeError(f"within: expected a list of values, {found(values)}")
        given = listed(values, "within")
        codes = [(code, code) for code in (encode(self, value, "within") for value in given)]
        return Condition(_native.call("within", (self, codes)), (".within", (self, given)))

    def map(self, numbered: Callable[[T_co], Number] | Mapping[Any, Number]) -> Sum:
        """A number that depends on the value, such as its price: from a function or a dict."""
        read = numbered.__getitem__ if isinstance(numbered, Mapping) else numbered
        cases = {code: number(read(value), "map") for code, value in self._values.items()}
        first, last = min(cases, default=0), max(cases, default=0)
        array = [cases.get(code, cases.get(first, 0)) for code in range(first, last + 1)]
        index = Sum(self._term) - first
        return Sum(_native.call("lookup", (array, index)), (".map", (self, numbered)))

    def rank(self) -> Sum:
        """How many of the variable's values are less than the one that it takes."""
        return self._rank_in(sorted(self._options()))

    def _options(self) -> list[Any]:
        return list(self._values.values())

    def _rank_in(self, order: list[Any]) -> Sum:
        def place(value: Any) -> int:
            return bisect_left(order, value)

        return self.map(place)

    def _compared(self, relation: str, other: object) -> Condition:
        right = comparable([self, other], relation)[1]
        return Condition(_native.compare(self, relation, right), (relation, (self, other)))

    def _ordered(self, relation: str, other: Any) -> Condition:
        comparable([self, other], relation)
        is_open = isinstance(other, Var)
        order = sorted(self._options() + (other._options() if is_open else [other]))
        right = other._rank_in(order) if is_open else bisect_left(order, other)
        term = _native.compare(self._rank_in(order), relation, right)
        return Condition(term, (relation, (self, other)))


def encode(column: object, value: Any, where: str) -> int:
    """The integer for a value of a variable or an expression."""
    if not isinstance(column, Var):
        return integer(value, where)
    if isinstance(value, Term):
        raise TypeError(f"{where}: expected a value of `{column!r}`, {found(value)}")
    return column._codes.get(value, _ABSENT)


def decode(variable: object, code: int) -> Any:
    if isinstance(variable, Var):
        return variable._values[code]
    return bool(code) if isinstance(variable, BoolVar) else code


def comparable(items: Iterable[object], where: str) -> Sequence[Term | int]:
    """Things that are only tested for equality: all numbers, or all `Var`s and their values."""
    given = listed(items, where)
    first = next((item for item in given if isinstance(item, Var)), None)
    if first is None:
        return numbers(given, where)
    for item in given:
        if isinstance(item, Sum):
            raise TypeError(
                f"{where}: `{item!r}` is a number and `{first!r}` is not; "
                "give its values numbers with its `map`"
            )
    # A value that no variable has yet may still have to differ from another such.
    codes = first._codes
    return [it if isinstance(it, Var) else codes.setdefault(it, len(codes)) for it in given]


def variable(item: object, where: str) -> Variable:
    if isinstance(item, IntVar | BoolVar | Var):
        return item
    advice = "; `Model.define` or `Model.reify` makes one of it" if isinstance(item, Sum) else ""
    raise TypeError(f"{where}: expected a variable, {found(item)}{advice}")


def variables(items: Iterable[object], where: str) -> list[Variable]:
    return [variable(item, where) for item in listed(items, where)]
