"""Integer expressions and conditions, and the operators that build them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeAlias

from . import _native
from ._arguments import Domain, found, integer, is_truth, listed, ranges

#: Whatever may stand in arithmetic. NumPy's integers have `__index__`, and floats do not.
Number: TypeAlias = "Sum | SupportsIndex"
#: Whatever may stand in logic.
Truth: TypeAlias = "Condition | bool"

_Operand: TypeAlias = "Sum | int"
#: `(a, k, b)` is `a + k * b`.
_Linear: TypeAlias = "tuple[_Operand, int, _Operand]"
#: The operator or the function that made something, and its arguments.
_Source: TypeAlias = "tuple[str, tuple[Any, ...]]"


class Term:
    """What variables, expressions and rules share: none has a value until there is a solution."""

    __slots__ = ("_source", "_term")
    _term: _native.Term | _Linear
    _source: _Source | None

    #: NumPy's scalars leave an operator to this class, and its arrays apply it to each element.
    __array_priority__ = -1.0

    def __init__(self, term: _native.Term | _Linear, source: _Source | None = None) -> None:
        self._term = term
        self._source = source

    def __repr__(self) -> str:
        from ._text import text

        return text(self)

    def __copy__(self) -> Term:
        return self

    def __deepcopy__(self, memo: object) -> Term:
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"`{self!r}` is neither true nor false until there is a solution. Write\n"
            "  model.require(c) or c.implies(d)   for `if c`\n"
            "  a & b, a | b, ~a                   for `a and b`, `a or b`, `not a`\n"
            "  (0 <= x) & (x <= 5)                for `0 <= x <= 5`\n"
            "  csp.max_of, csp.min_of             for the built-in max and min\n"
            "  csp.all_of, csp.any_of             for the built-in all and any\n"
            "  x.within(values)                   for `x in values`\n"
            "  solution[x]                        for a variable's value"
        )

    if not TYPE_CHECKING:

        def __index__(self):
            raise TypeError(
                f"`{self!r}` has no value until there is a solution. Write csp.lookup(items, x) "
                "for `items[x]`, and solution[x] for a variable's value"
            )


class Sum(Term):
    """An integer expression, such as `2 * x - y + 3` or `abs(x * y) // 2`.

    Comparing one gives a `Condition`. `//` and `%` round down, as they do on Python's integers.
    A division by zero is undefined, and makes the nearest comparison or constraint false.
    """

    __slots__ = ()
    __hash__ = Term.__hash__

    def __add__(self, other: Number) -> Sum:
        if type(other) is int or isinstance(other, Sum):
            return Sum((self, 1, other))
        return NotImplemented if _is_array(other) else Sum((self, 1, number(other, "+")))

    def __radd__(self, other: Number) -> Sum:
        return Sum((number(other, "+"), 1, self))

    def __sub__(self, other: Number) -> Sum:
        if type(other) is int or isinstance(other, Sum):
            return Sum((self, -1, other))
        return NotImplemented if _is_array(other) else Sum((self, -1, number(other, "-")))

    def __rsub__(self, other: Number) -> Sum:
        return Sum((number(other, "-"), -1, self))

    def __neg__(self) -> Sum:
        return Sum((0, -1, self))

    def __pos__(self) -> Sum:
        return self

    def __mul__(self, other: Number) -> Sum:
        if type(other) is int:
            return Sum((0, other, self))
        if isinstance(other, Sum):
            return Sum(_native.call("product", (self, other)), ("*", (self, other)))
        return NotImplemented if _is_array(other) else self * number(other, "*")

    __rmul__ = __mul__

    def __floordiv__(self, other: Number) -> Sum:
        return NotImplemented if _is_array(other) else _divided(self, "//", number(other, "//"))

    def __rfloordiv__(self, other: Number) -> Sum:
        return _divided(number(other, "//"), "//", self)

    def __mod__(self, other: Number) -> Sum:
        return NotImplemented if _is_array(other) else _divided(self, "%", number(other, "%"))

    def __rmod__(self, other: Number) -> Sum:
        return _divided(number(other, "%"), "%", self)

    def __abs__(self) -> Sum:
        return Sum(_native.call("magnitude", (self,)), ("abs", (self,)))

    def __pow__(self, exponent: SupportsIndex) -> Sum:
        times = integer(exponent, "**", "a constant, or else csp.pow(base, exponent, power)")
        if times < 1:
            raise ValueError(f"**: expected an exponent of at least 1, found {times}")
        if times == 1:
            return self
        root = self ** (times // 2)
        power = root * root * self if times % 2 else root * root
        return Sum(power._term, ("**", (self, times)))

    def __eq__(self, other: Number) -> Condition:  # type: ignore[override]
        return self._compared("==", other)

    def __ne__(self, other: Number) -> Condition:  # type: ignore[override]
        return self._compared("!=", other)

    def __le__(self, other: Number) -> Condition:
        return self._compared("<=", other)

    def __ge__(self, other: Number) -> Condition:
        return self._compared(">=", other)

    def __lt__(self, other: Number) -> Condition:
        return self._compared("<", other)

    def __gt__(self, other: Number) -> Condition:
        return self._compared(">", other)

    def _compared(self, relation: str, other: Any) -> Condition:
        if type(other) is not int and not isinstance(other, Sum):
            if _is_array(other):
                raise TypeError(f"{relation}: compare with each element of an array in a loop")
            other = number(other, relation)
        return Condition(_native.compare(self, relation, other), (relation, (self, other)))

    def within(self, values: Domain) -> Condition:
        """True where this takes one of the values, which may be a range or hold ranges."""
        pairs = ranges(values, "within")
        if isinstance(self, IntVar | BoolVar):
            term = _native.call("within", (self, pairs))
        else:
            cases = [self == a if a == b else (self >= a) & (self <= b) for a, b in pairs]
            term = _native.call("any_of", (cases,))
        shown = [low if low == high else range(low, high + 1) for low, high in pairs]
        return Condition(term, (".within", (self, shown)))

    if not TYPE_CHECKING:

        def __truediv__(self, other):
            raise TypeError("/: csp has integers only; write `//`, or multiply the other side")

        def __rpow__(self, other):
            raise TypeError("**: for a variable exponent write csp.pow(base, exponent, power)")

        def __and__(self, other):
            return condition(self, "logic")

        __rtruediv__ = __truediv__
        __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __and__

        def __invert__(self):
            return condition(self, "~")


class Condition(Sum):
    """A rule: a comparison, a constraint such as `all_different`, or logic on those.

    It does nothing until it is given to `Model.require`. Conditions combine with `&`, `|`, `^`,
    `~`, `implies` and `iff`, and count as 0 or 1 in a sum.
    """

    __slots__ = ()

    def __and__(self, other: Truth) -> Condition:
        return NotImplemented if _is_array(other) else _Chain("&", self, condition(other, "&"))

    def __or__(self, other: Truth) -> Condition:
        return NotImplemented if _is_array(other) else _Chain("|", self, condition(other, "|"))

    def __xor__(self, other: Truth) -> Condition:
        return NotImplemented if _is_array(other) else _Chain("^", self, condition(other, "^"))

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def __invert__(self) -> Condition:
        return Condition(_native.call("not", (self,)), ("~", (self,)))

    def implies(self, other: Truth) -> Condition:
        """True unless this is true and the other is false."""
        both = (self, condition(other, "implies"))
        return Condition(_native.call("implies", both), (".implies", both))

    def iff(self, other: Truth) -> Condition:
        """True where this and the other are both true or both false."""
        both = (self, condition(other, "iff"))
        return Condition(_native.call("iff", both), (".iff", both))

    def _compared(self, relation: str, other: Any) -> Condition:
        if relation in ("==", "!=") and isinstance(other, Condition):
            same = self.iff(other) if relation == "==" else self ^ other
            return Condition(same._term, (relation, (self, other)))
        return super()._compared(relation, other)


class _Chain(Condition):
    """A run of `&`, `|` or `^`. It is put together when it is used, so each link is quick."""

    _source: _Source

    def __init__(self, operator: str, left: Truth, right: Truth) -> None:
        self._source = (operator, (left, right))
        for part in (left, right):
            if isinstance(part, _Chain) and part._source[0] != operator:
                _ = part._term  # Now, since later it would take recursion.

    @cached_property
    def _term(self) -> _native.Term:  # type: ignore[override]
        operator, links = self._source[0], []
        pending: list[Truth] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, _Chain) and part._source[0] == operator:
                pending += reversed(part._source[1])
            else:
                links.append(part)
        return _native.call({"&": "all_of", "|": "any_of", "^": "odd"}[operator], (links,))


class IntVar(Sum):
    """An integer variable, made by `Model.int`."""

    __slots__ = ()


class BoolVar(Condition):
    """A Boolean variable, made by `Model.bool`, or its negation `~b`."""

    __slots__ = ()

    def __invert__(self) -> BoolVar:
        return BoolVar(_native.call("not", (self,)), ("~", (self,)))


def as_sum(value: _Operand) -> Sum:
    return value if isinstance(value, Sum) else Sum((value, 1, 0))


def as_condition(truth: Truth) -> Condition:
    return truth if isinstance(truth, Condition) else BoolVar(_native.call("not", (not truth,)))


def _is_array(value: object) -> bool:
    return getattr(value, "ndim", 0) > 0


def _divided(x: _Operand, operator: str, y: _Operand) -> Sum:
    """Python's `//` or `%`, from the library's, which round towards zero."""
    rest = Sum(_native.call("remainder", (x, y)))
    if isinstance(y, int):
        if y == 0:
            raise ZeroDivisionError(f"{operator}: the divisor is 0")
        is_short = rest < 0 if y > 0 else rest > 0
    else:
        is_short = ((rest < 0) & (y > 0)) | ((rest > 0) & (y < 0))
    if operator == "%":
        exact = rest + is_short * y
    else:
        exact = Sum(_native.call("quotient", (x, y))) - is_short
    return Sum(_native.call("sum", (exact,)), (operator, (x, y)))


def number(value: object, where: str) -> _Operand:
    if isinstance(value, Sum):
        return value
    if isinstance(value, Term):
        raise TypeError(
            f"{where}: the values of `{value!r}` are no numbers; give them some with its `map`"
        )
    return integer(value, where, "an integer or an expression")


def numbers(values: Iterable[object], where: str) -> list[_Operand]:
    return [it if isinstance(it, Sum) else number(it, where) for it in listed(values, where)]


def condition(value: object, where: str) -> Truth:
    if isinstance(value, Condition):
        return value
    if is_truth(value):
        return bool(value)
    advice = ""
    if isinstance(value, Sum | int):
        advice = "; comparisons in logic need parentheses, as in `(x == 1) | (y == 2)`"
    elif callable(value):
        advice = "; csp.nary(variables, function) makes a rule of a function"
    raise TypeError(f"{where}: expected a condition, {found(value)}{advice}")


def conditions(values: Iterable[object], where: str) -> list[Truth]:
    return [condition(value, where) for value in listed(values, where)]


def rules(stated: Any, name: str | None) -> list[Truth]:
    """What is given to `require`: one rule, or several."""
    is_several = isinstance(stated, Iterable) and not isinstance(stated, str)
    where = "require" if name is None else f"require {name!r}"
    return conditions(stated if is_several else [stated], where)


def rule(name: str, *arguments: object) -> Condition:
    """Calls a function of the library that makes a condition or a constraint."""
    return Condition(_native.call(name, arguments), (name, arguments))


def expression(name: str, *arguments: object) -> Sum:
    """Calls a function of the library that makes an expression."""
    return Sum(_native.call(name, arguments), (name, arguments))
