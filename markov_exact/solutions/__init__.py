"""Worked solutions: from a record to typed steps, and from steps to each format."""

from markov_exact.solutions.document import Document
from markov_exact.solutions.explaining import Solution, asked, explain, present

__all__ = ["Document", "Solution", "asked", "explain", "present"]
