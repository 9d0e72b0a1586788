"""Turns CPMpy's expressions into csp's, node for node.

Both make the nearest condition false around a division by zero or an index out of range, so nothing
has to be flattened or made safe first. What has no counterpart is stated by its own decomposition.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint, NoOverlap
from cpmpy.expressions.utils import flatlist
from cpmpy.expressions.variables import NegBoolView, _BoolVarImpl, _NumVarImpl

import csp_engine as csp

from .._expressions import as_condition, as_sum, expression, number

#: Releases of CPMpy differ on whether a task without length may stand in the midst of another.
_DISJUNCTIVE = csp.disjunctive if NoOverlap([0, 1], [2, 0]).value() else csp.disjunctive_strict


class Translation:
    """Keeps the variable of a model for each of CPMpy's."""

    def __init__(self, model: csp.Model) -> None:
        self._model = model
        self.variables: dict[str, csp.IntVar | csp.BoolVar] = {}

    def truth(self, item: Any) -> csp.Condition:
        return _truth(self.translated(item))

    def translated(self, item: Any) -> Any:
        """An expression, a constant, or nested lists of those."""
        return self._translated(item, {})

    def _translated(self, item: Any, done: dict[int, tuple[Any, Any]]) -> Any:
        """`done` has what has been met, by identity, since a node may be reached by many paths."""
        if isinstance(item, _NumVarImpl):
            return self._variable(item)
        if isinstance(item, np.ndarray | np.generic):
            if item.dtype != object:
                return item.tolist()
            item = item.tolist()
        if isinstance(item, list | tuple):
            return [self._translated(part, done) for part in item]
        if isinstance(item, BoolVal):
            return bool(item.value())
        if isinstance(item, Expression):
            if id(item) not in done:
                done[id(item)] = (item, self._node(item, done))
            return done[id(item)][1]
        if type(item).__name__ == "FloatSum":
            raise NotSupportedError("csp has integers only, so it takes no FloatSum")
        return item

    def _variable(self, var: Any) -> csp.Sum:
        if isinstance(var, NegBoolView):
            return ~_truth(self._variable(var._bv))
        if var.name not in self.variables:
            self.variables[var.name] = (
                self._model.bool(name=var.name)
                if isinstance(var, _BoolVarImpl)
                else self._model.int(range(var.lb, var.ub + 1), name=var.name)
            )
        return self.variables[var.name]

    def _node(self, node: Any, done: dict[int, tuple[Any, Any]]) -> Any:
        if isinstance(node, DirectConstraint):
            return getattr(csp, node.name)(*self._translated(node.args, done))
        if node.name in _OF_NODES:
            return _OF_NODES[node.name](node, *self._translated(node.args, done))
        if node.name in _OF_ARGUMENTS:
            return _OF_ARGUMENTS[node.name](*self._translated(node.args, done))
        if not hasattr(node, "decompose"):
            raise NotSupportedError(f"csp does not know {node.name!r}, in {node}")
        meaning, definitions = (self._translated(part, done) for part in node.decompose())
        self._model.require(_all(definitions))
        return _all(meaning) if isinstance(meaning, list) else meaning


def _sum(value: Any) -> csp.Sum:
    return as_sum(number(value, "CPMpy"))


def _truth(value: Any) -> csp.Condition:
    if isinstance(value, list):
        return _all(value)
    return as_condition(value if isinstance(value, csp.Condition) else value != 0)


def _all(values: Iterable[Any]) -> csp.Condition:
    return csp.all_of(map(_truth, values))


