"""Problem sheets, their variants, and the marking of a class."""

from __future__ import annotations

from typing import TYPE_CHECKING

from markov_exact.formats.files import FileName

if TYPE_CHECKING:
    from markov_exact.sheets.handouts import Sheet


def load_sheet(path: FileName) -> Sheet:
    """The problem sheet in a YAML or JSON file, to `.hand_out()` and to `.grade()`."""
    from markov_exact.sheets.handouts import Sheet

    return Sheet(path)
