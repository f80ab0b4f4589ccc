"""The format of a file to write, by the end of its name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from markov_exact.errors import FileError
from markov_exact.formats.files import FileName

FORMATS = {".txt": "text", ".tex": "latex", ".md": "markdown", ".html": "html", ".pdf": "pdf"}
IMAGE_FORMATS = {".png": "png", ".svg": "svg", ".pdf": "pdf"}


def format_of(path: FileName, formats: Mapping[str, str] = FORMATS) -> str:
    """The format that a file's extension names."""
    if (ending := Path(path).suffix).lower() not in formats:
        raise FileError(
            f"Cannot tell the format of '{path}'; end its name in one of {', '.join(formats)}.",
            found=ending,
        )
    return formats[ending.lower()]
