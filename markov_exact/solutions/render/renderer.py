"""What every format does with a list of blocks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar

from markov_exact.notation.printing import Printer
from markov_exact.solutions.blocks import (
    Augmented,
    Block,
    Bullets,
    Equations,
    Figure,
    Formula,
    Heading,
    Maths,
    PageBreak,
    Paragraph,
    Section,
    ShownGrid,
    SoftBreak,
    Strong,
    Table,
    Text,
)
from markov_exact.solutions.render.fitting import Fitter, grid_latex
from markov_exact.solutions.render.flowing import SideBySide, flowed
from markov_exact.solutions.render.writers import Writer
from markov_exact.solutions.settings import Notation


class Renderer(ABC):
    writer_class: ClassVar[type[Writer]]
    shrink: ClassVar[float] = 1
    flows: ClassVar[bool] = False  # whether short things stand side by side

    page_break: ClassVar[str] = ""
    soft_break: ClassVar[str] = ""

    def __init__(self, printer: Printer, notation: Notation, level: int = 1) -> None:
        self.writer = self.writer_class(printer, notation)
        self.fitter = Fitter(self.writer, self.shrink)
        self.level, self.in_a_row, self.is_running_text = level, False, False

    @classmethod
    def render(cls, section: Section, level: int = 1) -> str:
        renderer = cls(section.printer, section.notation, level + bool(section.title))
        renderer.is_running_text = section.is_running_text
        title = [renderer.heading(section.title, level)] if section.title else []
        return renderer.joined(filter(None, [*title, *renderer.blocks(section.blocks)]))

    def joined(self, parts: Iterable[str]) -> str:
        return "\n\n".join(parts)

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        fitted: Iterable[Block] = (each for block in blocks for each in self.fitter.fit(block))
        if self.flows:
            fitted = flowed(fitted, self.fitter.share, self.is_running_text)
        return map(self.block, fitted)

    def block(self, block: Block) -> str:
        match block:
            case Section():
                if (key := (type(self), self.level)) not in block.rendered:
                    block.rendered[key] = self.render(block, self.level)
                return block.rendered[key]
            case Heading(words):
                return self.heading(words, self.level)
            case Paragraph():
                return self.paragraph(block)
            case Bullets(items):
                return self.bullets([self.text(item) for item in items])
            case Maths():
                return self.display(self.writer.maths(block))
            case Equations():
                return self.equations(block)
            case Augmented():
                return self.augmented(block)
            case Table():
                return self.table(block)
            case Figure():
                return self.figure(block)
            case ShownGrid():
                return self.grid(block)
            case SideBySide():
                return self.row(block)
            case PageBreak():
                return self.page_break
            case SoftBreak():
                return self.soft_break
        raise TypeError(f"no way to render {block!r}")

    def text(self, text: Text) -> str:
        return "".join([self.words(x) if isinstance(x, str) else self._marked(x) for x in text])

    def _marked(self, part: Strong | Formula) -> str:
        if isinstance(part, Strong):
            return self.strong(self.words(part.words))
        return ", ".join(map(self.formula, self.writer.inline(part)))

    def figure(self, figure: Figure) -> str:
        """Nothing, in a format without pictures."""
        return ""

    def grid(self, grid: ShownGrid) -> str:
        return self.display(grid_latex(grid, self.writer))

    def columns(self, row: SideBySide) -> list[tuple[float, str]]:
        """Each with its share of the page."""
        self.in_a_row = True
        texts = [(share, "\n".join(map(self.block, blocks))) for share, blocks in row.columns]
        self.in_a_row = False
        return texts

    def row(self, row: SideBySide) -> str:
        raise NotImplementedError

    @abstractmethod
    def words(self, words: str) -> str:
        """Arbitrary text, escaped."""

    @abstractmethod
    def strong(self, escaped: str) -> str: ...
    @abstractmethod
    def formula(self, written: str) -> str: ...
    @abstractmethod
    def display(self, written: str) -> str: ...
    @abstractmethod
    def heading(self, words: str, level: int) -> str: ...
    @abstractmethod
    def paragraph(self, paragraph: Paragraph) -> str: ...
    @abstractmethod
    def bullets(self, items: list[str]) -> str: ...
    @abstractmethod
    def equations(self, system: Equations) -> str: ...
    @abstractmethod
    def augmented(self, step: Augmented) -> str: ...
    @abstractmethod
    def table(self, table: Table) -> str: ...
