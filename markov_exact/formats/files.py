"""Reading and writing files, by their extension."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

from markov_exact.errors import FileError, located
from markov_exact.formats.documents import json_text, parse_json, parse_yaml, yaml_text
from markov_exact.models.base import Model
from markov_exact.models.from_data import model_fields, model_from_data
from markov_exact.models.to_data import model_to_data

FileName: TypeAlias = str | os.PathLike[str]
_PARSERS = {".yaml": parse_yaml, ".yml": parse_yaml, ".json": parse_json}
_WRITERS = {".yaml": yaml_text, ".yml": yaml_text, ".json": json_text}


def read_text(path: FileName) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"The file cannot be read ({error.strerror}); check its name.") from None
    except UnicodeDecodeError:
        raise FileError("The file is not UTF-8 text; save it again as UTF-8.") from None


def read_document(path: FileName) -> Any:
    """The data of a YAML or JSON file."""
    if (parse := _PARSERS.get(Path(path).suffix.lower())) is None:
        raise FileError("The name must end in .yaml or .json, to say how the file is written.")
    return parse(read_text(path))


def load_model(path: FileName, settings: Mapping[str, object] | None = None) -> Model:
    """The model in a file. `settings` add to its keys, or replace them."""
    with located(str(path)):
        return model_from_data(model_fields(read_document(path)) | model_fields(settings or {}))


def save_model(model: Model, path: FileName) -> None:
    if (write := _WRITERS.get(Path(path).suffix.lower())) is None:
        raise FileError(f"{path}: A model is saved as .yaml or .json; use one of those endings.")
    write_file(path, write(model_to_data(model)))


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
