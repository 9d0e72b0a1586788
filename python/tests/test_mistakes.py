"""Each mistake raises at once, and says what to write."""

import re
from typing import Any

import numpy as np
import pytest

import csp_engine as csp

MISTAKES: list[tuple[str, type[Exception], str]] = [
    ("1 if x == y else 0", TypeError, "`x == y` is neither true nor false"),
    ("b and x > 1", TypeError, "a & b"),
    ("not b", TypeError, "~a"),
    ("0 <= x <= 5", TypeError, "(0 <= x) & (x <= 5)"),
    ("max(x, y)", TypeError, "csp.max_of"),
    ("all(it > 0 for it in (x, y))", TypeError, "csp.all_of"),
    ("x in [1, 2]", TypeError, "x.within(values)"),
    ("x == 1 | y == 2", TypeError, "parentheses"),
    ("x & y", TypeError, "expected a condition"),
    ("[5, 6][x]", TypeError, "csp.lookup"),
    ("x / 2", TypeError, "`//`"),
    ("x // 0", ZeroDivisionError, "divisor"),
    ("2 ** x", TypeError, "csp.pow"),
    ("x + 0.5", TypeError, "integers only"),
    ("2.0 * x", TypeError, "integers only"),
    ("np.float64(2) * x", TypeError, "integers only"),
    ("x == 1.0", TypeError, "integers only"),
    ("x == None", TypeError, "found NoneType"),
    ("x <= 2**63", csp.Overflow, "too large"),
    ("x * 2**62 * 4 == y", csp.Overflow, "too large"),
    ("model.int([0.5])", TypeError, "int: expected an integer"),
    ("model.int(range(0, 2**60, 2))", ValueError, "multiply"),
    ("model.ints(-1, range(3))", ValueError, "ints: expected a number"),
    ("model.ints(10**12, range(3))", ValueError, "ints: expected a number"),
    ("model.require(x)", TypeError, "expected a condition"),
    ("model.require(lambda: 1, name='odd')", TypeError, "require 'odd'"),
    ("csp.all_different(x)", TypeError, "all_different: expected a list"),
    ("csp.all_different([x, word])", TypeError, "`map`"),
    ("word + 1", TypeError, "unsupported operand"),
    ("x + word", TypeError, "no numbers"),
    ("csp.table([x, y], [[1, 2], [3]])", csp.InvalidRule, "table: row 1 has 1 values"),
    ("csp.cumulative([(x, 1)], 2)", TypeError, "cumulative: expected"),
    ("csp.binary(x + 1, y, max)", TypeError, "`Model.define`"),
    (
        "model.require(csp.bin_packing([x], [(y, -1)]), 'load'); model.solver()",
        csp.InvalidRule,
        "load",
    ),
    ("model.require(csp.Model().bool()); model.solver()", csp.ForeignVariable, "another model"),
    ("model.solver().first()[model.bool()]", csp.ForeignVariable, "after the solver"),
    ("model.solver().first()[x * y]", TypeError, "`Model.define`"),
    ("model.solver(timelimit=1)", TypeError, "try time_limit"),
    ("model.solver().count(time_limit=float('nan'))", ValueError, "time_limit"),
    ("model.solver().assume(x < y)", TypeError, "`Model.reify`"),
    ("model.solver().optimize()", csp.InvalidRequest, "no objective"),
    ("model.branch([x], 'best')", ValueError, '"best"'),
    (
        "model.require(csp.nary(model.ints(9, range(9)), max), 'vast'); model.flatzinc()",
        csp.InvalidRequest,
        '"vast"',
    ),
]


@pytest.mark.parametrize(("code", "kind", "advice"), MISTAKES, ids=[it[0] for it in MISTAKES])
def test_a_mistake_is_named(
    model: csp.Model, code: str, kind: type[Exception], advice: str
) -> None:
    names: dict[str, Any] = {name: model.int(range(5), name=name) for name in "xy"}
    names.update(b=model.bool(), word=model.var("ab"), model=model, csp=csp, np=np)
    with pytest.raises(kind, match=re.escape(advice)):
        exec(code, names)  # noqa: S102
