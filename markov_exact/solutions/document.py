"""A titled list of blocks, in every format."""

from __future__ import annotations

from markov_exact.formats.endings import format_of
from markov_exact.formats.files import FileName, write_file
from markov_exact.solutions.blocks import Section

NOTEBOOK_LEVEL = 3  # of a title, which must not outrank the notebook's own headings


class Document(Section):
    """A solution, a report or a sheet. A document may be a block of another, as a section.

    >>> from markov_exact.solutions.blocks import say
    >>> print(Document("R&D", (say("Here $γ < 1$."),)).latex())
    \\section*{R\\&D}
    <BLANKLINE>
    Here $\\gamma < 1$.
    """

    def __str__(self) -> str:
        from markov_exact.solutions.render.text import TextRenderer

        return TextRenderer.render(self)

    def __repr__(self) -> str:
        return str(self)

    def latex(self, *, standalone: bool = False) -> str:
        """A whole document, or a fragment for amsmath, amssymb, graphicx, longtable and tikz."""
        from markov_exact.solutions.render.latex import LatexRenderer
        from markov_exact.solutions.render.preamble import whole_document

        body = LatexRenderer.render(self)
        return whole_document(body) if standalone else body

    def markdown(self) -> str:
        from markov_exact.solutions.render.markdown import MarkdownRenderer

        return MarkdownRenderer.render(self)

    def html(self, *, standalone: bool = True) -> str:
        """A whole page that needs no network, or a fragment with its own style sheet."""
        from markov_exact.solutions.render.html import HtmlRenderer, styled, whole_page

        body = HtmlRenderer.render(self)
        return whole_page(self.title, body) if standalone else styled(body)

    def pdf(self) -> bytes:
        from markov_exact.solutions.render.pdf import typeset

        return typeset(self.latex(standalone=True)).pdf

    def contents(self, format: str) -> bytes:
        """The bytes of a file in one of the `FORMATS`."""
        if format == "pdf":
            return self.pdf()
        writers = {"text": self.__str__, "markdown": self.markdown, "html": self.html}
        text = self.latex(standalone=True) if format == "latex" else writers[format]()
        return (text.rstrip("\n") + "\n").encode()

    def save(self, path: FileName) -> None:
        """Write the format that the extension names. The file is written whole or not at all."""
        write_file(path, self.contents(format_of(path)))

    def _repr_html_(self) -> str:
        from markov_exact.solutions.render.html import HtmlRenderer, styled

        return styled(HtmlRenderer.render(self, NOTEBOOK_LEVEL))

    def _repr_markdown_(self) -> str:
        from markov_exact.solutions.render.markdown import MarkdownRenderer

        return MarkdownRenderer.render(self, NOTEBOOK_LEVEL)

    def _mime_(self) -> tuple[str, str]:
        """For marimo."""
        return "text/html", self._repr_html_()
