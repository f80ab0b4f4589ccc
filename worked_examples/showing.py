"""What lets an example run both as a script and as a notebook."""

import builtins
import io
import sys
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

MODELS = Path(__file__).parent / "models"
_numbers = count(1)
if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would have no π
    sys.stdout.reconfigure(encoding="utf-8")


def show(caption, result):
    """Typeset a result in a notebook, or print it. A script saves a picture, and says where."""
    print(caption if caption.endswith("?") else f"{caption}:")
    if hasattr(builtins, "display") and not isinstance(result, str):  # Jupyter puts it there
        builtins.display(result)
    elif hasattr(result, "savefig") or hasattr(result, "svg"):
        result.save(path := _folder() / f"{next(_numbers)}.png")
        print(f"see {path}\n")
    else:
        print(f"{result}\n")


@cache
def _folder():
    return Path(tempfile.mkdtemp(prefix="markov-exact-pictures-"))
