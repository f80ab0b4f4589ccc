"""The errors that reading raises, each with the text at fault cut to a readable length."""

from __future__ import annotations

import re

from markov_exact.errors import AmbiguousError, NotationError

TIMES = "\u2062"  # Unicode's invisible times, which marks the start of each word
FRACTION, ROOT, EULER = "⨍", "⎷", "⧲"  # tokens for \frac{a}{b}, \sqrt[k]{x} and an upright e


def quoted(text: str) -> str:
    line = " ".join(_retyped(text).split())
    return f"'{line}'" if len(line) <= 60 else f"'{line[:40]} ... {line[-15:]}'"


def unreadable(text: str, reason: str) -> NotationError:
    return NotationError(f"Cannot read {quoted(text)}: {reason}.", found=text)


def ambiguous(text: str, *readings: str) -> AmbiguousError:
    return AmbiguousError(
        f"{quoted(text)} could mean {' or '.join(map(quoted, readings))}; write the one you mean.",
        found=_retyped(text),
        readings=tuple(map(_retyped, readings)),
    )


def _retyped(text: str) -> str:
    """Normalized text as it could be typed again: each token written out, and words kept apart."""
    text = re.sub(rf"({TIMES}\w+)(?={TIMES})", r"\1 ", text).replace(TIMES, "")
    text = re.sub(rf"{ROOT}\{{([0-9]+)\}}", r"\\sqrt[\1]", text)
    return text.replace(FRACTION, r"\frac").replace(EULER, "e")
