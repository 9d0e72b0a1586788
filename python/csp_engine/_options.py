"""The keyword options of solvers and questions."""

from __future__ import annotations

import datetime
import difflib
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypedDict

from ._answers import Progress
from ._arguments import found, is_truth, natural
from ._expressions import Condition, condition, conditions
from ._values import Variable, variables
from ._waiting import CancelToken


class Restarts(NamedTuple):
    """When a search starts again: after `scale` failures, times a term of the sequence `kind`."""

    kind: Literal["never", "constant", "linear", "geometric", "luby"]
    scale: int = 100
    #: The ratio of a geometric sequence.
    base: float = 1.5


class Options(TypedDict, total=False):
    """The options that `Model.solver` takes for all its questions, and each question for itself."""

    #: How many threads count, list and optimise. The default is 1.
    threads: int
    #: How long each question may take, in seconds.
    time_limit: float | datetime.timedelta | None
    #: Ends a count, a listing or an optimisation at this many solutions.
    limit: int | None
    #: Ends an optimisation that is proved to be this close: 0.01 is 1%.
    gap: float
    #: The seed of random choices and of samples. The default is 0.
    seed: int
    #: Booleans, and comparisons of a variable with a constant, that are taken to hold.
    assume: Condition | Iterable[Condition]
    #: The variables that tell solutions apart, if not all do.
    project: Iterable[Variable] | None
    #: Whether to count and list one solution of each class of symmetric ones.
    up_to_symmetry: bool
    #: Stops a question from another thread.
    cancel_token: CancelToken | None
    #: Is called about ten times a second, on the thread that asked.
    on_progress: Callable[[Progress], object] | None
    #: Whether a long question draws a bar on standard error. By default it does in a terminal.
    progress: bool | None
    #: Whether the model's `branch` orders are only hints.
    free_search: bool
    #: The most bytes in which a count remembers what it has counted. The default is 1 GiB.
    cache_size: int
    #: These change the time that a question takes, and not what is true.
    restarts: Restarts | None
    engine: Literal["auto", "general"]
    learning: bool
    symmetry: bool
    simd: bool


def real(value: Any, name: str) -> float:
    """A number that is not negative. A `timedelta` gives its seconds."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name}: expected a number, {found(value)}")
    if not float(value) >= 0:
        raise ValueError(f"{name}: expected a number that is at least 0, found {value}")
    return float(value)


def _switch(value: object, name: str) -> bool:
    if not is_truth(value):
        raise TypeError(f"{name}: expected True or False, {found(value)}")
    return bool(value)


def _givens(value: Any, name: str) -> object:
    return conditions(value, name) if isinstance(value, Iterable) else [condition(value, name)]


_Reader = Callable[[Any, str], object]


def _instance(kind: Any) -> _Reader:
    def read(value: object, name: str) -> object:
        if not isinstance(value, kind):
            raise TypeError(f"{name}: expected a {kind.__name__}, {found(value)}")
        return value

    return read


#: Each option's default, and what checks a value. Where the default is None, that is allowed too.
_OPTIONS: dict[str, tuple[object, _Reader]] = {
    "threads": (1, lambda value, name: natural(value, name, 1, 1024)),
    "time_limit": (None, real),
    "limit": (None, lambda value, name: natural(value, name, 1)),
    "gap": (0.0, real),
    "seed": (0, natural),
    "assume": ((), _givens),
    "project": (None, variables),
    "up_to_symmetry": (False, _switch),
    "cancel_token": (None, _instance(CancelToken)),
    "on_progress": (None, _instance(Callable)),
    "progress": (None, _switch),
    "free_search": (False, _switch),
    "cache_size": (1 << 30, natural),
    "restarts": (None, _instance(Restarts)),
    "engine": ("auto", _instance(str)),
    "learning": (True, _switch),
    "symmetry": (True, _switch),
    "simd": (True, _switch),
}

DEFAULTS: Mapping[str, Any] = {name: option[0] for name, option in _OPTIONS.items()} | {
    "code_name": None
}


def changed(options: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    result = dict(options)
    for name, value in changes.items():
        if name not in _OPTIONS:
            choices = difflib.get_close_matches(name, _OPTIONS) or _OPTIONS
            raise TypeError(f"no option is called {name!r}; try {', '.join(choices)}")
        default, read = _OPTIONS[name]
        result[name] = None if value is None and default is None else read(value, name)
    return result
