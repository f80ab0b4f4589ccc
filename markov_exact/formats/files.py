"""Reading and writing files, by their extension."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

from markov_exact.errors import FileError, LimitError, MarkovError, listed, located
from markov_exact.formats.documents import json_text, parse_json, parse_yaml, yaml_text
from markov_exact.formats.matrix_tables import model_in_table
from markov_exact.formats.shorthands import expand
from markov_exact.formats.tables import Table, as_typed, table_in_text, tables_in_workbook
from markov_exact.models.base import Model
from markov_exact.models.from_data import model_fields, model_from_data
from markov_exact.models.to_data import model_to_data

FileName: TypeAlias = str | os.PathLike[str]
_PARSERS = {".yaml": parse_yaml, ".yml": parse_yaml, ".json": parse_json}
_WRITERS = {".yaml": yaml_text, ".yml": yaml_text, ".json": json_text}
_WORKBOOKS = (".xlsx", ".xlsm")
_TEXT_TABLES = (".csv", ".tsv", ".txt", ".dat", ".tex")
_MATRIX_NOTATION = re.compile(r"\\begin\{|\A\s*(?:\w+\s*=\s*)?(?:[\w.]+\()?\[(?!,)")
_ARRAY_CALL = re.compile(r"(?:\w+\.)?(?:array|Matrix)\((\[.*\])\)\Z", re.DOTALL)
_ENCODINGS = ["utf-8", "cp1252"]
MOST_BYTES = 20 * 2**20


def _existing(path: FileName) -> Path:
    try:
        size = Path(path).stat().st_size
    except OSError as error:
        raise _unreadable(error) from None
    if size > MOST_BYTES:
        raise LimitError(
            f"A file may hold {MOST_BYTES // 2**20} MB; leave zeros out, or use Python."
        )
    return Path(path)


def _unreadable(error: OSError) -> FileError:
    return FileError(f"The file cannot be read ({error.strerror}); check its name and folder.")


def read_text(path: FileName) -> str:
    from bs4.dammit import UnicodeDammit

    try:
        content = _existing(path).read_bytes()
    except OSError as error:
        raise _unreadable(error) from None
    if not content:
        raise FileError("The file is empty; save it again.")
    decoded = UnicodeDammit(content, user_encodings=_ENCODINGS)
    known = decoded.original_encoding in [*_ENCODINGS, "utf-16le", "utf-16be"]
    if decoded.contains_replacement_characters or not known:
        raise FileError("The file is not text in a known encoding; save it again as UTF-8.")
    return as_typed(decoded.unicode_markup or "")


def read_document(path: FileName) -> Any:
    """The data of a YAML or JSON file."""
    if (parse := _PARSERS.get(Path(path).suffix.lower())) is None:
        raise FileError("The name must end in .yaml or .json, to say how the file is written.")
    return parse(read_text(path))


def read_tables(path: FileName) -> dict[str, Table]:
    """The sheets of a workbook by name, or the one table of a text file under the name ""."""
    if Path(path).suffix.lower() in _WORKBOOKS:
        return tables_in_workbook(_existing(path))
    return {"": table_in_text(read_text(path))}


def load_model(path: FileName, settings: Mapping[str, object] | None = None) -> Model:
    """The model in a file. `settings` add to its keys, or replace them."""
    ending = Path(path).suffix.lower()
    with located(str(path)):
        if ending in _PARSERS:
            return model_from_data(expand(read_document(path), settings))
        added = model_fields(settings or {})
        if ending not in _WORKBOOKS + _TEXT_TABLES:
            endings = ", ".join([*_PARSERS, *_TEXT_TABLES, *_WORKBOOKS])
            raise FileError(
                f"The name must end in one of {endings}; save the file as one of those."
            )
        if ending in _WORKBOOKS:
            return _model_in_tables(read_tables(path), added)
        if _MATRIX_NOTATION.search(text := read_text(path)):
            matrix = _ARRAY_CALL.sub(r"\1", text.strip().removesuffix(";"))
            return model_from_data({"transitions": matrix} | added)
        return model_in_table(table_in_text(text), added)


def _model_in_tables(tables: Mapping[str, Table], added: Mapping[str, object]) -> Model:
    models, errors = {}, []
    for sheet, table in tables.items():
        try:
            with located(f"sheet '{sheet}'") if len(tables) > 1 else nullcontext():
                models[sheet] = model_in_table(table, added)
        except MarkovError as error:
            errors.append(error)
    if len(models) > 1:
        raise FileError(f"The sheets {listed(models)} each hold a model; keep one to a file.")
    if not models:
        raise errors[0] if errors else FileError("The workbook is empty.")
    return next(iter(models.values()))


def save_model(model: Model, path: FileName) -> None:
    if (write := _WRITERS.get(Path(path).suffix.lower())) is None:
        raise FileError(f"{path}: A model is saved as .yaml or .json; use one of those endings.")
    write_file(path, write(model_to_data(model)))


def require_no_input(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    existing = [path for path in inputs if path.exists()]
    for path in outputs:
        if path.exists() and any(path.samefile(own) for own in existing):
            raise FileError(f"{path} is one of the files being read; choose another name.")


def write_file(path: FileName, content: str | bytes) -> None:
    """Write the whole file, or leave what was there untouched."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise FileError(
            f"{path}: The file cannot be written ({error.strerror}); check its folder, "
            "and that no other program has it open."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
