"""The format of a file to write, by the end of its name."""

from __future__ import annotations

from collections.abc import Mapping

from markov_exact.errors import FileError
from markov_exact.formats.files import FileName, ending_of

FORMATS = {".txt": "text", ".tex": "latex", ".md": "markdown", ".html": "html", ".pdf": "pdf"}
TABLE_FORMATS = {".csv": "csv", ".xlsx": "xlsx"}
IMAGE_FORMATS = {".png": "png", ".svg": "svg", ".pdf": "pdf"}


def format_of(path: FileName, formats: Mapping[str, str] = FORMATS) -> str:
    """The format that a file's extension names."""
    if (ending := ending_of(path)) not in formats:
        raise FileError(
            f"Cannot tell the format of '{path}'; end its name in one of {', '.join(formats)}.",
            found=ending,
        )
    return formats[ending]
