"""What the user states: variables, rules, objectives, orders and symmetries."""

from __future__ import annotations

import builtins
import contextlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, TypeVar, overload

from . import _native
from ._answers import Solution
from ._arguments import LARGEST, Domain, ends, fields, integer, integers, listed, natural, ranges
from ._errors import InvalidRule, InvalidSymmetry
from ._expressions import BoolVar, Condition, IntVar, Number, Truth, condition, number, rules
from ._graphs import Arcs, Routes
from ._options import DEFAULTS, Options, changed
from ._scheduling import Interval, made_by_a_model
from ._solver import Solver
from ._text import NAMED
from ._values import Var, Variable, decode, encode, variable, variables
from ._waiting import finish, follow

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

T = TypeVar("T", bound=Hashable)
V = TypeVar("V", bound="IntVar | BoolVar | Var[Any]")

VariableOrder: TypeAlias = Literal[
    "input",
    "first_fail",
    "anti_first_fail",
    "smallest",
    "largest",
    "regret",
    "failure_weighted",
    "random",
]
ValueOrder: TypeAlias = Literal[
    "min",
    "max",
    "median",
    "middle",
    "split",
    "reverse_split",
    "interval",
    "exclude_min",
    "exclude_max",
    "random",
]

#: Beyond these, memory would run out, and that ends a process without an exception.
_MOST_AT_ONCE = 10**8
_MOST_PLACES = 20_000
#: Enough variables for a solution's `repr` to show that there are more.
_SHOWN = 21


