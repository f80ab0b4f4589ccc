"""YAML and JSON text to plain data in which every scalar is the text that was typed."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from markov_exact.errors import FileError, LimitError
from markov_exact.formats.cells import float_or_text

MOST_ITEMS = 5_000_000
DEEPEST = 20
_DECIMAL_POINT = "write 0.5 for 0,5, which YAML splits at the comma"


def parse_yaml(text: str) -> Any:
    """The base loader keeps `no`, `1:2` and `0.10` as typed, and rejects a repeated key.

    >>> parse_yaml("a: [no, 0.10]")
    {'a': ['no', '0.10']}
    """
    from ruamel.yaml import YAML
    from ruamel.yaml.constructor import DuplicateKeyError
    from ruamel.yaml.error import YAMLError

    try:
        return _checked(YAML(typ="base", pure=True).load(text))
    except RecursionError:
        raise _too_deep() from None
    except DuplicateKeyError as error:
        key = str(error.problem).split('"')[1]
        hint = f", or {_DECIMAL_POINT}" if key.isdigit() else ""
        raise FileError(
            f"{_line(error)}The key '{key}' is given twice; keep one{hint}.", found=key
        ) from None
    except (YAMLError, OverflowError, ValueError) as error:
        raise FileError(
            f"{_line(error)}This is not valid YAML ({getattr(error, 'problem', error)}). Check the "
            "indentation and brackets, and put quotes round names that hold , : # [ or {."
        ) from None


def _checked(data: Any) -> Any:
    """The data, if it is of a sane size. Aliases share their parts, so a short file can be huge."""
    sizes: dict[int, int] = {}

    def size(part: Any, depth: int) -> int:
        if not isinstance(part, dict | list):
            return 1
        if depth > DEEPEST:
            raise _too_deep()
        if id(part) not in sizes:
            _require_unbroken(part)
            if isinstance(part, dict):
                _require_no_decimal_comma(part)
            items = part.values() if isinstance(part, dict) else part
            sizes[id(part)] = 1 + sum(size(item, depth + 1) for item in items)
        return sizes[id(part)]

    if size(data, 0) > MOST_ITEMS:
        raise LimitError(f"The file stands for more than {MOST_ITEMS:,} items; check its aliases.")
    return data


def _require_unbroken(items: Iterable[Any]) -> None:
    """Inside [...] and {...}, YAML splits (1, 2) at its comma."""
    for first, second in pairwise(items):
        if (
            isinstance(first, str)
            and isinstance(second, str)
            and _opened(first) > 0 > _opened(second)
        ):
            raise FileError(
                f"YAML splits {first}, {second} at the comma; put quotes round it.", found=first
            )


def _require_no_decimal_comma(mapping: dict[Any, Any]) -> None:
    for (_, whole), (key, value) in pairwise(mapping.items()):
        if value == "" and isinstance(whole, str) and re.fullmatch(r"-?\d+,\d+", f"{whole},{key}"):
            raise FileError(f"Found {whole},{key}; {_DECIMAL_POINT}.", found=key)


def _opened(text: str) -> int:
    return text.count("(") - text.count(")")


def _too_deep() -> LimitError:
    return LimitError(f"The file is nested more than {DEEPEST} levels deep; check its brackets.")


def _line(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    return f"line {mark.line + 1}: " if mark else ""


def parse_json(text: str) -> Any:
    try:
        return json.loads(
            text, parse_float=float_or_text, parse_int=str, object_pairs_hook=_without_repeats
        )
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError as error:
        raise FileError(
            f"line {error.lineno}: This is not valid JSON ({error.msg}, in column {error.colno}). "
            'JSON has no comments or trailing commas, and a fraction goes in quotes: "1/3".'
        ) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise FileError(f"The key '{key}' is given twice; keep one.", found=key)
        found[key] = value
    return found


def yaml_text(data: Any) -> str:
    from ruamel.yaml import YAML

    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = None
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 100
    yaml.dump(data, stream)
    return stream.getvalue()


def json_text(data: Any) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