def _compare(relation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: relation(_sum(left), right)


def _chain(relation: Callable[[Any, Any], Any]) -> Callable[..., csp.Condition]:
    return lambda *values: _all(relation(a, b) for a, b in pairwise(values))


def _defined(*values: Any) -> csp.Condition:
    """False where one of them is undefined, for a rule that has not to look at them all."""
    compound = (it for it in values if type(it) is csp.Sum)
    return _all(0 * value == 0 for value in compound)


def _equal_except(values: list[Any], exceptions: list[int]) -> csp.Condition:
    if not values:
        return as_condition(True)
    spared = [_sum(value).within(exceptions) for value in values]
    # The first value that is no exception, by a tree that is only logarithmically deep.
    firsts = list(zip(spared, values, strict=True))
    while len(firsts) > 1:
        pairs = zip(firsts[::2], firsts[1::2], strict=False)
        merged = [(a & b, csp.if_then_else(a, y, x)) for (a, x), (b, y) in pairs]
        firsts = merged + firsts[2 * len(merged) :]
    equal = (it | (_sum(value) == firsts[0][1]) for it, value in zip(spared, values, strict=True))
    return _defined(*values) & _all(equal)


def _short_table(values: list[Any], rows: list[list[Any]]) -> csp.Condition:
    def matches(row: list[Any]) -> csp.Condition:
        return _all(value == cell for value, cell in zip(values, row, strict=True) if cell != "*")

    return _defined(*values) & csp.any_of(map(matches, rows))


def _mdd(node: Any, word: list[Any]) -> csp.Condition:
    arcs = [(a, on, b) for a, targets in node.mapping.items() for on, b in targets.items()]
    return csp.regular(word, node.root_node, arcs, {arc[2] for arc in arcs})


def _cardinality(
    node: Any, values: list[Any], cover: list[int], counts: list[Any]
) -> csp.Condition:
    rule = csp.global_cardinality(values, cover, counts)
    return rule & _all(_sum(value).within(cover) for value in values) if node.closed else rule


def _natural(value: Any) -> Any:
    """csp wants no negative length or demand even of an absent task, and CPMpy does not mind."""
    return max(value, 0) if isinstance(value, int) else csp.max_of([value, 0])


def _tasks(
    starts: list[Any], lengths: list[Any], ends: list[Any] | None, presences: list[Any] | None
) -> tuple[list[csp.Interval], csp.Condition]:
    """The tasks, and what has to hold of those that are present."""
    sums = [] if ends is None else zip(starts, lengths, ends, strict=True)
    rules = [_sum(start) + length == end for start, length, end in sums]
    if presences is None:
        return list(map(csp.Interval, starts, lengths)), _all(rules)
    tasks = list(map(csp.Interval, starts, map(_natural, lengths), map(_truth, presences)))
    signs = [_sum(length) >= 0 for length in lengths]
    whole = _where_present(tasks, rules) & _where_present(tasks, signs)
    return tasks, whole & _defined(*ends or [])


def _where_present(tasks: list[csp.Interval], rules: list[csp.Condition]) -> csp.Condition:
    return _all(task.is_present.implies(rule) for task, rule in zip(tasks, rules, strict=False))


def _no_overlap(arguments: tuple[Any, ...], presences: list[Any] | None = None) -> csp.Condition:
    starts, lengths, *ends = arguments
    tasks, rules = _tasks(starts, lengths, ends[0] if ends else None, presences)
    return _DISJUNCTIVE(tasks) & rules


def _cumulative(arguments: tuple[Any, ...], presences: list[Any] | None = None) -> csp.Condition:
    starts, lengths, *ends, demands, capacity = arguments
    tasks, rules = _tasks(starts, lengths, ends[0] if ends else None, presences)
    if presences is not None:
        rules &= _where_present(tasks, [_sum(demand) >= 0 for demand in demands])
        demands = list(map(_natural, demands))
    return csp.cumulative(zip(tasks, demands, strict=True), capacity) & rules


def _power(base: Any, exponent: int) -> csp.Sum:
    return _sum(base) ** exponent if exponent else 0 * _sum(base) + 1


def _element(node: Any, array: list[Any], *indices: Any) -> csp.Sum:
    """A lookup in the flattened array. Each index has one of its own, to keep it in range."""
    position = _sum(0)
    for index, source, size in zip(indices, node.args[1:], node.args[0].shape, strict=True):
        low, high = source.get_bounds() if isinstance(source, Expression) else (index, index)
        is_inside = low >= 0 and high < size
        position = position * size + (index if is_inside else csp.lookup(range(size), index))
    for _ in indices[1:]:
        array = [item for row in array for item in row]
    return csp.lookup(array, position)


def _distinct_values(node: Any, values: list[Any], exception: int | None = None) -> csp.Sum:
    """Counts the values that are taken, or else the first takers, whichever are fewer."""
    low, high = min(it[0] for it in _bounds(node)), max(it[1] for it in _bounds(node))
    items = [_sum(value) for value in values]
    if high - low < len(items):
        candidates = (value for value in range(low, high + 1) if value != exception)
        firsts = [csp.any_of(item == value for item in items) for value in candidates]
    else:
        skipped = [] if exception is None else [exception]
        firsts = [_all(it != x for x in [*items[:at], *skipped]) for at, it in enumerate(items)]
    return _sum(sum(firsts)) + 0 * sum(it for it in values if type(it) is csp.Sum)


def _bounds(node: Any) -> list[tuple[int, int]]:
    sources = node.args if node.name == "nvalue" else node.args[0]
    return [it.get_bounds() if isinstance(it, Expression) else (it, it) for it in sources]


#: What each kind of node means, given its translated arguments.
_OF_ARGUMENTS: dict[str, Callable[..., Any]] = {
    "==": _compare(operator.eq),
    "!=": _compare(operator.ne),
    "<=": _compare(operator.le),
    ">=": _compare(operator.ge),
    "<": _compare(operator.lt),
    ">": _compare(operator.gt),
    "and": lambda *parts: _all(parts),
    "or": lambda *parts: csp.any_of(map(_truth, parts)),
    "->": lambda premise, conclusion: _truth(premise).implies(_truth(conclusion)),
    "not": lambda part: ~_truth(part),
    "sum": lambda *parts: _sum(sum(parts)),
    "wsum": lambda weights, parts: csp.weighted_sum(zip(weights, parts, strict=True)),
    "sub": lambda left, right: _sum(left) - right,
    "-": lambda part: -_sum(part),
    "abs": lambda part: abs(_sum(part)),
    "mul": lambda left, right: right * left if isinstance(left, int) else _sum(left) * right,
    "div": lambda left, right: expression("quotient", left, right),
    "mod": lambda left, right: expression("remainder", left, right),
    "pow": _power,
    "min": lambda *parts: csp.min_of(parts),
    "max": lambda *parts: csp.max_of(parts),
    "element": csp.lookup,
    "count": lambda parts, value: csp.count_of(flatlist(parts), value),
    "among": lambda parts, values: _sum(
        sum(csp.count_of(flatlist(parts), it) for it in sorted({*values}))
    ),
    "alldifferent": lambda *parts: csp.all_different(parts),
    "alldifferent_except_n": csp.all_different_except,
    "alldifferent_except_0": csp.all_different_except,
    "allequal": _chain(operator.eq),
    "allequal_except_n": _equal_except,
    "circuit": lambda *successors: csp.circuit(successors),
    "inverse": csp.inverse,
    "table": csp.table,
    "negative_table": csp.forbidden_table,
    "short_table": _short_table,
    "regular": lambda word, arcs, start, accepting: csp.regular(word, start, arcs, accepting),
    "ite": lambda test, a, b: _truth(test).implies(_truth(a)) & (_truth(test) | _truth(b)),
    "indomain": lambda part, values: _sum(part).within(values),
    "InDomain": lambda part, values: _sum(part).within(values),
    "xor": lambda *parts: reduce(operator.xor, map(_truth, parts), as_condition(False)),
    "cumulative": lambda *arguments: _cumulative(arguments),
    "cumulative_optional": lambda *arguments: _cumulative(arguments[:-1], arguments[-1]),
    "no_overlap": lambda *arguments: _no_overlap(arguments),
    "no_overlap_optional": lambda *arguments: _no_overlap(arguments[:-1], arguments[-1]),
    "precedence": lambda parts, values: csp.value_precedence(values, parts),
    "increasing": _chain(operator.le),
    "decreasing": _chain(operator.ge),
    "strictly_increasing": _chain(operator.lt),
    "strictly_decreasing": _chain(operator.gt),
    "lex_less": csp.lex_less,
    "lex_lesseq": csp.lex_less_equal,
    "lex_chain_less": _chain(csp.lex_less),
    "lex_chain_lesseq": _chain(csp.lex_less_equal),
}

#: The same for those that need the node itself too.
_OF_NODES: dict[str, Callable[..., Any]] = {
    "gcc": _cardinality,
    "mdd": _mdd,
    "nd_element": _element,
    "nvalue": lambda node, *parts: _distinct_values(node, list(parts)),
    "nvalue_except": _distinct_values,
}

NATIVE = frozenset(_OF_ARGUMENTS) | frozenset(_OF_NODES)
