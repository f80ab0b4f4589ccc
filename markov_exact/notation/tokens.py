"""The characters that only normalized text holds, and the way back to what a person types."""

from __future__ import annotations

import re

TIMES = "\u2062"  # Unicode's invisible times, which marks the start of each word
FRACTION, ROOT, EULER = "⨍", "⎷", "⧲"  # tokens for \frac{a}{b}, \sqrt[k]{x} and an upright e


def retyped(text: str) -> str:
    """Normalized text as it could be typed again: each token written out, and words kept apart."""
    text = re.sub(rf"({TIMES}\w+)(?={TIMES})", r"\1 ", text).replace(TIMES, "")
    text = re.sub(rf"{ROOT}\{{([0-9]+)\}}", r"\\sqrt[\1]", text)
    return text.replace(FRACTION, r"\frac").replace(EULER, "e")
