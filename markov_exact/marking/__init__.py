"""Attempts against records: right or wrong, where, and which mistake gives them."""

from markov_exact.marking.marker import Marker
from markov_exact.marking.verdict import Verdict

__all__ = ["Marker", "Verdict"]
