"""Let Arrow split text into cells, and convert the plain columns as it goes."""

import csv
import re
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from . import _numbers as numbers
from ._cells import BLANKS
from ._layout import Sheet, check_size
from ._spelling import Wanted
from ._text import TextFile

_TEXT = pa.large_string()
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?")


def read_delimited(file: Any, wanted: Wanted) -> Sheet:
    text = TextFile(file, wanted)
    implied = {"."} if text.separator == "," else set()
    sheet = Sheet(text.origin, None, text.separator, implied, text.notes)
    header = sheet.find_header(text.rows(), wanted.column)
    check_size(text.n_lines, len(sheet.names))
    rows, widths = _split(text, header, _plain_columns(sheet, wanted))
    heights = np.ones_like(widths)
    if header + len(rows) < text.n_lines:
        for _, cells in rows.select_dtypes("str").items():
            heights += cells.fillna("").str.count("\n").to_numpy()
    rows.index = pd.Index(header + 1 + heights.cumsum() - heights, name="line")
    if heights.max(initial=1) > 1:
        row = f"takes {heights.max():,} lines, from line {rows.index[heights.argmax()]}"
        sheet.notes.append(f"Quoted cells hold line breaks. The longest row {row}.")
    return sheet.keep_table(rows, widths)


def _plain_columns(sheet: Sheet, wanted: Wanted) -> ConvertOptions:
    """Judge by the first rows which columns Arrow can convert, and with which mark."""
    types, figures = [_TEXT] * len(sheet.names), {}
    gaps = {cell for cell in {"", *chain(*sheet.sample)} if cell.casefold() in BLANKS}
    marks, expected = {*sheet.conventions}, {wanted.decimal}
    samples = zip_longest(*sheet.sample[:30], fillvalue="")
    for j, (name, sample) in enumerate(zip(sheet.names, samples, strict=False)):
        known, cells = wanted.spelling(name), [c for c in sample if c not in gaps]
        if not cells or known and known.kind not in ("number", "date"):
            continue
        if all(map(_ISO_DATE.fullmatch, cells)):
            types[j] = pa.timestamp("us")
        elif not (wanted.is_time(name) or known and known.kind == "date"):
            readings, shown = numbers.read(cells, numbers.usual_unit(cells))
            if np.isfinite(readings).any(axis=1).mean() > 0.9:
                figures[j], marks = cells, marks | shown
            expected.add(known.convention if known else None)
    mark = "\x1f"  # unless all signs agree on a mark, only whole numbers are plain
    if len(marks) == 1 and expected <= {None, *marks}:
        (mark,) = sheet.conventions = marks
    is_bare = re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d\d?)?").fullmatch
    for j, cells in figures.items():
        if all(map(is_bare, cells)) and not numbers.key_length(cells):
            types[j] = pa.float64()
    named = {str(j): each for j, each in enumerate(types)}
    return ConvertOptions(column_types=named, null_values=[*gaps], decimal_point=mark)


def _split(text: TextFile, header: int, typed: ConvertOptions) -> tuple[Any, Any]:
    """Return the rows below the `header` line, and each one's number of cells."""
    names = [str(j) for j in range(max(text.width, len(typed.column_types)))]
    texts, uneven = dict.fromkeys(names, _TEXT), []
    typed.column_types = texts | typed.column_types
    untyped = ConvertOptions(column_types=texts, null_values=[""])
    untyped.strings_can_be_null = True
    read = ReadOptions(skip_rows=header, column_names=names, block_size=2**22)
    parse = ParseOptions(delimiter=text.separator, ignore_empty_lines=False)
    parse.newlines_in_values = text.is_copy and text.has_quotes
    for convert in typed, untyped:  # one odd cell is enough for the first to fail
        with suppress(pa.ArrowInvalid):
            rows = _to_frame(read_csv(text.open(), read, parse, convert))
            # Once converted, a row of gaps such as NA would pass for an empty one.
            if convert.null_values == [""] or not _has_row_of_gaps(rows):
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


def _has_row_of_gaps(rows: pd.DataFrame) -> bool:
    converted = rows.select_dtypes(exclude="str")
    return not converted.empty and converted.isna().all(axis="columns").any()


def _to_frame(table: pa.Table) -> pd.DataFrame:
    pa.default_memory_pool().release_unused()
    return table.to_pandas().rename(columns=int)
