"""Each question, its options, and how things are shown."""

import doctest
import pickle
from collections import Counter
from pathlib import Path

import pytest

import csp_engine as csp


def test_the_examples_run() -> None:
    for module in (csp, csp._model):
        results = doctest.testmod(module)
        assert results.attempted and not results.failed
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    blocks = [block.split("```")[0] for block in page.split("```python")[1:]]
    assert blocks
    exec("".join(blocks), {})  # noqa: S102


def test_every_public_name_has_a_docstring() -> None:
    items = [getattr(csp, name) for name in csp.__all__ if name != "__version__"]
    classes = (csp.Model, csp.Solver, csp.Solution, csp.Sum, csp.Condition, csp.Var, csp.Work)
    items += [it for kind in classes for name, it in vars(kind).items() if name[0] != "_"]
    assert [item for item in items if not item.__doc__] == []


def test_counts_are_integers_of_any_size(model: csp.Model) -> None:
    model.ints(5000, range(10))
    assert model.solver().count() == 10**5000
    assert model.solver().count(limit=7) == 7


def test_options_hold_for_a_solver_or_for_one_question(model: csp.Model) -> None:
    x, y = model.ints(2, range(4))
    model.require(x < y)
    solver = model.solver(project=[x], threads=2, restarts=csp.Restarts("luby"))
    assert [solver.count(), solver.count(project=None), solver.count(assume=y <= 2)] == [3, 6, 2]
    assert solver.assume([x == 1]).project(None).count() == 2
    before = solver.copy()
    assert (solver.require(x + y == 4).count(), before.count(), model.solver().count()) == (1, 2, 6)


def test_one_solution_or_none(model: csp.Model) -> None:
    x = model.int(range(1, 4))
    solver = model.solver()
    assert [len(solver.unique(assume=x > least).solutions) for least in (0, 2, 3)] == [2, 1, 0]
    assert [bool(solver.unique(assume=x > least)) for least in (0, 2, 3)] == [False, True, False]
    assert solver.first(assume=x > 3) is None
    assert {it[x] for seed in range(30) if (it := solver.random(seed=seed))} == {1, 2, 3}
    assert min(Counter(it[x] for it in solver.sample(900)).values()) > 240
    assert solver.sample(5, seed=1) == solver.sample(5, seed=1) != solver.sample(5, seed=2)


def test_a_listing_is_lazy_and_keeps_the_solver_that_it_was_asked_of(model: csp.Model) -> None:
    digits = model.ints(40, range(10))
    solver = model.solver()
    listing = solver.solutions()
    solver.require(False)
    assert len({tuple(next(listing).values(digits)) for _ in range(3000)}) == 3000
    assert solver.count() == 0


def test_optimising_reports_better_solutions_and_broken_soft_rules(model: csp.Model) -> None:
    x, y = model.ints(2, range(10))
    model.require(x + y <= 9)
    model.maximize(3 * x)
    model.prefer("some y", 2, y > 0)
    model.then_minimize(y)
    model.hint({x: 1, y: 1})
    model.branch([x, y], "first_fail", "split")
    model.relax_and_reconstruct([x, y], 50)
    seen: list[csp.Solution] = []
    best = model.solver().optimize(seen.append)
    assert (best.status, best.objective, best.bound, best.gap) == (csp.Status.OPTIMAL, 25, 25, 0)
    assert best.solution and seen[0].values([x, y]) == [1, 1] and seen[-1] == best.solution
    assert (model.broken(best.solution), best.solution.objectives) == ([("some y", 2)], [25, 0])
    assert list(model.solver().optimal_solutions()) == [best.solution]


def test_what_is_possible_and_why_not(model: csp.Model) -> None:
    engine, hitch = model.var(["petrol", "diesel"], name="engine"), model.bool(name="hitch")
    with model.name_rules("petrol cannot tow"):
        model.require(hitch.implies(engine != "petrol"))
    model.require(model.int(range(3)) > 0, name="beside the point")
    solver, petrol = model.solver(), engine == "petrol"
    assert dict(solver.possible([engine], assume=hitch)) == {engine: ["diesel"]}
    assert solver.explain() is None
    why = solver.explain(assume=[hitch, petrol])
    assert why and why.is_minimal and why.rules == ["petrol cannot tow"]
    assert why.givens[0] is hitch and why.givens[1] is petrol
    assert str(why) == "hitch = True\nengine = 'petrol'\npetrol cannot tow"
    assert str(solver.require(hitch).require(petrol).explain()).endswith("petrol cannot tow")


def test_looking_ahead_leaves_fewer_values(model: csp.Model) -> None:
    x, y, z = *model.ints(2, [1, 2]), model.int([1, 2, 3])
    model.require(csp.all_different([x, y, z]))
    solver = model.solver()
    assert (solver.values_left([x, z]), solver.values_left([z], lookahead=True)) == ([2, 3], [1])


def test_symmetry_makes_classes(model: csp.Model) -> None:
    beads = model.vars(4, ["jet", "jade"])
    model.symmetry(beads, lambda at, stone: ((at + 1) % 4, stone))
    solver = model.solver()
    assert (solver.count(up_to_symmetry=True), solver.count()) == (6, 16)


def test_work_is_split_stored_resumed_and_merged(model: csp.Model) -> None:
    model.require(csp.all_different(model.ints(6, range(6))))
    solver = model.solver()
    first, *others = pickle.loads(pickle.dumps(solver.split("count", 3)))
    for work in (first, *others):
        assert solver.resume(work).status is csp.Status.PART_DONE
    for work in others:
        first.merge(work)
    assert first.is_finished and first.outcome().exact == 720
    assert solver.estimate(0.2).nodes.likely >= 0
    with pytest.raises(csp.InvalidWork):
        csp.Work(str(first)[:-20])


def test_things_are_shown_as_they_were_written(model: csp.Model) -> None:
    x, y = model.ints(2, range(5), name="v")
    flag, colour = model.bool(), model.var(["red"], name="colour")
    shown = {
        "2 * v[0] - v[1] + 3 <= 7": 2 * x - y + 3 <= 7,
        "(v[0] + 1) * v[1] == abs(v[0] // 2)": (x + 1) * y == abs(x // 2),
        "(~x3 | (colour == 'red')).implies(v[0] > 1)": (~flag | (colour == "red")).implies(x > 1),
        "all_different([v[0], v[1] + 1])": csp.all_different([x, y + 1]),
    }
    assert [repr(it) for it in shown.values()] == list(shown)
    model.require([x == 1, y == x + 1, flag], name="fixed")
    assert repr(model.solver().first()) == "Solution(v[0]=1, v[1]=2, x3=True, colour='red')"
    assert repr(model) == "<Model of 4 variables and 3 rules>"
    assert str(model).splitlines()[3:6] == [
        "colour in {'red'}",
        '"fixed": v[0] = 1',
        '"fixed": v[1] = v[0] + 1',
    ]
