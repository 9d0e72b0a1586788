"""Every operator and constraint against its meaning on plain integers."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import csp_engine as csp

VALUES = range(-2, 4)
COSTS = [[0, 1, 2], [1, 0, 0], [0, 1, 0]]

Rule = Callable[[Any, Any, Any], Any]

#: These mean the same on variables and on integers.
ALIKE: list[Rule] = [
    lambda x, y, z: 2 * x - y + 3 <= z * 2,
    lambda x, y, z: sum([x, -y, 1 - z]) != 0,
    lambda x, y, z: x * y > z,
    lambda x, y, z: x // y == z,
    lambda x, y, z: x % y == z,
    lambda x, y, z: x // 2 + y % -3 >= z // -2 + 5 % y,
    lambda x, y, z: 7 // x < y + z % 3,
    lambda x, y, z: abs(x - y) == z**2 + x**3,
    lambda x, y, z: (x < 1) | (y >= 2) & (z != 0) ^ (x > y),
    lambda x, y, z: (x == 1) + (y == z) + (3 > z) == 2,
    lambda x, y, z: (x <= y) == (y <= z),
    lambda x, y, z: (x <= y) != (z == 1),
    lambda x, y, z: np.int64(2) * x + y * np.int8(3) <= np.int16(4) - z,
    lambda x, y, z: np.int32(1) < x + y + z,
    lambda x, y, z: np.array([1, -2, 3]) @ np.array([x, y, z]) == 1,
    lambda x, y, z: (np.array([1, 2]) * x + y).sum() == z,
]


def apart(*tasks: tuple[int, int]) -> bool:
    pairs = itertools.combinations(tasks, 2)
    return all(a + m <= b or b + n <= a for (a, m), (b, n) in pairs)


def is_cycle(*successors: int) -> bool:
    return successors in ((1, 2, 0), (2, 0, 1))


PAIRS: list[tuple[Rule, Rule]] = [
    *((rule, rule) for rule in ALIKE),
    (lambda x, y, z: (x == 1).implies(y < z), lambda x, y, z: x != 1 or y < z),
    (lambda x, y, z: (x == 1).iff(y < z), lambda x, y, z: (x == 1) == (y < z)),
    (lambda x, y, z: x.within([-2, range(1, 3)]), lambda x, y, z: x in (-2, 1, 2)),
    (lambda x, y, z: (x + y).within(range(0, 7, 3)), lambda x, y, z: x + y in (0, 3, 6)),
    (lambda *v: csp.any_of(x > 2 for x in v), lambda *v: any(x > 2 for x in v)),
    (lambda *v: csp.all_of(x > 1 for x in v), lambda *v: all(x > 1 for x in v)),
    (lambda *v: csp.max_of(v) == csp.min_of(v) + 2, lambda *v: max(v) == min(v) + 2),
    (lambda *v: csp.weighted_sum(enumerate(v)) == 2, lambda x, y, z: y + 2 * z == 2),
    (lambda x, y, z: csp.lookup([y, 1], x) == z, lambda x, y, z: (x, z) in ((0, y), (1, 1))),
    (lambda x, y, z: csp.if_then_else(x > 0, y, 1) == z, lambda x, y, z: z == (y if x > 0 else 1)),
    (lambda *v: csp.count_of(v, 1) == 2, lambda *v: v.count(1) == 2),
    (lambda x, y, z: csp.count_of([x + 1, y], z) == 1, lambda x, y, z: [x + 1, y].count(z) == 1),
    (csp.times, lambda x, y, z: x * y == z),
    (csp.div, lambda x, y, z: int(x / y) == z),
    (csp.modulo, lambda x, y, z: y != 0 and math.fmod(x, y) == z),
    (csp.pow, lambda x, y, z: int(x**y) == z),
    (csp.distance, lambda x, y, z: abs(x - y) == z),
    (lambda x, y, z: csp.abs(x, y), lambda x, y, z: abs(x) == y),
    (lambda x, y, z: csp.equals_domain(2 * x + y, z), lambda x, y, z: 2 * x + y == z),
    (lambda x, y, z: csp.maximum([x, y], z), lambda x, y, z: max(x, y) == z),
    (lambda x, y, z: csp.minimum([x, y], z), lambda x, y, z: min(x, y) == z),
    (lambda *v: csp.all_different(v), lambda *v: len({*v}) == 3),
    (lambda *v: csp.all_different_bounds(v), lambda *v: len({*v}) == 3),
    (lambda *v: csp.all_different_sum(v, 2), lambda *v: len({*v}) == 3 and sum(v) == 2),
    (lambda *v: csp.all_different_domain(v), lambda *v: len({*v}) == 3),
    (
        lambda *v: csp.all_different_except(v, [0]),
        lambda *v: all(x == 0 or v.count(x) == 1 for x in v),
    ),
    (lambda x, y, z: csp.count([x, 1], y, z), lambda x, y, z: [x, 1].count(y) == z),
    (
        lambda x, y, z: csp.global_cardinality([x, y], [0, 1], [z, 1]),
        lambda x, y, z: [x, y].count(0) == z and [x, y].count(1) == 1,
    ),
    (
        lambda *v: csp.value_precedence([2, 1], v),
        lambda *v: 1 not in v or 2 in v[: v.index(1)],
    ),
    (lambda x, y, z: csp.element(x, [y, 1], z), lambda x, y, z: (x, z) in ((0, y), (1, 1))),
    (lambda *v: csp.inverse(v, [1, 2, 0]), lambda *v: v == (2, 0, 1)),
    (lambda x, y, z: csp.lex_less([x, y], [z, 1]), lambda x, y, z: (x, y) < (z, 1)),
    (lambda x, y, z: csp.lex_less_equal([x, y], [z, 1]), lambda x, y, z: (x, y) <= (z, 1)),
    (lambda *v: csp.table(v, np.array(COSTS)), lambda *v: list(v) in COSTS),
    (lambda *v: csp.forbidden_table(v, COSTS), lambda *v: list(v) not in COSTS),
    (
        lambda *v: csp.regular(v, "a", [("a", 0, "a"), ("a", 1, "b"), ("b", 2, "b")], ["b"]),
        lambda *v: v in ((0, 0, 1), (0, 1, 2), (1, 2, 2)),
    ),
    (lambda *v: csp.circuit(v), is_cycle),
    (lambda *v: csp.subcircuit(v), lambda *v: sorted(v) == [0, 1, 2]),
    (lambda *v: csp.circuit_with_costs(v, COSTS, 1), lambda *v: v == (1, 2, 0)),
    (
        lambda x, y, z: csp.disjunctive([(x, 2), (y, z)]),
        lambda x, y, z: z == 0 or (z > 0 and apart((x, 2), (y, z))),
    ),
    (
        lambda x, y, z: csp.disjunctive_strict([(x, 2), csp.Interval(y, 0, z > 0)]),
        lambda x, y, z: z <= 0 or apart((x, 2), (y, 0)),
    ),
    (
        lambda x, y, z: csp.disjunctive_with_setups([(x, 1), (y, 1)], [[0, 2], [1, 0]]),
        lambda x, y, z: apart((x, 3), (y, 2)),
    ),
    (
        lambda x, y, z: csp.cumulative([(x, 2, 1), (csp.Interval(y, 1), 2)], z),
        lambda x, y, z: z == 3 or (z == 2 and apart((x, 2), (y, 1))),
    ),
    (
        lambda x, y, z: csp.no_overlap_2d([(x, y, 1, 2), ((z, 2), (0, 1))]),
        lambda x, y, z: apart((x, 1), (z, 2)) or apart((y, 2), (0, 1)),
    ),
    (
        lambda x, y, z: csp.no_overlap_2d_strict([(x, y, 0, 2), (z, 0, 2, 1)]),
        lambda x, y, z: apart((x, 0), (z, 2)) or apart((y, 2), (0, 1)),
    ),
    (
        lambda x, y, z: csp.bin_packing([z, 3 - z], [(x, 1), (y, 2)]),
        lambda x, y, z: {x, y} <= {0, 1} and z == (x == 0) + 2 * (y == 0),
    ),
    (lambda x, y, z: csp.unary(x, lambda a: a % 2), lambda x, y, z: x % 2 == 1),
    (lambda x, y, z: csp.binary(x, z, lambda a, b: a * a == b), lambda x, y, z: x * x == z),
    (lambda *v: csp.ternary(v[0], v[1], v[2], is_cycle), is_cycle),
    (lambda *v: csp.nary(v, is_cycle), is_cycle),
]


@pytest.mark.parametrize(("rule", "meaning"), PAIRS, ids=map(str, range(len(PAIRS))))
def test_a_rule_and_its_negation_have_the_solutions_of_their_meaning(
    model: csp.Model, rule: Rule, meaning: Rule
) -> None:
    def holds(values: tuple[int, ...]) -> bool:
        try:
            return bool(meaning(*values))
        except ZeroDivisionError:
            return False

    variables, opposite = model.ints(3, VALUES), model.copy()
    stated, everything = rule(*variables), set(itertools.product(VALUES, repeat=3))
    model.require(stated)
    opposite.require(~stated)
    expected = sorted(filter(holds, everything))
    assert 0 < len(expected) < len(everything)
    assert sorted(tuple(it.values(variables)) for it in model.solver().solutions()) == expected
    assert opposite.solver().count() == len(everything) - len(expected)
    assert "x1" in repr(stated) and "x1" in str(model) and "constraint " in model.flatzinc()


def test_values_of_any_kind_come_back_as_themselves(model: csp.Model) -> None:
    wall, door = model.var(["red", None, (1, 2)]), model.var([(1, 2), 2.5, "red", True])
    model.require([csp.all_different([wall, door]), door != "red", wall.within(["red", (1, 2)])])
    model.require(csp.forbidden_table([wall, door], [("red", 2.5), ("blue", True)]))
    found = {(it[wall], it[door]) for it in model.solver().solutions()}
    assert found == {("red", (1, 2)), ("red", True), ((1, 2), 2.5), ((1, 2), True)}
    assert isinstance(model.var([4, 8]), csp.IntVar)


def test_values_are_ordered_priced_counted_and_tested(model: csp.Model) -> None:
    words = model.vars(3, ["ox", "yak", "gnu", "bee"])
    a, b, c = words
    model.require([a < b, c >= "cat", csp.count_of(words, "ox") <= 1, a.rank() != 1])
    model.require(a.map(len) + c.map({"ox": 0, "yak": 1, "gnu": 5, "bee": 0}) <= 4)
    model.require(csp.binary(b, c, lambda left, right: left[0] != right[0]))
    expected = {
        (x, y, z)
        for x, y, z in itertools.product(["ox", "yak", "gnu", "bee"], repeat=3)
        if x < y != z and z in ("ox", "yak") and x != "gnu" and (x, y, z).count("ox") <= 1
    }
    assert {tuple(it.values(words)) for it in model.solver().solutions()} == expected


def test_a_cover_takes_items_of_any_kind(model: csp.Model) -> None:
    chosen = model.bools(4)
    model.require(csp.exact_cover("ab", zip(chosen, ["a!", "b!", "b", "ab"], strict=True)))
    found = {tuple(it.values(chosen)) for it in model.solver().solutions()}
    assert found == {(True, False, True, False), (False, False, False, True)}


def test_the_parts_of_a_square_with_one_diagonal_are_counted(model: csp.Model) -> None:
    links = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]
    graph, arrows = csp.Graph(4, links), csp.Graph(4, links, directed=True)
    vertices, edges = model.bools(4), model.bools(5)
    solver, everywhere = model.solver(), [True] * 4
    expected = [
        (csp.connected(graph, vertices), vertices, 15),
        (csp.connected_edges(graph, edges), edges, 30),
        (csp.reachable(arrows, 0, everywhere, edges), edges, 3 * 2),
        (csp.tree(graph, everywhere, edges), edges, 8),
        (csp.path(graph, 1, 3, vertices, edges), edges, 4),
        (csp.single_loop(graph, edges), edges, 3),
        (csp.single_loop(arrows, edges), edges, 2),
        (csp.regions(graph, vertices, [(1, 2)]), vertices, 2),
    ]
    for rule, chosen, count in expected:
        assert solver.copy().require(rule).count(project=chosen) == count, rule


def test_intervals_are_ordered_chosen_and_spanned(model: csp.Model) -> None:
    cut, drill = model.interval(0, 9, range(10)), model.interval(0, 9, 4)
    paint, whole = model.optional_interval(0, 9, 2), model.interval(0, 9, range(10))
    fast, slow = model.alternatives(cut, [3, 6])
    model.require([csp.disjunctive([fast, drill]), drill.start == 0, cut.before(paint, gap=1)])
    model.require([csp.span(whole, [cut, drill, paint]), paint.is_present])
    model.minimize(whole.length)
    best = model.solver().optimize().solution
    assert best and (best.objective, best[slow.is_present], best[paint.end]) == (9, True, 9)


def test_routes_carry_loads_and_cost_their_arcs(model: csp.Model) -> None:
    weights = [0, 4, 3, 5, 2]
    routes = model.routes(5, range(4))
    model.accumulate(routes, range(8), lambda _, to: weights[to])
    model.minimize(model.travel(routes, [[abs(a - b) for b in range(5)] for a in range(5)]))
    best = model.solver().optimize().solution
    assert best and (best.objective, best[routes.vehicles]) == (12, 2)
    assert sorted(map(sorted, routes.stops(best))) == [[1, 2], [3, 4]]


def test_a_fleet_skips_stops_and_stays_close_to_its_plan(model: csp.Model) -> None:
    routes = model.optional_routes(4, range(2))
    vehicle = model.assign_vehicles(routes, 2)
    model.require(~routes.is_visited(2))
    changes = model.stay_close_to((vehicle[stop], 1) for stop in (1, 2, 3))
    best = model.solver().optimize().solution
    assert best and (best[changes], [best[each] for each in vehicle]) == (1, [-1, 1, -1, 1])


def test_long_and_shared_expressions_take_linear_time(model: csp.Model) -> None:
    flags, x = model.bools(30_000), model.int(range(2))
    some: csp.Condition = flags[0]
    for flag in flags:
        some = some | flag
    a: csp.Sum = x
    b: csp.Sum = x
    for _ in range(80):
        a, b = b, a + b
    model.require([sum(flags) == 0, ~some, b > 0])
    solution = model.solver().first()
    assert solution and solution[b] == 61305790721611591
    assert len(repr(some) + repr(b) + repr(sum(flags))) < 500
