"""Shows an expression as it could be typed. A long or a deep one is cut short."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from itertools import islice

from ._expressions import Sum, Term

#: The source of a variable that has a name.
NAMED = "name"

_SHORT = reprlib.Repr()
_SHORT.maxother = 60
_MOST_ITEMS = 12
_MOST_DEPTH = 5
_ATOM, _PRODUCT, _SUM, _LOOSE = range(4)
_OPERATORS = dict.fromkeys(("*", "//", "%", "**"), _PRODUCT) | dict.fromkeys(
    ("==", "!=", "<=", ">=", "<", ">", "&", "|", "^"), _LOOSE
)


def text(item: object, depth: int = 0, loosest: int = _LOOSE) -> str:
    """It has parentheses if it binds more loosely than is allowed."""
    words, binding = _shown(item, depth + 1)
    return words if binding <= loosest else f"({words})"


def _shown(item: object, depth: int) -> tuple[str, int]:
    if isinstance(item, list | tuple):
        words = [text(part, depth - 1) for part in item[:_MOST_ITEMS]]
        return f"[{', '.join(words + ['...'] * (len(item) > _MOST_ITEMS))}]", _ATOM
    if not isinstance(item, Term):
        return getattr(item, "__name__", None) or _SHORT.repr(item), _ATOM
    if item._source is None:
        term = item._term
        return _linear(item, depth) if isinstance(term, tuple) else (term.label(), _ATOM)
    name, arguments = item._source
    if name == NAMED:
        return arguments[0], _ATOM
    if depth > _MOST_DEPTH:
        return "...", _ATOM
    if name in _OPERATORS:
        loosest = _SUM if _OPERATORS[name] == _LOOSE and name not in "&|^" else _ATOM
        return f" {name} ".join(text(part, depth, loosest) for part in arguments), _OPERATORS[name]
    if name == "~":
        return "~" + text(arguments[0], depth, _ATOM), _ATOM
    if name.startswith("."):
        name, arguments = text(arguments[0], depth, _ATOM) + name, arguments[1:]
    return f"{name}({', '.join(text(part, depth) for part in arguments)})", _ATOM


def _linear(total: Term, depth: int) -> tuple[str, int]:
    terms, words = list(islice(_terms(total), _MOST_ITEMS + 1)), ""
    for factor, part in terms[:_MOST_ITEMS]:
        words += (" - " if factor < 0 else " + ") if words else "-" * (factor < 0)
        if part is None:
            words += str(abs(factor))
        elif abs(factor) == 1:
            words += text(part, depth, _PRODUCT if factor > 0 else _ATOM)
        else:
            words += f"{abs(factor)} * {text(part, depth, _ATOM)}"
    return words + " + ..." * (len(terms) > _MOST_ITEMS), _SUM


def _terms(total: Term) -> Iterator[tuple[int, Term | None]]:
    """Each term with its coefficient. A constant is the coefficient of nothing."""
    pending: list[tuple[int, Term | int]] = [(1, total)]
    while pending:
        factor, part = pending.pop()
        if isinstance(part, int):
            if part:
                yield factor * part, None
        elif type(part) is Sum and isinstance(part._term, tuple):
            left, weight, right = part._term
            pending += [(factor * weight, right), (factor, left)]
        else:
            yield factor, part
