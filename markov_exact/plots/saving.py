"""Matplotlib figures as files."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from markov_exact.errors import FileError, listed
from markov_exact.formats.files import FileName

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, the same picture is the same file.
_UNDATED: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
IMAGE_ENDINGS = tuple(_UNDATED)


def ending_of(path: FileName, endings: tuple[str, ...]) -> str:
    ending = Path(path).suffix.lower()
    if ending not in endings:
        raise FileError(f"{path}: End the name of this picture with one of {listed(endings)}.")
    return ending


def image_bytes(figure: Figure, ending: str, dpi: int = 200) -> bytes:
    from matplotlib import rc_context

    with BytesIO() as image, rc_context({"svg.hashsalt": "markov-exact"}):
        figure.savefig(image, format=ending[1:], dpi=dpi, metadata=_UNDATED[ending])
        return image.getvalue()
