"""Limits, signals, threads, and exceptions that pass through the solver."""

import os
import pty
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import pytest

import csp_engine as csp


class Mine(Exception):
    pass


def fail(*_: object) -> NoReturn:
    raise Mine


def test_a_stopped_question_does_not_pass_for_an_answer(endless: csp.Model) -> None:
    solver = endless.solver(time_limit=0.05)
    questions: list[Callable[[], object]] = [
        solver.count,
        lambda: list(solver.solutions()),
        lambda: solver.sample(1),
    ]
    for question in questions:
        with pytest.raises(csp.Stopped):
            question()
        assert solver.outcome is not None and solver.outcome.status is csp.Status.STOPPED


def test_other_threads_run_during_a_search_and_can_cancel_it(endless: csp.Model) -> None:
    token = csp.CancelToken()
    solver = endless.solver(cancel_token=token, threads=2)
    threading.Timer(0.1, token.cancel).start()
    with pytest.raises(csp.Stopped):
        solver.count()
    with pytest.raises(csp.Stopped):
        solver.first()
    assert solver.first(cancel_token=None)


def test_ctrl_c_stops_a_search_and_leaves_the_solver_usable(endless: csp.Model) -> None:
    solver = endless.solver()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        solver.count()
    signal.signal(signal.SIGINT, earlier)
    assert solver.first()


@pytest.mark.parametrize("threads", [1, 3])
def test_the_exception_of_a_rule_comes_back_as_itself(model: csp.Model, threads: int) -> None:
    digits, mine = model.ints(6, range(10)), Mine()

    def test(*values: int) -> bool:
        if values[:2] == (0, 7):
            raise mine
        return sum(values) % 7 == 0

    model.require(csp.nary(digits, test))
    solver = model.solver(threads=threads, assume=digits[0] == 0)
    questions: list[Callable[[], object]] = [solver.count, lambda: list(solver.solutions())]
    for question in questions:
        with pytest.raises(Mine) as caught:
            question()
        assert caught.value is mine
    assert solver.first(assume=digits[0] == 1)


def test_so_do_those_of_the_other_callbacks(endless: csp.Model) -> None:
    with pytest.raises(Mine):
        endless.solver().count(on_progress=fail)
    x = endless.int(range(3))
    endless.maximize(x)
    solver = endless.solver()
    with pytest.raises(Mine):
        solver.optimize(fail)
    with pytest.raises(Mine):
        solver.require(csp.unary(x, fail))
    assert solver.first()
    endless.symmetry([x], fail)
    with pytest.raises(Mine):
        endless.solver().count(up_to_symmetry=True)


def test_a_panic_is_an_exception(model: csp.Model) -> None:
    model.prefer("yes", 1, model.bool())
    foreign: Any = csp.Model().solver().first()
    with pytest.raises(csp.InternalError, match="panicked"):
        model.broken(foreign)
    assert model.solver().count() == 2


QUEENS = """
import csp_engine as csp
model = csp.Model()
queens = model.ints(30, range(30))
for slope in (0, 1, -1):
    model.require(csp.all_different(q + slope * row for row, q in enumerate(queens)))
"""


def test_a_long_question_draws_a_bar_in_a_terminal_alone() -> None:
    code = QUEENS + (
        "times = [0]\n"
        "def note(now): exit() if times[-1] > 1 else times.append(now.elapsed)\n"
        "model.solver().count(on_progress=note)\n"
    )
    screen, terminal = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", code], stderr=terminal):
        piped = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    os.write(terminal, b".")
    assert b" nodes" in os.read(screen, 4096) and piped.stderr == b""
    os.close(screen)
    os.close(terminal)


def test_the_interpreter_ends_cleanly_under_a_listing_that_calls_it() -> None:
    code = QUEENS + (
        "model.require(csp.nary(queens[:6], lambda *v: sum(v) % 2))\n"
        "listing = model.solver(threads=2).solutions()\n"
        "for _ in range(9): next(listing)\n"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")
