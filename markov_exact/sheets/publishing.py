"""Many documents at once, a file for each."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from markov_exact.progress import tracked
from markov_exact.solutions.document import Document
from markov_exact.solutions.render.pdf import typeset_each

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
