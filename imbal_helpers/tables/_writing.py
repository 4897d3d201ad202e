"""Write a table that spreadsheets open safely."""

from pathlib import Path

import pandas as pd
from tqdm import tqdm

from .._messages import InputError
from ._cells import as_strings

# With \s or \d in a pattern, pandas would match it in Python, ten times slower.
_FORMULA = "[\t\r\n \xa0\u3000]*[-=+@]"
_NUMBER = " *[-+][$€£]?[0-9.,' ]*([eE][-+]?[0-9]+)?[%€]?"  # harmless, despite its sign
_BATCH = 200_000  # rows


def write_table(rows: pd.DataFrame, path: str | Path) -> None:
    """Save `rows`, less their index, as a new CSV file that spreadsheets open safely.

    Text that a spreadsheet would run as a formula gets an apostrophe before it.
    An existing file is never replaced.

    Examples
    --------
    >>> import pathlib, tempfile, pandas as pd
    >>> from imbal_helpers.tables import write_table
    >>> path = pathlib.Path(tempfile.mkdtemp(), "alerts.csv")
    >>> write_table(pd.DataFrame({"note": ["=1+1"], "change": ["-2"]}), path)
    >>> path.read_text(encoding="utf-8-sig").split()
    ['note,change', "'=1+1,-2"]
    """
    path, starts = Path(path).expanduser(), range(0, len(rows), _BATCH)
    try:
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            file.write(_lines(pd.DataFrame([[*rows]], dtype=object)))
            for start in tqdm(starts, "Writing", leave=False, delay=2):
                file.write(_lines(rows.iloc[start : start + _BATCH]))
    except FileExistsError:
        raise InputError(f"{path} already exists. Choose another name.") from None
    except OSError as error:
        raise InputError(f"{path} could not be written ({error}).") from None


def _lines(rows: pd.DataFrame) -> str:
    return rows.apply(_as_text).to_csv(header=False, index=False, lineterminator="\r\n")


def _as_text(cells: pd.Series) -> pd.Series:
    texts = as_strings(cells)
    is_formula = texts.str.match(_FORMULA) & ~texts.str.fullmatch(_NUMBER)
    return texts.mask(is_formula, "'" + texts)
