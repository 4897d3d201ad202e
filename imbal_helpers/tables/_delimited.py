"""Let Arrow split text into cells, and convert the plain columns as it goes."""

import re
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from . import _dates as dates
from . import _numbers as numbers
from ._cells import BLANKS
from ._layout import Sheet, check_size
from ._rows import mend, split
from ._spelling import CONVENTIONS, Wanted
from ._text import BLOCK, TextFile

_TEXT = pa.large_string()


def read_delimited(file: Any, wanted: Wanted) -> Sheet:
    text = TextFile(file, wanted)
    implied = {"."} if text.separator == "," else set()
    sheet = Sheet(text.origin, None, text.separator, implied, text.notes)
    top, _ = mend(text.top, text.separator, text.width)
    sheet.find_header(split(top, text.separator), wanted.column)
    check_size(text.n_lines, len(sheet.names))
    _cut_off_foot(text, sheet)
    table = None if text.has_inner_quotes() else _read_even(text, sheet, wanted)
    if not table and text.has_quotes:
        text.mend()
        _cut_off_foot(text, sheet)
        table = _read_even(text, sheet, wanted)
    return table or _read_uneven(text, sheet)


def _cut_off_foot(text: TextFile, sheet: Sheet) -> None:
    """Leave out totals and footnotes in advance, so that they spoil no plain column."""
    text.file.seek(max(text.size - BLOCK // 4, 0))
    _, *lines = text.file.readlines()  # the first may not be whole
    first = text.n_lines - len(lines)
    rows = {first + k: row for k, row in split(b"".join(lines), text.separator)}
    if len(rows) == len(lines) and not any(line.count(b'"') % 2 for line in lines):
        filled = {k: row for k, row in rows.items() if k > sheet.header and any(row)}
        sheet.foot = sheet.find_foot(filled)
        text.n_lines = max(filled.keys() - sheet.foot, default=text.n_lines)
        text.size -= sum(map(len, lines[text.n_lines - first :]))


def _read_even(text: TextFile, sheet: Sheet, wanted: Wanted) -> Any:
    """Return the table, or None if rows differ in width or may have been swallowed."""
    types = {str(j): _TEXT for j in range(max(text.width, len(sheet.names)))}
    read = ReadOptions(skip_rows=sheet.header, column_names=[*types], block_size=2**22)
    parse = ParseOptions(delimiter=text.separator, ignore_empty_lines=False)
    parse.newlines_in_values = text.is_mended
    untyped = ConvertOptions(column_types=types, null_values=[""])
    for convert in _plain_columns(sheet, wanted, types), untyped:
        with suppress(pa.ArrowInvalid):  # one odd cell is enough for the first to fail
            rows = _to_frame(_exact(read_csv(text.open(), read, parse, convert)))
            if sheet.header + len(rows) != text.n_lines and not text.is_mended:
                return None
            widths = np.full(len(rows), len(types), np.int32)
            table = _with_lines(rows, widths, text, sheet)
            # Once converted, a row of NA passes for an empty one.
            if convert.null_values == [""] or len(table.cells) == len(rows):
                return table
    return None


def _exact(table: pa.Table) -> pa.Table:
    figures = (column for column in table.columns if column.type == pa.float64())
    if not all(pc.all(pc.less(x, 1e15), min_count=0).as_py() for x in figures):
        raise pa.ArrowInvalid("a long key would blur, or a nan pass for an empty cell")
    return table


def _plain_columns(sheet: Sheet, wanted: Wanted, types: dict) -> ConvertOptions:
    """Judge by the first rows which columns Arrow can convert, and with which mark."""
    gaps = {cell for cell in {"", *chain(*sheet.sample)} if cell.casefold() in BLANKS}
    figures, marks, expected = {}, {*sheet.conventions}, {wanted.decimal}
    samples = zip_longest(*sheet.sample[:30], fillvalue="")
    for j, name, sample in zip(types, sheet.names, samples, strict=False):
        known, cells = wanted.spelling(name), [c for c in sample if c not in gaps]
        if not cells or known and (known.unit or known.kind not in CONVENTIONS):
            continue
        if all(re.fullmatch(dates.ISO, cell) for cell in cells):
            has_zone = re.search("[-+Z]", cells[0][10:])
            types[j] = pa.timestamp("us", "UTC" if has_zone else None)
        elif not (wanted.is_time(name) or known and known.kind == "date"):
            readings, shown = numbers.read(cells, numbers.usual_unit(cells))
            if np.isfinite(readings).any(axis=1).mean() > 0.9:
                figures[j], marks = cells, marks | shown
            expected.add(known.convention if known else None)
    mark = "\x1f"  # unless all signs agree on a mark, only whole numbers are plain
    if len(marks) == 1 and expected <= {None, *marks}:
        (mark,) = sheet.conventions = marks
    for j, cells in figures.items():
        if numbers.are_bare(cells, mark) and not numbers.key_length(cells):
            types[j] = pa.float64()
    return ConvertOptions(column_types=types, null_values=[*gaps], decimal_point=mark)


def _read_uneven(text: TextFile, sheet: Sheet) -> Sheet:
    rows = split(text.open().read(text.size), text.separator)
    below = (row for line, row in rows if line > sheet.header)
    parts, widths = [], list[int]()
    while batch := [*islice(below, 100_000 // text.width)]:
        columns = enumerate(zip_longest(*batch))
        parts.append(pa.table({str(j): pa.array(cells, _TEXT) for j, cells in columns}))
        widths += map(len, batch)
    cells = _to_frame(pa.concat_tables(parts, promote_options="default"))
    return _with_lines(cells, np.array(widths), text, sheet)


def _with_lines(rows: Any, widths: np.ndarray, text: TextFile, sheet: Sheet) -> Sheet:
    heights = np.ones_like(widths)
    if sheet.header + len(rows) != text.n_lines:
        for _, cells in rows.select_dtypes("str").items():
            heights += cells.fillna("").str.count("\n").to_numpy()
    rows.index = pd.Index(sheet.header + 1 + heights.cumsum() - heights, name="line")
    table = sheet.with_table(rows, widths)
    if heights.max() > 1:
        row = f"takes {heights.max():,} lines, from line {rows.index[heights.argmax()]}"
        table.notes.append(f"Quoted cells hold line breaks. The longest row {row}.")
    return table


def _to_frame(table: pa.Table) -> pd.DataFrame:
    pa.default_memory_pool().release_unused()
    return table.to_pandas().rename(columns=int)
