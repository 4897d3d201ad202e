"""Read a table, and read the next one in the same way."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from .._messages import find_column, quote, tidy
from .._threads import in_threads
from ._columns import Column
from ._files import read_sheet
from ._spelling import Spelling, Wanted

_LABEL = Spelling("label")


@dataclass(frozen=True, repr=False)
class Table:
    """What `read_table` understood.

    Attributes
    ----------
    rows
        The values, indexed by their "line" in the file, or by their position ("row").
    spellings
        How each column was read.
    notes
        A sentence for everything that was skipped or could not be read.
    separator
        What stands between the cells of a text file.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.tables import read_table
    >>> table = read_table(pd.DataFrame({"day": ["31.01.2024"], "sum": ["1.250,50"]}))
    >>> table.summary()["read as"].tolist()
    ['date, day first', 'number, decimal comma']
    """

    rows: pd.DataFrame
    spellings: dict[str, Spelling]
    notes: list[str]
    separator: str | None

    def summary(self) -> pd.DataFrame:
        """Describe each column in one row, for the reader to check."""
        described = {
            name: (str(self.spellings[name]), column.isna().sum(), *_describe(column))
            for name, column in self.rows.items()
        }
        headings = ["read as", "missing", "distinct", "values"]
        return pd.DataFrame.from_dict(described, orient="index", columns=headings)


def read_table(
    path: Any,
    *,
    target: str | None = None,
    time: str | None = None,
    as_text: Iterable[str] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    r"""Read a file, or a pandas or polars DataFrame. Ambiguity raises an `InputError`.

    Parameters
    ----------
    target
        The column of labels. It stays text, and helps to find the header.
    time
        A column that must hold dates or numbers.
    as_text
        Columns to leave as they are written.
    decimal, date_order
        "." or ","; "dmy", "mdy" or "ymd". They settle what a column leaves open.
    sheet, encoding
        For a workbook with several tables, and for text in a rare encoding.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from imbal_helpers.tables import read_table
    >>> path = pathlib.Path(tempfile.mkdtemp(), "orders.csv")
    >>> _ = path.write_text("day,amount\n01/02/2024,$5\n03/02/2024,n/a\n")
    >>> read_table(path, date_order="dmy").rows
                day  amount
    line
    2    2024-02-01     5.0
    3    2024-02-03     NaN
    """
    labels = [target, *([as_text] if isinstance(as_text, str) else as_text)]
    known = {name: _LABEL for name in labels if name is not None}
    return _read(path, Wanted(known, None, time, decimal, date_order, sheet, encoding))


def read_like(
    path: Any,
    table: Table | Mapping[str, Spelling],
    columns: Iterable[str],
    **options: Any,
) -> Table:
    """Read `columns` as they were read in `table`, and the rest as labels.

    A short file cannot always show what its columns hold, so they keep the names
    and spellings of `table`, which may be just its `spellings`. The `options` are
    `decimal`, `date_order`, `sheet` and `encoding`, as in `read_table`.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.tables import read_like, read_table
    >>> old = read_table(pd.DataFrame({"amount": ["2,5"]}))
    >>> read_like(pd.DataFrame({"Amount": ["1.250"]}), old, ["amount"]).rows
         amount
    row
    0    1250.0
    """
    spellings = table.spellings if isinstance(table, Table) else table
    known = {(n := find_column(name, spellings)): spellings[n] for name in columns}
    new = _read(path, Wanted(known, _LABEL, **options))
    for name in known:
        if isinstance(table, Table) and known[name].kind == "category":
            unseen = new.rows[name].cat.categories.difference(table.rows[name].unique())
            note = f"{quote([name])} holds new categories: {quote(unseen, 3)}."
            new.notes.extend([note] if len(unseen) else [])
    return new


def read_as_written(
    path: Any, columns: Iterable[str] = (), **options: Any
) -> pd.DataFrame:
    """Return the rows that `read_like` reads, with the header and cells untouched.

    Give it the same `columns` and options, as they help to find the table.

    Examples
    --------
    >>> import pandas as pd
    >>> from imbal_helpers.tables import read_as_written
    >>> read_as_written(pd.DataFrame({"Share": ["81.2%"]}))["Share"].tolist()
    ['81.2%']
    """
    wanted = Wanted(dict.fromkeys(columns, _LABEL), _LABEL, **options)
    return read_sheet(path, wanted).cells


def _read(path: Any, wanted: Wanted) -> Table:
    sheet = read_sheet(path, wanted)
    pa.default_memory_pool().release_unused()  # Arrow holds on to what it frees
    names, index = [tidy(str(name)) for name in sheet.cells], sheet.cells.index
    asked = [name for name in (*wanted.known, wanted.time) if name is not None]
    renamed = {find_column(name, names): name for name in asked}
    sheet.cells.columns = [renamed.get(n, n) for n in names] if wanted.others else names
    # The date parser's warnings are hidden here, as threads cannot each hide their own.
    with warnings.catch_warnings(action="ignore"):
        columns = {name: Column(cells, wanted) for name, cells in sheet.cells.items()}
        sheet.cells, separator, in_file = None, sheet.separator, sheet.conventions
        # One program writes a text file, so its columns can vouch for each other.
        if separator or in_file:
            in_file.update(*(c.shown for c in columns.values() if c.vouches))
        convert = partial(Column.convert, separator=separator, in_file=in_file)
        values = in_threads(convert, columns.values(), "Converting")
    pa.default_memory_pool().release_unused()
    rows = pd.DataFrame(dict(zip(columns, values, strict=True)), index, copy=False)
    size = f"Read {len(index):,} rows and {len(names)} columns of {sheet.origin}."
    notes = [size, *sheet.notes, *chain(*(c.notes for c in columns.values()))]
    return Table(rows, {n: c.spelling for n, c in columns.items()}, notes, separator)


def _describe(column: pd.Series) -> tuple[int, str]:
    """Return the number of distinct values, and their range or the commonest."""
    if column.dtype.kind in "fM" and column.notna().any():
        form = ".10g" if column.dtype.kind == "f" else "%Y-%m-%d"
        return column.nunique(), f"{column.min():{form}} to {column.max():{form}}"
    counts = column.value_counts(sort=False)
    commonest = counts.nlargest(4).index.tolist()
    return len(counts), ", ".join([*commonest, "…"] if len(counts) > 4 else commonest)
