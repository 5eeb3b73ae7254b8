"""Errors, warnings, and helpers that format their messages."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# The packages whose stack frames a warning skips to reach the user's code.
LIBRARY_PACKAGES = {"dslr", "functools", "contextlib", "sklearn", "joblib"}


class DslrError(ValueError):
    """Invalid input. The message gives its location and the remedy."""


class UsageError(DslrError):
    """An option with an invalid value."""


class DslrWarning(UserWarning):
    """An automatic decision that the user may want to check."""


def emit_warning(message: str) -> None:
    """Issue a DslrWarning, attributed to the nearest stack frame in the user's code."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in LIBRARY_PACKAGES:
        frame = frame.f_back
        level += 1
    warnings.warn(message, DslrWarning, stacklevel=level)


def format_count(count: int, noun: str) -> str:
    """`count` with `noun` in the singular or plural, for messages.

    >>> format_count(1, "row"), format_count(1600, "row")
    ('1 row', '1,600 rows')
    """
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def quote_text(text: str) -> str:
    """`text` in quotes, truncated to 60 characters."""
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def format_names(names: Iterable[str], limit: int = 20) -> str:
    """The first `limit` of `names`, quoted, and a count of the rest.

    >>> format_names("abcd", limit=2)
    "'a', 'b' and 2 more"
    """
    names = list(names)
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quote_text, names[:limit])) + rest


@contextmanager
def record_warnings() -> Iterator[list[str]]:
    """Collect the distinct warnings of a `with` block, and issue them again at its end."""
    messages: list[str] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DslrWarning)
            yield messages
    finally:
        messages += dict.fromkeys(str(warning.message) for warning in caught)
        for message in messages:
            emit_warning(message)
