"""The line that shows a long question's progress on standard error."""

from __future__ import annotations

import shutil
import sys

from ._answers import Progress

#: A question that ends sooner shows nothing.
_QUIET_SECONDS = 1.0
_WIDTH = 20


class Bar:
    """Draws if it is asked to or, with `None`, if standard error is a terminal."""

    def __init__(self, is_wanted: bool | None) -> None:
        self._is_wanted = is_wanted
        self._drawn = 0

    def show(self, progress: Progress) -> None:
        if progress.elapsed < _QUIET_SECONDS or sys.stderr is None:
            return
        if self._is_wanted is None:
            self._is_wanted = sys.stderr.isatty()
        if self._is_wanted:
            line = _line(progress)[: shutil.get_terminal_size().columns - 1]
            self._write(line.ljust(self._drawn))
            self._drawn = len(line)

    def clear(self) -> None:
        if self._drawn:
            self._write(" " * self._drawn)
            self._drawn = 0

    def _write(self, line: str) -> None:
        print(f"\r{line}", end="\r", file=sys.stderr, flush=True)


def _line(progress: Progress) -> str:
    parts = [_clock(progress.elapsed)]
    if progress.fraction:
        bar = "#" * int(progress.fraction * _WIDTH)
        parts.insert(0, f"[{bar:-<{_WIDTH}}] {int(progress.fraction * 100):2}%")
        parts.append(f"about {_clock(progress.elapsed * (1 / progress.fraction - 1))} left")
    if progress.objective is not None:
        parts.append(f"best {progress.objective}")
    if progress.bound is not None:
        parts.append(f"bound {progress.bound}")
    return "  ".join([*parts, f"{progress.nodes:,} nodes"])


def _clock(seconds: float) -> str:
    if seconds >= 48 * 3600:
        return f"{seconds / (24 * 3600):.3g} days"
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
