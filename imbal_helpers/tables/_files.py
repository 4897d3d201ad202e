"""Tell what a source is from its content, and take out its rows."""

import gzip
import re
import zipfile
import zlib
from collections import Counter
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import ArrowInvalid, parquet
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .._messages import InputError, name_key, quote, setting
from ._delimited import read_delimited
from ._layout import SEARCHED, Sheet, check_size, holds_name
from ._spelling import Wanted

_NO_TABLE = re.compile(r"(?i)/$|(^|/)(\.|__MACOSX|readme|licen[cs]e)|\.(pdf|names)$")
_DAMAGE = CalamineError, zipfile.BadZipFile, zlib.error, ArrowInvalid
_FAULTS = *_DAMAGE, OSError, EOFError, RuntimeError, UnicodeError, LookupError


def read_sheet(source: Any, wanted: Wanted) -> Sheet:
    if not isinstance(source, str | PathLike):
        found = _read_frame(source, "a DataFrame")
    elif not (path := Path(source).expanduser()).is_file():
        raise InputError(f"There is no file at {path.absolute()}. Check the path.")
    else:
        try:
            with path.open("rb") as packed, _unpack(packed) as file:
                found = _read_file(file, wanted)
        except _FAULTS as error:
            raise InputError(
                f"{path.name} could not be opened ({error}). Save it as xlsx or CSV "
                f"UTF-8, with no password. For other text, set {setting('encoding')}."
            ) from None
    check_size(*found.cells.shape)
    if twice := [n for n, k in Counter(map(name_key, found.cells)).items() if k > 1]:
        raise InputError(f"The header names {quote(twice)} more than once. Rename one.")
    return found


def _read_frame(source: Any, origin: str) -> Sheet:
    frame = source.to_pandas() if hasattr(source, "to_pandas") else source
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Give a path or a DataFrame, not a {type(source).__name__}.")
    if frame.empty:
        raise InputError("The table is empty: it needs a row and a column.")
    positions = pd.RangeIndex(len(frame), name="row")
    return Sheet(origin, frame.set_axis(positions).infer_objects(), None, {"."})


def _unpack(file: Any) -> Any:
    if file.peek().startswith(b"\x1f\x8b"):
        return gzip.open(file)
    if file.peek().startswith(b"PK\3\4"):
        names = (archive := zipfile.ZipFile(file)).namelist()
        if not {"[Content_Types].xml", "mimetype"} & {*names}:  # xlsx and ods
            if len(tables := [n for n in names if not _NO_TABLE.search(n)]) != 1:
                raise InputError(f"The zip holds {quote(names)}. Unpack the table.")
            return archive.open(tables[0])
        file.seek(0)
    return file


def _read_file(file: Any, wanted: Wanted) -> Sheet:
    signature = file.peek(4)[:4]
    if signature == b"PAR1":
        stored = parquet.ParquetFile(file)
        check_size(stored.metadata.num_rows, stored.metadata.num_columns)
        return _read_frame(stored.read(), "a Parquet file")
    if signature == b"PK\3\4":
        unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        check_size(0, 0, **{"MB of xlsx": unpacked / 1e6})
        file.seek(0)
    elif signature != b"\xd0\xcf\x11\xe0":  # an old workbook
        return read_delimited(file, wanted)
    book = CalamineWorkbook.from_filelike(file)
    chosen = _choose_sheet(book, wanted.column, wanted.sheet)
    grid = chosen.to_python(skip_empty_area=False)
    sheet = Sheet(f"sheet '{chosen.name}'")
    sheet.find_header(enumerate(grid, start=1), wanted.column)
    lines = pd.RangeIndex(1, len(grid) + 1, name="line")
    rows = pd.DataFrame(grid, lines, dtype=object).iloc[sheet.header :]
    return sheet.with_table(rows.mask(rows == ""), np.full(len(rows), len(grid[0])))


def _choose_sheet(book: CalamineWorkbook, expected: Any, name: str | None) -> Any:
    if name not in (None, *book.sheet_names):
        raise InputError(f"There is no sheet '{name}', only {quote(book.sheet_names)}.")
    visible = (s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    names = [name] if name else [sheet.name for sheet in visible]
    sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in names]
    tops = [(sheet, chain(*sheet.to_python(nrows=SEARCHED))) for sheet in sheets]
    sheets = [sheet for sheet, top in tops if holds_name(top, expected)] or sheets
    # A sheet of notes may name the column too, but it is far smaller.
    largest = max((sheet.height * sheet.width for sheet in sheets), default=0)
    tables = [sheet for sheet in sheets if sheet.height * sheet.width > largest / 10]
    if len(tables) > 1:
        listed = quote(sheet.name for sheet in tables)
        raise InputError(f"{listed} could each be the table. Set {setting('sheet')}.")
    if not tables:
        raise InputError("The workbook is empty. Export the table again.")
    return tables[0]
