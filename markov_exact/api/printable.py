"""Results that are not an `Answer`, but print and save as one's solution does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from markov_exact.formats.files import FileName

if TYPE_CHECKING:
    from markov_exact.solutions.document import Document


class Printable(ABC):
    @abstractmethod
    def document(self) -> Document:
        """The result as text, LaTeX, Markdown, HTML or PDF."""

    def latex(self) -> str:
        return self.document().latex()

    def save(self, path: FileName) -> None:
        """Write the format that the extension names: .txt, .tex, .md, .html or .pdf."""
        self.document().save(path)

    def __repr__(self) -> str:
        return str(self.document())

    def _repr_html_(self) -> str:
        return self.document().html(standalone=False)
