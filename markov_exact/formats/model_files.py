"""Loading a model from any kind of file, and saving it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext

from markov_exact.errors import FileError, MarkovError, located
from markov_exact.formats.files import (
    DOCUMENTS,
    WORKBOOKS,
    FileName,
    document_contents,
    ending_of,
    read_document,
    read_tables,
    read_text,
    write_file,
)
from markov_exact.formats.shorthands import read_model, saved_data
from markov_exact.models.base import Model
from markov_exact.models.from_data import model_fields, model_from_data

_TEXTS = (".csv", ".tsv", ".txt", ".dat", ".tex")


def load_model(path: FileName, settings: Mapping[str, object]) -> Model:
    """The model in a file. `settings` add to its keys, or replace them."""
    with located(str(path)):
        if ending_of(path) in DOCUMENTS:
            return read_model(read_document(path), settings)
        added = model_fields(settings)
        if ending_of(path) in WORKBOOKS:
            return _model_in_workbook(path, added)
        if ending_of(path) in _TEXTS:
            return model_in_text(read_text(path), added)
        endings = ", ".join([*DOCUMENTS, *_TEXTS, *WORKBOOKS])
        raise FileError(f"The name must end in one of {endings}; save the file as one of those.")


def model_in_text(text: str, added: Mapping[str, object]) -> Model:
    """The model of a table or a pasted matrix. `added` are further keys of a model file."""
    from markov_exact.formats.pastes import key_of_formula, matrix_in_text
    from markov_exact.formats.table_models import model_in_table

    if isinstance(matrix := matrix_in_text(text), str):
        key = "transitions" if "rates" in added else key_of_formula(matrix)
        return model_from_data({key: matrix, **added})
    return model_in_table(matrix, added)


def _model_in_workbook(path: FileName, added: Mapping[str, object]) -> Model:
    from markov_exact.formats.table_models import model_in_table
    from markov_exact.formats.tables import only_sheet

    tables = read_tables(path)
    models, errors = {}, []
    for sheet, table in tables.items():
        try:
            with located(f"sheet '{sheet}'") if len(tables) > 1 else nullcontext():
                models[sheet] = model_in_table(table, added)
        except MarkovError as error:
            errors.append((len(table), error))
    if not tables:
        raise FileError("The workbook is empty.")
    if (model := only_sheet(models, "a model")) is None:
        raise max(errors, key=lambda failure: failure[0])[1]  # not that of a cover sheet
    return model


def save_model(model: Model, path: FileName) -> None:
    if ending_of(path) not in DOCUMENTS:
        raise FileError(f"{path}: A model is saved as .yaml or .json; use one of those endings.")
    write_file(path, document_contents(saved_data(model), path))
