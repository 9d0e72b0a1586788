"""The questions that can be put to a model."""

from __future__ import annotations

import contextlib
import copy
import datetime
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _native
from ._answers import (
    Estimate,
    Explanation,
    Guess,
    Outcome,
    Possibilities,
    Progress,
    Solution,
    Status,
    Uniqueness,
    Work,
    outcome_of,
)
from ._arguments import natural
from ._errors import Stopped
from ._expressions import Condition, Truth, rules
from ._options import Options, changed, real
from ._progress import Bar
from ._values import Variable, decode, variables
from ._waiting import Answer, finish, follow

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

_MOST_DRAWS = 10**8


class Solver:
    """Answers any number of questions about a model as it stood when `Model.solver` was called.

    Every question takes `Options` as keywords, which hold for that question alone. A search
    releases the GIL, and Ctrl-C stops it. A question that a time limit or a cancel leaves without
    its answer raises `Stopped`, unless its result says how far it got.
    """

    def __init__(
        self, native: _native.Solver, options: Mapping[str, Any], shown: Sequence[Variable]
    ) -> None:
        native.check(options)
        self._solver = native
        self._options = options
        self._shown = shown
        #: What the last count, listing, search for one solution or optimisation found and proved.
        self.outcome: Outcome | None = None

    def __repr__(self) -> str:
        return "<Solver>" if self.outcome is None else f"<Solver, last {self.outcome.status!r}>"

    def copy(self) -> Self:
        """A solver that shares the work of building, and is changed apart from this one."""
        return copy.copy(self)

    def set(self, **options: Unpack[Options]) -> Self:
        """Changes options for the questions that follow."""
        settings = changed(self._options, options)
        self._solver.check(settings)
        self._options = settings
        return self

    def assume(self, givens: Condition | Iterable[Condition]) -> Self:
        """Sets the givens for the questions that follow, in place of the earlier ones.

        Each is a Boolean, or a variable that is compared with a constant.
        """
        return self.set(assume=givens)

    def project(self, vars: Iterable[Variable] | None) -> Self:
        """Takes solutions as the same unless they differ on these variables. None takes it back."""
        return self.set(project=vars)

    def name_code(self, name: str) -> Self:
        """Names the version of the model's functions, for `split` where they are too large to try."""
        self._options = {**self._options, "code_name": name}
        return self

    def require(self, rule: Truth | Iterable[Truth], name: str | None = None) -> Self:
        """Adds a rule for the questions that follow. To take it back, keep a `copy` from before.

        Each call copies the model, so give many rules together. After an error none is added.
        """
        self._solver = self._solver.with_rules(rules(rule, name), name)
        return self

    def require_named(self, name: str, rule: Truth | Iterable[Truth]) -> Self:
        """As `require`, for a rule that `explain` may name."""
        return self.require(rule, name)

    def first(self, **options: Unpack[Options]) -> Solution | None:
        """One solution, or None if there is none."""
        return self._outcome(self._answered("first", None, options)).solution

    def random(self, **options: Unpack[Options]) -> Solution | None:
        """A solution from random choices by the option `seed`. For equal chances, see `sample`."""
        seed = changed(self._options, options)["seed"]
        return self._outcome(self._answered("random", seed, options)).solution

    def count(self, **options: Unpack[Options]) -> int:
        """The number of solutions, up to the option `limit`. They are not built."""
        return self._outcome(self._answered("count", None, options)).count

    def solutions(self, **options: Unpack[Options]) -> Generator[Solution, None, None]:
        """Yields each solution once, as it is found. A time limit includes the loop's own time."""
        return self._listing("solutions", changed(self._options, options))

    def unique(self, **options: Unpack[Options]) -> Uniqueness:
        """Whether there is exactly one solution; and that one, or two of several."""
        return Uniqueness(tuple(self._solutions(self._answered("unique", None, options))))

    def sample(self, draws: SupportsIndex, **options: Unpack[Options]) -> list[Solution]:
        """Draws solutions independently, each as likely as any other. It counts them first."""
        wanted = natural(draws, "sample", 0, _MOST_DRAWS)
        return self._solutions(self._answered("sample", wanted, options))

    def optimize(
        self, on_better: Callable[[Solution], object] | None = None, **options: Unpack[Options]
    ) -> Outcome:
        """Seeks the best solution by the objectives and soft rules.

        After a time limit the outcome has the best so far, and a bound. `on_better` is given each
        better solution, on this thread.
        """

        def hand_over(better: _native.Solution) -> None:
            if on_better is not None:
                on_better(Solution(better, self._shown))

        events = self._events("optimize", None, changed(self._options, options))
        return self._outcome(finish(events, hand_over))

    def optimal_solutions(self, **options: Unpack[Options]) -> Generator[Solution, None, None]:
        """Yields every solution that is as good as the best."""
        return self._listing("optimal_solutions", changed(self._options, options))

    def possible(self, vars: Iterable[Variable], **options: Unpack[Options]) -> Possibilities:
        """Exactly those values of the variables that are part of some solution."""
        asked = variables(vars, "possible")
        answer = finish(self._events("possible", asked, changed(self._options, options)))
        pairs = zip(asked, answer["values"], strict=True)
        values = {var: [decode(var, code) for code in codes] for var, codes in pairs}
        return Possibilities(values, not answer["is_stopped"])

    def values_left(
        self, vars: Iterable[Variable], *, lookahead: bool = False, **options: Unpack[Options]
    ) -> list[int]:
        """How many values each variable has left after propagation, without any search.

        With `lookahead` each value is also supposed in turn, and goes if propagation then fails.
        """
        asked = (variables(vars, "values_left"), bool(lookahead))
        return list(self._answered("values_left", asked, options)["sizes"])

    def explain(self, **options: Unpack[Options]) -> Explanation | None:
        """Why there is no solution: a minimal set of named rules and givens. None if there is one."""
        settings = changed(self._options, options)
        answer = _whole(finish(self._events("explain", None, settings)), "explain")
        if answer["explanation"] is None:
            return None
        rules, positions, is_minimal, text = answer["explanation"]
        return Explanation(rules, [settings["assume"][at] for at in positions], is_minimal, text)

    def estimate(
        self, effort: float | datetime.timedelta = 1.0, **options: Unpack[Options]
    ) -> Estimate:
        """Predicts what `count` or `optimize` would take, by sampling for `effort` seconds."""
        answer = self._answered("estimate", real(effort, "effort"), options)
        nodes, seconds, threads, samples = answer["estimate"]
        return Estimate(Guess(*nodes), Guess(*seconds), threads, samples)

    def split(
        self, goal: Literal["count", "optimize"], parts: SupportsIndex, **options: Unpack[Options]
    ) -> list[Work]:
        """Cuts a question into parts, each of which can be stored, resumed elsewhere and merged."""
        if goal not in ("count", "optimize"):
            raise ValueError(f"split: expected 'count' or 'optimize', found {goal!r}")
        answer = self._answered("split", (goal == "optimize", natural(parts, "split")), options)
        return [Work(work.text()) for work in answer["works"]]

    def resume(self, work: Work, **options: Unpack[Options]) -> Outcome:
        """Goes on with some work until it is finished or stopped, and notes in it what is left."""
        answer = finish(self._events("resume", work._work, changed(self._options, options)))
        [work._work] = answer["works"]
        return self._outcome(answer)

    def _outcome(self, answer: Answer) -> Outcome:
        return outcome_of(answer, self._shown)

    def _solutions(self, answer: Answer) -> list[Solution]:
        return [Solution(solution, self._shown) for solution in answer["solutions"]]

    def _answered(self, question: str, argument: object, options: Options) -> Answer:
        events = self._events(question, argument, changed(self._options, options))
        return _whole(finish(events), question)

    def _listing(
        self, question: str, settings: Mapping[str, Any]
    ) -> Generator[Solution, None, None]:
        # The question is about the solver as it is now, however late the generator is started.
        asked = self.copy()

        def solutions() -> Generator[Solution, None, None]:
            with contextlib.closing(asked._events(question, None, settings)) as events:
                for solution in events:
                    yield Solution(solution, self._shown)
            self.outcome = asked.outcome
            if asked.outcome is not None and asked.outcome.status is Status.STOPPED:
                raise _stopped(question)

        return solutions()

    def _events(
        self, question: str, argument: object, settings: Mapping[str, Any]
    ) -> Generator[_native.Solution, None, Answer]:
        bar, asked, self.outcome = Bar(settings["progress"]), self._solver, None

        def report(progress: Progress) -> None:
            if settings["on_progress"] is not None:
                bar.clear()
                settings["on_progress"](progress)
            bar.show(progress)

        token = settings["cancel_token"]
        if token is not None and token.is_cancelled:
            settings = {**settings, "time_limit": 0.0}
        job = asked.ask(question, argument, settings)
        answer = yield from follow(job, token, report, bar.clear)
        if self._solver is asked:
            self._solver = answer["solver"]
        if answer["outcome"] is not None:
            self.outcome = self._outcome(answer)
        return answer


def _stopped(question: str) -> Stopped:
    return Stopped(f"`{question}` was stopped before it had the whole answer")


def _whole(answer: Answer, question: str) -> Answer:
    if answer["is_stopped"]:
        raise _stopped(question)
    return answer
