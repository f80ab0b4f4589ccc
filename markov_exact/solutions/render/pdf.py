"""From a LaTeX document to PDF, through the user's own TeX."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from markov_exact.errors import FileError

ENGINES = ("pdflatex", "lualatex", "xelatex")
MOST_SECONDS = 120


class Typeset(NamedTuple):
    pdf: bytes
    log: str


def tex_engine() -> str | None:
    """The path of the first TeX engine that is installed."""
    return next(filter(None, map(shutil.which, ENGINES)), None)


def typeset(latex: str) -> Typeset:
    """Compile a whole document in a folder of its own, with shell escape off."""
    engine = tex_engine()
    if engine is None:
        raise FileError(
            f"A PDF needs TeX, and none of {', '.join(ENGINES)} is installed. "
            "Save as .html and print that from a browser, or save as .tex."
        )
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    with TemporaryDirectory() as folder:
        source = Path(folder, "document.tex")
        source.write_text(latex, encoding="utf-8")
        for _ in range(1 + (r"\begin{longtable}" in latex)):  # which learns its widths in one run
            try:
                run = subprocess.run(
                    [engine, *options, source.name],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=MOST_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise _failure(f"it ran for over {MOST_SECONDS} seconds") from None
            log = run.stdout.decode(errors="replace")
            if run.returncode:
                errors = (line[2:] for line in log.splitlines() if line.startswith("! "))
                raise _failure(next(errors, "it gave no reason").rstrip("."), log)
        return Typeset(source.with_suffix(".pdf").read_bytes(), log)


def _failure(reason: str, log: str = "") -> FileError:
    return FileError(
        f"TeX could not make the PDF: {reason}. Save as .tex to see why, or as .html.", log=log
    )
