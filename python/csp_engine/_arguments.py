"""Reads the constants that users give. Each reader is told which call to name in an error."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias, TypeVar

from ._errors import Overflow

T = TypeVar("T")

LARGEST = 2**63 - 1
#: A range with a step is kept value by value.
_LONGEST_STEPPED = 10**7

Domain: TypeAlias = "range | Iterable[SupportsIndex | range]"
Matrix: TypeAlias = Iterable[Iterable[SupportsIndex]]


def found(value: object) -> str:
    return f"found {type(value).__name__} {reprlib.repr(value)}"


def is_truth(value: object) -> bool:
    """Whether it is Python's or NumPy's True or False."""
    kind = type(value)
    return kind is bool or (kind.__module__ == "numpy" and kind.__name__ in ("bool", "bool_"))


def integer(value: Any, where: str, expected: str = "an integer") -> int:
    try:
        number = int(value) if is_truth(value) else operator.index(value)
    except TypeError:
        is_fraction = hasattr(value, "as_integer_ratio")
        advice = "; csp has integers only, so count in a smaller unit" if is_fraction else ""
        raise TypeError(f"{where}: expected {expected}, {found(value)}{advice}") from None
    if abs(number) > LARGEST:
        raise Overflow(f"{where}: a constant is too large: integers lie within ±(2**63 - 1)")
    return number


def natural(value: object, where: str, least: int = 0, most: int = LARGEST) -> int:
    number = integer(value, where)
    if not least <= number <= most:
        allowed = f"at least {least}" if most == LARGEST else f"from {least} to {most}"
        raise ValueError(f"{where}: expected a number {allowed}, found {number}")
    return number


def listed(items: Iterable[T], where: str) -> list[T]:
    try:
        iterator = iter(items)
    except TypeError:
        raise TypeError(f"{where}: expected a list or another iterable, {found(items)}") from None
    return list(iterator)


def integers(values: Iterable[object], where: str) -> list[int]:
    return [
        value if type(value) is int and abs(value) <= LARGEST else integer(value, where)
        for value in listed(values, where)
    ]


def rows(matrix: Iterable[Iterable[object]], where: str) -> list[list[int]]:
    return [integers(row, where) for row in listed(matrix, where)]


def fields(item: Any, where: str, shape: str, *sizes: int) -> list[Any]:
    """The parts of a tuple, which `shape` describes."""
    parts = list(item) if isinstance(item, Iterable) else []
    if len(parts) not in sizes:
        raise TypeError(f"{where}: expected {shape}, {found(item)}")
    return parts


def ends(values: object, where: str) -> tuple[int, int]:
    """The least and the greatest value of a range without a step, or of one integer."""
    if not isinstance(values, range):
        return (integer(values, where, "an integer or a range"),) * 2
    if values.step != 1:
        raise ValueError(f"{where}: expected a range without a step, found {values}")
    return integer(values.start, where), integer(values.stop - 1, where)


def ranges(values: Domain, where: str) -> list[tuple[int, int]]:
    """A set of integers, as the ends of some ranges."""
    result = []
    for part in [values] if isinstance(values, range) else listed(values, where):
        if not isinstance(part, range) or part.step == 1:
            result.append(ends(part, where))
        elif part[_LONGEST_STEPPED:]:
            raise ValueError(
                f"{where}: {part} has over {_LONGEST_STEPPED:,} values; "
                "multiply a variable by the step instead"
            )
        else:
            result.extend(ends(value, where) for value in part)
    return result
