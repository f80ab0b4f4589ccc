"""A matrix in R's own code, as it is typed or as `dput` writes it."""

from __future__ import annotations

import re
from math import isqrt

from markov_exact.errors import FileError
from markov_exact.formats.tables import Table, table_of

_R_CODE = re.compile(r"\s*(?:[\w.]+ *(?:<-|=) *)?(?:structure|matrix)\((?:data *= *)?(c|list)\(")
_R_ARGUMENT = re.compile(
    r",(?:\.?dim=c\((\d+)L?,(\d+)L?\)|(?:nrow=|ncol=)?(\d+)|byrow=(T|F)(?:RUE|ALSE)?)",
    re.IGNORECASE,
)
_R_NAMES = r'(?:\w+ *=\s*)?(?:NULL|c\(((?:\s*"[^"]*",?)+)\s*\))'
_R_DIMNAMES = re.compile(rf",\s*\.?[dD]imnames *=\s*list\(\s*{_R_NAMES},\s*{_R_NAMES}\s*\)")


def require_no_r_frame(text: str) -> None:
    if (code := _R_CODE.match(text)) and code[1] == "list":
        raise FileError("This is R code; save the table with write.csv.")


def matrix_in_r_code(text: str) -> Table | None:
    """The square matrix in `matrix(c(...), ...)`, or in what `dput` writes. Nothing is run."""
    if not (code := _R_CODE.match(text)) or code[1] != "c":
        return None
    listed, _, rest = text[code.end() :].partition(")")
    entries = [re.sub(r"(?<=\d)L$", "", x.strip()) for x in listed.split(",")]
    n, names = isqrt(len(entries)), _R_DIMNAMES.search(rest)
    rest = "".join(_R_DIMNAMES.sub("", rest).split())
    arguments = _R_ARGUMENT.findall(rest)
    sizes = {size for *own, _ in arguments for size in own if size}
    if n * n != len(entries) or sizes != {str(n)} or _R_ARGUMENT.sub("", rest) != ")":
        raise FileError(
            "This R code is not a plain square matrix of numbers; save the matrix with write.csv."
        )
    by_row = any(flag == "T" for *_, flag in arguments)
    rows = [entries[i * n : (i + 1) * n] if by_row else entries[i::n] for i in range(n)]
    side, top = (re.findall('"([^"]*)"', own) for own in (names.groups("") if names else ("", "")))
    rows = [side[i : i + 1] + row for i, row in enumerate(rows)]
    return table_of([[""] * bool(side) + top, *rows])
