"""The functions that make expressions and constraints, but for those on tasks and graphs.

Positions count from 0. Wherever a variable is taken, so is an expression or a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, SupportsIndex

from . import _native
from ._arguments import fields, found, integer, integers, listed, natural
from ._errors import InvalidRule
from ._expressions import (
    BoolVar,
    Condition,
    IntVar,
    Number,
    Sum,
    Truth,
    condition,
    conditions,
    expression,
    number,
    numbers,
    rule,
)
from ._values import Var, Variable, comparable, decode, encode, variables


def all_of(parts: Iterable[Truth]) -> Condition:
    """True where every one of the conditions is."""
    return rule("all_of", conditions(parts, "all_of"))


def any_of(parts: Iterable[Truth]) -> Condition:
    """True where at least one of the conditions is."""
    return rule("any_of", conditions(parts, "any_of"))


def weighted_sum(terms: Iterable[tuple[SupportsIndex, Number]]) -> Sum:
    """The sum of each `(coefficient, expression)`."""
    where, total = "weighted_sum", Sum((0, 1, 0))
    for term in listed(terms, where):
        factor, part = fields(term, where, "(coefficient, expression)", 2)
        total = Sum((total, integer(factor, where), number(part, where)))
    return total


def max_of(values: Iterable[Number]) -> Sum:
    """The largest of some numbers. Of none it is undefined."""
    return expression("max_of", numbers(values, "max_of"))


def min_of(values: Iterable[Number]) -> Sum:
    """The smallest of some numbers. Of none it is undefined."""
    return expression("min_of", numbers(values, "min_of"))


def lookup(array: Iterable[Number], index: Number) -> Sum:
    """`array[index]`. Outside the array it is undefined, for a negative index too."""
    return expression("lookup", numbers(array, "lookup"), number(index, "lookup"))


def if_then_else(test: Truth, then: Number, otherwise: Number) -> Sum:
    """One number where the condition is true, and another where it is false."""
    where = "if_then_else"
    return expression(where, condition(test, where), *numbers((then, otherwise), where))


def count_of(vars: Iterable[Number | Var[Any]], value: Hashable) -> Sum:
    """How many of the variables take the value."""
    given = listed(vars, "count_of")
    if not given:
        return weighted_sum([])
    *items, wanted = comparable([*given, value], "count_of")
    if isinstance(wanted, int) and all(isinstance(it, IntVar | BoolVar | Var) for it in items):
        term = _native.call("count_of", (items, wanted))
    else:
        tests = [Condition(_native.compare(item, "==", wanted)) for item in items]
        # The comparisons would only be false where the count has to be undefined.
        operands = [0 * it for it in (*items, wanted) if isinstance(it, Sum)]
        term = _native.call("sum", (sum(tests) + sum(operands),))
    return Sum(term, ("count_of", (given, value)))


def _arithmetic(name: str, *operands: Number) -> Condition:
    return rule(name, *numbers(operands, name))


def times(x: Number, y: Number, product: Number) -> Condition:
    """`x * y == product`"""
    return _arithmetic("times", x, y, product)


def div(x: Number, y: Number, quotient: Number) -> Condition:
    """`x / y`, rounded towards zero, is `quotient`. The operator `//` rounds down instead."""
    return _arithmetic("div", x, y, quotient)


def modulo(x: Number, y: Number, remainder: Number) -> Condition:
    """`div` leaves `remainder`, which has the sign of `x`. That of `%` has the sign of `y`."""
    return _arithmetic("modulo", x, y, remainder)


def pow(base: Number, exponent: Number, power: Number) -> Condition:
    """`base ** exponent`, rounded towards zero, is `power`."""
    return _arithmetic("pow", base, exponent, power)


def abs(x: Number, magnitude: Number) -> Condition:
    """`abs(x) == magnitude`. The built-in `abs` takes an expression too."""
    return _arithmetic("abs", x, magnitude)


def distance(x: Number, y: Number, gap: Number) -> Condition:
    """`abs(x - y) == gap`"""
    return _arithmetic("distance", x, y, gap)


def equals_domain(left: Number, right: Number) -> Condition:
    """`left == right`, which removes every value that is in no solution of the equation."""
    return _arithmetic("equals_domain", left, right)


def maximum(vars: Iterable[Number], largest: Number) -> Condition:
    """The largest of the variables is `largest`."""
    return rule("maximum", numbers(vars, "maximum"), number(largest, "maximum"))


def minimum(vars: Iterable[Number], smallest: Number) -> Condition:
    """The smallest of the variables is `smallest`."""
    return rule("minimum", numbers(vars, "minimum"), number(smallest, "minimum"))


def all_different(vars: Iterable[Number | Var[Any]]) -> Condition:
    """No two of the variables take the same value."""
    return rule("all_different", comparable(vars, "all_different"))


def all_different_bounds(vars: Iterable[Number | Var[Any]]) -> Condition:
    """`all_different`, which also moves bounds out of any range that other variables fill."""
    return rule("all_different_bounds", comparable(vars, "all_different_bounds"))


def all_different_domain(vars: Iterable[Number | Var[Any]]) -> Condition:
    """`all_different`, which removes every value that is in no way of satisfying it."""
    return rule("all_different_domain", comparable(vars, "all_different_domain"))


def all_different_sum(vars: Iterable[Number], total: Number) -> Condition:
    """No two of the variables are equal, and they add up to `total`."""
    where = "all_different_sum"
    return rule(where, numbers(vars, where), number(total, where))


def _with_values(
    where: str, vars: Iterable[object], values: Iterable[object]
) -> tuple[list[object], list[int]]:
    given = listed(vars, where)
    both = comparable([*given, *listed(values, where)], where)
    return list(both[: len(given)]), integers(both[len(given) :], where)


def all_different_except(
    vars: Iterable[Number | Var[Any]], exceptions: Iterable[Hashable]
) -> Condition:
    """No two of the variables take the same value, unless it is one of the exceptions."""
    return rule("all_different_except", *_with_values("all_different_except", vars, exceptions))


def count(vars: Iterable[Number | Var[Any]], value: Hashable, total: Number) -> Condition:
    """Exactly `total` of the variables equal `value`. For "at most", compare `count_of`."""
    *items, wanted = comparable([*listed(vars, "count"), value], "count")
    return rule("count", items, wanted, number(total, "count"))


def global_cardinality(
    vars: Iterable[Number | Var[Any]], values: Iterable[Hashable], counts: Iterable[Number]
) -> Condition:
    """Exactly `counts[i]` of the variables take `values[i]`. They may take other values too."""
    where = "global_cardinality"
    return rule(where, *_with_values(where, vars, values), numbers(counts, where))


def value_precedence(values: Iterable[Hashable], vars: Iterable[Number | Var[Any]]) -> Condition:
    """Each value may be taken only after an earlier variable has taken the value before it."""
    items, codes = _with_values("value_precedence", vars, values)
    return rule("value_precedence", codes, items)


def element(index: Number, array: Iterable[Hashable], result: Hashable) -> Condition:
    """`array[index] == result`. An index outside the array is no solution."""
    *items, wanted = comparable([*listed(array, "element"), result], "element")
    return rule("element", number(index, "element"), items, wanted)


def inverse(f: Iterable[Number], g: Iterable[Number]) -> Condition:
    """`f[i] == j` exactly where `g[j] == i`."""
    return rule("inverse", numbers(f, "inverse"), numbers(g, "inverse"))


def lex_less(xs: Iterable[Number], ys: Iterable[Number]) -> Condition:
    """`xs` comes before `ys` in dictionary order."""
    return rule("lex_less", numbers(xs, "lex_less"), numbers(ys, "lex_less"))


def lex_less_equal(xs: Iterable[Number], ys: Iterable[Number]) -> Condition:
    """`xs` equals `ys`, or comes before it in dictionary order."""
    return rule("lex_less_equal", numbers(xs, "lex_less_equal"), numbers(ys, "lex_less_equal"))


def _table(name: str, vars: Iterable[object], rows: Iterable[Iterable[Hashable]]) -> Condition:
    columns = [it if isinstance(it, Var) else number(it, name) for it in listed(vars, name)]
    given = [listed(row, name) for row in listed(rows, name)]
    for at, row in enumerate(given):
        if len(row) != len(columns):
            raise InvalidRule(
                f"{name}: row {at} has {len(row)} values for {len(columns)} variables"
            )
    if any(isinstance(column, Var) for column in columns):
        coded = [[encode(*cell, name) for cell in zip(columns, row, strict=True)] for row in given]
    else:
        coded = [integers(row, name) for row in given]
    return Condition(_native.call(name, (columns, coded)), (name, (columns, given)))


def table(vars: Iterable[Number | Var[Any]], rows: Iterable[Iterable[Hashable]]) -> Condition:
    """The variables take the values of one of the rows."""
    return _table("table", vars, rows)


def forbidden_table(
    vars: Iterable[Number | Var[Any]], rows: Iterable[Iterable[Hashable]]
) -> Condition:
    """The variables take the values of none of the rows."""
    return _table("forbidden_table", vars, rows)


def regular(
    vars: Iterable[Number | Var[Any]],
    start: Hashable,
    transitions: Iterable[tuple[Hashable, Hashable, Hashable]],
    accepting: Iterable[Hashable],
) -> Condition:
    """The variables spell a word that leads from the state `start` to an accepting one.

    Each transition is `(state, value, next state)`. A state may have several for a value, or none.
    """
    where, states = "regular", {start: 0}

    def state(name: Hashable) -> int:
        return states.setdefault(name, len(states))

    arcs = [fields(it, where, "(state, value, next state)", 3) for it in listed(transitions, where)]
    word, codes = _with_values(where, vars, [arc[1] for arc in arcs])
    coded = [(state(arc[0]), code, state(arc[2])) for arc, code in zip(arcs, codes, strict=True)]
    final = listed(accepting, where)
    term = _native.call(where, (word, 0, coded, [state(name) for name in final]))
    return Condition(term, (where, (word, start, arcs, final)))


def exact_cover(
    primary: SupportsIndex | Iterable[Hashable],
    options: Iterable[tuple[BoolVar, Iterable[Hashable]]],
) -> Condition:
    """Of the chosen options, exactly one holds each primary item and at most one any other.

    An option is `(chosen, items)`. `primary` lists the primary items; `n` is short for `range(n)`.
    """
    where = "exact_cover"
    needed = primary if isinstance(primary, Iterable) else range(natural(primary, where))
    places = {item: at for at, item in enumerate(dict.fromkeys(needed))}
    size = len(places)
    pairs = [fields(option, where, "(chosen, items)", 2) for option in listed(options, where)]
    items = [[places.setdefault(it, len(places)) for it in listed(p[1], where)] for p in pairs]
    return rule(where, size, variables((pair[0] for pair in pairs), where), items)


def _function(where: str, vars: Iterable[object], test: Callable[..., object]) -> Condition:
    given = variables(vars, where)
    if not callable(test):
        raise TypeError(f"{where}: expected a function, {found(test)}")

    def on_codes(*codes: int) -> object:
        return test(*map(decode, given, codes))

    is_plain = all(isinstance(var, IntVar) for var in given)
    term = _native.call("nary", (given, test if is_plain else on_codes))
    return Condition(term, (where, (given, test) if where == "nary" else (*given, test)))


def unary(x: Variable, test: Callable[[Any], object]) -> Condition:
    """`test(x)` is true of the variable's value. See `nary`."""
    return _function("unary", [x], test)


def binary(x: Variable, y: Variable, test: Callable[[Any, Any], object]) -> Condition:
    """`test(x, y)` is true of the variables' values. See `nary`."""
    return _function("binary", [x, y], test)


def ternary(
    x: Variable, y: Variable, z: Variable, test: Callable[[Any, Any, Any], object]
) -> Condition:
    """`test(x, y, z)` is true of the variables' values. See `nary`."""
    return _function("ternary", [x, y, z], test)


def nary(vars: Iterable[Variable], test: Callable[..., object]) -> Condition:
    """`test(*values)` is true of the variables' values.

    The test has to give the same answer for the same values. It is called later, from any thread,
    and its exception comes back from the call that was waiting for the solver. With at most 4,096
    combinations of values it becomes a table when the solver is built, and costs no more time.
    """
    return _function("nary", vars, test)
