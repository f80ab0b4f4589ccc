"""The errors that reading raises, each with the text at fault cut to a readable length."""

from __future__ import annotations

from markov_exact.errors import AmbiguousError, NotationError
from markov_exact.notation.tokens import retyped


def quoted(text: str) -> str:
    line = " ".join(retyped(text).split())
    return f"'{line}'" if len(line) <= 60 else f"'{line[:40]} ... {line[-15:]}'"


def unreadable(text: str, reason: str) -> NotationError:
    return NotationError(f"Cannot read {quoted(text)}: {reason}.", found=text)


def ambiguous(text: str, *readings: str) -> AmbiguousError:
    return AmbiguousError(
        f"{quoted(text)} could mean {' or '.join(map(quoted, readings))}; write the one you mean.",
        found=retyped(text),
        readings=tuple(map(retyped, readings)),
    )
