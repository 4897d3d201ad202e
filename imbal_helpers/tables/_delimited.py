"""Let Arrow split text into cells, and convert the plain columns as it goes."""

import csv
import re
from contextlib import suppress
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from . import _numbers as numbers
from ._layout import Sheet, check_size
from ._spelling import Wanted
from ._text import TextFile

_TEXT = pa.large_string()
_GAPS = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N", "?", ".", "-"]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?")


def read_delimited(file: Any, wanted: Wanted) -> Sheet:
    text = TextFile(file, wanted)
    implied = {"."} if text.separator == "," else set()
    sheet = Sheet(text.origin, None, text.separator, implied, text.notes)
    header = sheet.find_header(text.rows(), wanted.column)
    check_size(text.n_lines, len(sheet.names))
    rows, widths = _split(text, header, *_plain_types(sheet, wanted))
    heights = np.ones_like(widths)
    if header + len(rows) < text.n_lines:
        for _, cells in rows.select_dtypes("str").items():
            heights += cells.fillna("").str.count("\n").to_numpy()
    rows.index = pd.Index(header + 1 + heights.cumsum() - heights, name="line")
    if heights.max(initial=1) > 1:
        row = f"takes {heights.max():,} lines, from line {rows.index[heights.argmax()]}"
        sheet.notes.append(f"Quoted cells hold line breaks. The longest row {row}.")
    return sheet.keep_table(rows, widths)


def _plain_types(sheet: Sheet, wanted: Wanted) -> tuple[list[pa.DataType], str]:
    """Return a type for each column, and the decimal mark if all signs agree on it."""
    types, figures = [_TEXT] * len(sheet.names), {}
    marks, expected = {*sheet.conventions}, {wanted.decimal}
    samples = zip_longest(*sheet.sample[:30], fillvalue="")
    for j, (name, sample) in enumerate(zip(sheet.names, samples, strict=False)):
        known, cells = wanted.spelling(name), [c for c in sample if c not in _GAPS]
        if not cells or known and known.kind not in ("number", "date"):
            continue
        if all(map(_ISO_DATE.fullmatch, cells)):
            types[j] = pa.timestamp("us")
        elif not (wanted.is_time(name) or known and known.kind == "date"):
            readings, shown = numbers.read(cells, numbers.usual_unit(cells))
            if np.isfinite(readings).any(axis=1).mean() > 0.9:
                figures[j], marks = cells, marks | shown
            expected.add(known.convention if known else None)
    mark = "\x1f"  # no number holds this, so only whole numbers are plain
    if len(marks) == 1 and expected <= {None, *marks}:
        (mark,) = sheet.conventions = marks
    is_bare = re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d\d?)?").fullmatch
    for j, cells in figures.items():
        if all(map(is_bare, cells)) and not numbers.may_be_keys(cells):
            types[j] = pa.float64()
    if types.count(_TEXT) < 2:  # only text tells a row of gaps from an empty one
        types[-1] = _TEXT
    return types, mark


def _split(text: TextFile, header: int, types: list, mark: str) -> tuple[Any, Any]:
    """Return the rows below the `header` line, and each one's number of cells."""
    names, uneven = [str(j) for j in range(max(text.width, len(types)))], []
    texts = dict.fromkeys(names, _TEXT)
    typed = ConvertOptions(null_values=_GAPS, decimal_point=mark)
    typed.column_types = texts | dict(zip(names, types, strict=False))
    untyped = ConvertOptions(column_types=texts, null_values=[""])
    untyped.strings_can_be_null = True
    read = ReadOptions(skip_rows=header, column_names=names, block_size=2**22)
    parse = ParseOptions(delimiter=text.separator, ignore_empty_lines=False)
    parse.newlines_in_values = text.is_copy and text.has_quotes
    for convert in typed, untyped:  # one odd cell is enough for the first to fail
        with suppress(pa.ArrowInvalid):
            rows = _to_frame(read_csv(text.open(), read, parse, convert))
            return rows, np.full(len(rows), len(names), np.int32)

    # Some rows have another width, and only a single thread can number them.
    read.use_threads, read.block_size = False, 2**24
    parse.invalid_row_handler = lambda row: uneven.append(row) or "skip"  # type: ignore
    table = read_csv(text.open(), read, parse, untyped)
    widths = np.full(len(table) + len(uneven), len(names), np.int32)
    places = np.array([row.number - header - 1 for row in uneven], int)
    widths[places] = [row.actual_columns for row in uneven]
    split = csv.reader((row.text for row in uneven), delimiter=text.separator)
    others = pa.table({str(j): cells for j, cells in enumerate(zip_longest(*split))})
    table = pa.concat_tables([table, others], promote_options="permissive")
    order = np.append(np.flatnonzero(widths == len(names)), places).argsort()
    is_sorted = (np.diff(order) > 0).all()  # as with footnotes; this saves a copy
    return _to_frame(table if is_sorted else table.take(order)), widths


def _to_frame(table: pa.Table) -> pd.DataFrame:
    pa.default_memory_pool().release_unused()
    return table.to_pandas().rename(columns=int)
