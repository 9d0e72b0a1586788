"""Waits for the thread on which the library works.

The wait is in short spells without the GIL. Between them Python handles signals, so Ctrl-C raises
here as it would anywhere, and the work is then cancelled.
"""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable, Generator
from typing import Any

from . import _native
from ._answers import Progress

_SPELL_MILLISECONDS = 10
#: How long cancelled work has for ending. After that it is left to end by itself.
_GRACE_SECONDS = 0.03
#: A listing looks ahead by as many solutions as it has given, up to this, to spare waits.
_MOST_AHEAD = 1024

Answer = dict[str, Any]


class CancelToken:
    """Stops, from any thread, the questions that have it as their `cancel_token`."""

    def __init__(self) -> None:
        self._event = threading.Event()

    def __repr__(self) -> str:
        return f"<CancelToken, {'' if self.is_cancelled else 'not '}cancelled>"

    def cancel(self) -> None:
        """Stops those questions, and any that are asked with it later."""
        self._event.set()

    @property
    def is_cancelled(self) -> bool:
        """Whether `cancel` has been called."""
        return self._event.is_set()


def follow(
    job: _native.Job,
    token: CancelToken | None = None,
    report: Callable[[Progress], None] = lambda progress: None,
    step_aside: Callable[[], None] = lambda: None,
) -> Generator[_native.Solution, None, Answer]:
    """Yields the solutions that a job hands over, and returns its answer.

    `step_aside` is called whenever the caller's own code is about to run.
    """
    given = ordered = 0
    try:
        while True:
            if given == ordered:
                more = min(max(given, 1), _MOST_AHEAD)
                job.order(more)
                ordered += more
            if token is not None and token.is_cancelled:
                job.cancel()
            event = job.wait(_SPELL_MILLISECONDS)
            if isinstance(event, _native.Solution):
                given += 1
                step_aside()
                yield event
            elif isinstance(event, dict):
                return event
            elif event is not None:
                report(Progress(*event))
    finally:
        step_aside()
        job.cancel()
        deadline = time.monotonic() + _GRACE_SECONDS
        # Whatever it raises now would hide why it was cancelled.
        with contextlib.suppress(Exception):
            while job.is_running() and time.monotonic() < deadline:
                job.wait(1)


def finish(
    events: Generator[_native.Solution, None, Answer],
    on_solution: Callable[[_native.Solution], object] | None = None,
) -> Answer:
    """Follows a job to its end."""
    with contextlib.closing(events):
        while True:
            try:
                solution = next(events)
            except StopIteration as end:
                answer: Answer = end.value
                return answer
            if on_solution is not None:
                on_solution(solution)