class Model:
    """A problem: variables, and the rules that their values must keep.

    >>> model = Model()
    >>> hens, rabbits = model.int(range(36), name="hens"), model.int(range(36), name="rabbits")
    >>> model.require([hens + rabbits == 35, 2 * hens + 4 * rabbits == 94])
    >>> model.solver().first()
    Solution(hens=23, rabbits=12)

    `print(model)` shows its variables and rules.
    """

    def __init__(self) -> None:
        self._model = _native.Model()
        #: Copies share these, so that variables from before the copy suit both.
        self._codes: dict[Hashable, builtins.int] = {}
        self._shown: list[Variable] = []

    def __repr__(self) -> str:
        return f"<{self._model.summary()}>"

    def __str__(self) -> str:
        return self._model.text().rstrip("\n")

    def flatzinc(self) -> str:
        """The model as FlatZinc, which `csp fzn` solves to the same answers.

        A function goes as its table, or raises `InvalidRequest` if that would be too large.
        """
        text: str = finish(follow(self._model.flatzinc()))["text"]
        return text

    def copy(self) -> Self:
        """A model that is changed apart from this one. The variables so far suit both."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _model=self._model.copy(), _shown=self._shown.copy())
        return other

    __copy__ = copy

    def solver(self, **options: Unpack[Options]) -> Solver:
        """Builds a solver with these `Options`, or raises the first mistake in the model."""
        settings = changed(DEFAULTS, options)
        answer = finish(follow(self._model.solver(), settings["cancel_token"]))
        return Solver(answer["solver"], settings, tuple(self._shown))

    def int(self, values: Domain | None = None, *, name: str | None = None) -> IntVar:
        """A variable over a range, or over any integers and ranges. With none it is unbounded."""
        return self._made(self._ints(1, values, "int"), name, is_list=False)[0]

    def ints(
        self, count: SupportsIndex, values: Domain | None = None, *, name: str | None = None
    ) -> list[IntVar]:
        """`count` variables over the same integers. A name gives `name[0]`, `name[1]` and so on."""
        return self._made(self._ints(count, values, "ints"), name)

    def bool(self, *, name: str | None = None) -> BoolVar:
        """A Boolean variable."""
        return self._made([BoolVar(self._model.bools(1)[0])], name, is_list=False)[0]

    def bools(self, count: SupportsIndex, *, name: str | None = None) -> list[BoolVar]:
        """`count` Boolean variables."""
        terms = self._model.bools(natural(count, "bools", 0, _MOST_AT_ONCE))
        return self._made([BoolVar(term) for term in terms], name)

    @overload
    def var(  # type: ignore[overload-overlap]
        self, values: Iterable[builtins.int], *, name: str | None = None
    ) -> IntVar: ...
    @overload
    def var(self, values: Iterable[T], *, name: str | None = None) -> Var[T]: ...
    def var(self, values: Iterable[Any], *, name: str | None = None) -> Variable:
        """A variable over any hashable values. If all are plain integers, it is an `IntVar`."""
        return self._made(self._vars(1, values, "var"), name, is_list=False)[0]

    @overload
    def vars(  # type: ignore[overload-overlap]
        self, count: SupportsIndex, values: Iterable[builtins.int], *, name: str | None = None
    ) -> list[IntVar]: ...
    @overload
    def vars(
        self, count: SupportsIndex, values: Iterable[T], *, name: str | None = None
    ) -> list[Var[T]]: ...
    def vars(
        self, count: SupportsIndex, values: Iterable[Any], *, name: str | None = None
    ) -> Sequence[Variable]:
        """`count` variables over the same values."""
        return self._made(self._vars(count, values, "vars"), name)

    def define(self, expression: Number, *, name: str | None = None) -> IntVar:
        """A variable that equals an expression. Values for which it is undefined are ruled out."""
        defined = IntVar(self._model.define(number(expression, "define")))
        return self._made([defined], name, is_list=False)[0]

    def reify(self, rule: Truth, *, name: str | None = None) -> BoolVar:
        """A Boolean that is true exactly where the rule is."""
        truth = BoolVar(self._model.reify(condition(rule, "reify")))
        return self._made([truth], name, is_list=False)[0]

    def name(self, name: str, var: Variable) -> None:
        """Names a variable for explanations, printing and FlatZinc."""
        self._name([name], [variable(var, "name")])

    def bounds(self, var: IntVar | BoolVar) -> tuple[builtins.int, builtins.int]:
        """The least and the greatest value that a variable was declared with."""
        return self._model.bounds(variable(number(var, "bounds"), "bounds"))

    def require(self, rule: Truth | Iterable[Truth], name: str | None = None) -> None:
        """Adds a rule, or several. `Solver.explain` takes those with one name as one."""
        if isinstance(rule, Condition):
            self._model.require(rule, name)
        else:
            for part in rules(rule, name):
                self._model.require(part, name)

    def require_named(self, name: str, rule: Truth | Iterable[Truth]) -> None:
        """Adds a rule that `Solver.explain` may name."""
        self.require(rule, name)

    @contextlib.contextmanager
    def name_rules(self, name: str) -> Iterator[None]:
        """Gives a name to the unnamed rules of a `with` block, those of intervals included."""
        outer, self._model.rule_name = self._model.rule_name, name
        try:
            yield
        finally:
            self._model.rule_name = outer

    def prefer(self, name: str, weight: SupportsIndex, rule: Truth) -> None:
        """Adds a soft rule, which a solution may break at the cost of its weight."""
        where = f"prefer {name!r}"
        self._model.prefer(name, natural(weight, where, 0, 2**32 - 1), condition(rule, where))

    def broken(self, solution: Solution) -> list[tuple[str, builtins.int]]:
        """The names and weights of the soft rules that a solution breaks."""
        return self._model.broken(solution._solution)

    def minimize(self, objective: Number) -> None:
        """Sets what `Solver.optimize` makes as small as it can be, in place of any earlier one."""
        self._model.objective("minimize", number(objective, "minimize"))

    def maximize(self, objective: Number) -> None:
        """As `minimize`, but to be made as large as it can be."""
        self._model.objective("maximize", number(objective, "maximize"))

    def then_minimize(self, objective: Number) -> None:
        """Adds an objective that decides between solutions which are equal by the earlier ones."""
        self._model.objective("then_minimize", number(objective, "then_minimize"))

    def then_maximize(self, objective: Number) -> None:
        """As `then_minimize`, but to be made as large as it can be."""
        self._model.objective("then_maximize", number(objective, "then_maximize"))

    def branch(
        self, vars: Iterable[Variable], variable: VariableOrder = "input", value: ValueOrder = "min"
    ) -> None:
        """States the order of the search, for when the earlier orders have nothing left."""
        self._model.branch(variables(vars, "branch"), variable, value)

    def hint(self, values: Mapping[Any, Hashable] | Iterable[tuple[Variable, Hashable]]) -> None:
        """Suggests values to try first, in place of any earlier hint. It changes no answer."""
        self._model.hint(*_assignment(values, "hint"))

    def stay_close_to(
        self, values: Mapping[Any, Hashable] | Iterable[tuple[Variable, Hashable]]
    ) -> IntVar:
        """Adds the objective of keeping these values, and hints them. Returns how many change.

        It ranks after the objectives that are already stated, and before later ones.
        """
        return IntVar(self._model.stay_close_to(*_assignment(values, "stay_close_to")))

    def relax_and_reconstruct(self, vars: Iterable[Variable], percent_kept: SupportsIndex) -> None:
        """Adds a neighbourhood: each variable keeps its best value with this chance."""
        where = "relax_and_reconstruct"
        kept = natural(percent_kept, where, 0, 100)
        self._model.relax_and_reconstruct(variables(vars, where), kept)

    def symmetry(
        self,
        vars: Iterable[Variable],
        image: Callable[[builtins.int, Any], tuple[SupportsIndex, Hashable]],
    ) -> None:
        """Declares a symmetry, which speeds counts up and makes the classes of `up_to_symmetry`.

        Wherever a solution has `vars[index] == value`, another has the `(index, value)` that
        `image(index, value)` returns. It is used only once it is proved.
        """
        given = variables(vars, "symmetry")

        def on_codes(index: builtins.int, code: builtins.int) -> tuple[builtins.int, builtins.int]:
            mapped = image(index, decode(given[index], code))
            place, value = fields(mapped, "symmetry", "(index, value)", 2)
            if not 0 <= (at := integer(place, "symmetry")) < len(given):
                raise InvalidSymmetry(f"symmetry: there is no variable at index {at}")
            return at, encode(given[at], value, "symmetry")

        self._model.symmetry(given, on_codes)

    def interval(
        self, opens: SupportsIndex, closes: SupportsIndex, length: SupportsIndex | range
    ) -> Interval:
        """A task that starts no earlier than `opens` and ends no later than `closes`."""
        return self._interval(opens, closes, length, False)

    def optional_interval(
        self, opens: SupportsIndex, closes: SupportsIndex, length: SupportsIndex | range
    ) -> Interval:
        """As `interval`, but it may be absent. It then stands at `opens` with its least length."""
        return self._interval(opens, closes, length, True)

    def alternatives(self, task: Interval, lengths: Iterable[SupportsIndex]) -> list[Interval]:
        """The ways to do a task: an optional interval for each length, of which one is present."""
        where = "alternatives"
        options = self._model.alternatives(made_by_a_model(task, where), integers(lengths, where))
        return [Interval._of(option) for option in options]

    def routes(self, places: SupportsIndex, vehicles: SupportsIndex | range) -> Routes:
        """Routes through so many places, counting the depot, with a number of vehicles in use."""
        size = natural(places, "routes", 1, _MOST_PLACES)
        return Routes(self._model.routes(size, ends(vehicles, "routes"), False), size)

    def optional_routes(self, places: SupportsIndex, vehicles: SupportsIndex | range) -> Routes:
        """As `routes`, but any stop may be left out."""
        size = natural(places, "optional_routes", 1, _MOST_PLACES)
        return Routes(self._model.routes(size, ends(vehicles, "optional_routes"), True), size)

    def assign_vehicles(self, routes: Routes, fleet: SupportsIndex) -> list[IntVar]:
        """Gives each route its own vehicle of a fleet. Returns the one at each place, or -1."""
        size = natural(fleet, "assign_vehicles", 0, _MOST_AT_ONCE)
        return [IntVar(term) for term in self._model.assign_vehicles(routes._routes, size)]

    def accumulate(
        self, routes: Routes, limits: range | Iterable[range], step: Arcs
    ) -> list[IntVar]:
        """A load or a time that builds up along each route. Returns its level at each place.

        `limits` is one range, or one for each place. A vehicle leaves the depot at the start of its
        limits, and each arc adds its step. A level below a place's limits rises to them.
        """
        where = "accumulate"
        each = [limits] * routes._places if isinstance(limits, range) else listed(limits, where)
        if len(each) != routes._places:
            raise InvalidRule(f"{where}: there are {len(each)} limits for {routes._places} places")
        pairs, steps = [ends(limit, where) for limit in each], routes._matrix(step, where)
        return [IntVar(level) for level in self._model.accumulate(routes._routes, pairs, steps)]

    def travel(self, routes: Routes, cost: Arcs) -> IntVar:
        """The total cost of the arcs of all the routes."""
        return IntVar(self._model.travel(routes._routes, routes._matrix(cost, "travel")))

    def _interval(
        self, opens: object, closes: object, length: object, is_optional: builtins.bool
    ) -> Interval:
        window = (integer(opens, "interval"), integer(closes, "interval"))
        return Interval._of(self._model.interval(window, ends(length, "interval"), is_optional))

    def _ints(self, count: object, values: Domain | None, where: str) -> list[IntVar]:
        domain = [(-LARGEST, LARGEST)] if values is None else ranges(values, where)
        terms = self._model.ints(natural(count, where, 0, _MOST_AT_ONCE), domain)
        return [IntVar(term) for term in terms]

    def _vars(self, count: object, values: Iterable[Any], where: str) -> list[Variable]:
        if isinstance(values, range):
            return [*self._ints(count, values, where)]
        given = listed(values, where)
        if given and all(map(_is_plain_integer, given)):
            return [*self._ints(count, given, where)]
        codes, own = self._codes, dict[builtins.int, Any]()
        for value in given:
            own.setdefault(codes.setdefault(value, len(codes)), value)
        terms = self._model.ints(natural(count, where, 0, _MOST_AT_ONCE), ranges(own, where))
        return [Var(term, codes, own) for term in terms]

    def _made(self, made: list[V], name: str | None, is_list: builtins.bool = True) -> list[V]:
        if name is not None:
            self._name([f"{name}[{at}]" for at in range(len(made))] if is_list else [name], made)
        elif made and isinstance(made[0], Var):
            # The library spells the values only of a variable that has a name.
            self._name([repr(var) for var in made], made)
        self._shown += made[: _SHOWN - len(self._shown)]
        return made

    def _name(self, names: list[str], alike: Sequence[Variable]) -> None:
        spellings = {}
        if alike and isinstance(alike[0], Var):
            spellings = {code: repr(value) for code, value in alike[0]._values.items()}
        elif alike and isinstance(alike[0], BoolVar):
            spellings = {0: "False", 1: "True"}
        self._model.name(names, alike, spellings)
        for name, var in zip(names, alike, strict=True):
            var._source = (NAMED, (name,))


def _is_plain_integer(value: object) -> bool:
    """A `bool` or a member of an `IntEnum` is not, since it has to come back as itself."""
    return type(value) is int or (not isinstance(value, int) and hasattr(value, "__index__"))


def _assignment(
    values: Mapping[Any, Hashable] | Iterable[tuple[Variable, Hashable]], where: str
) -> tuple[list[Variable], list[int]]:
    items = values.items() if isinstance(values, Mapping) else listed(values, where)
    pairs = [fields(item, where, "(variable, value)", 2) for item in items]
    given = variables((pair[0] for pair in pairs), where)
    return given, [encode(var, value, where) for var, value in pairs]
