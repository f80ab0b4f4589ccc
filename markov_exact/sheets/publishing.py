"""Many documents at once: a file for each, and one that holds them all."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from markov_exact.progress import tracked
from markov_exact.solutions.blocks import Block, PageBreak
from markov_exact.solutions.document import Document
from markov_exact.solutions.render.pdf import bound, typeset_each

BATCH = 15  # documents to a run of TeX


def rendered(documents: Sequence[Callable[[], Document]], format: str, what: str) -> list[bytes]:
    """The contents of a file for each. TeX sets one batch while the next is being written."""
    written = (documents[i]() for i in tracked(len(documents), f"Writing {what}"))
    if format != "pdf":
        return [document.contents(format) for document in written]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as workers:
        runs, batch = [], []
        for done, document in enumerate(written, 1):
            batch.append(document.latex())
            if len(batch) == BATCH or done == len(documents):
                runs.append(workers.submit(typeset_each, batch))
                batch = []
        return [pdf for i in tracked(len(runs), f"Typesetting {what}") for pdf in runs[i].result()]


def gathered(documents: Iterable[Document]) -> Document:
    """One document in which each starts a page."""
    blocks: list[Block] = [block for document in documents for block in (PageBreak(), document)]
    return Document("", tuple(blocks[1:]))


def to_print(documents: Sequence[Callable[[], Document]], files: list[bytes], format: str) -> bytes:
    """All in one file, given the file of each."""
    if format == "pdf":
        return bound(files)
    return gathered(document() for document in documents).contents(format)
