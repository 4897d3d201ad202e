"""Tell what counts as missing, and spell each text in one way."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .._messages import tidy

MISSING = {"", "n/a", "n.a.", "na", "<na>", "nan", "nat", "null", "(null)", "\\n"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING |= {"#nv", "#wert!", "#bezug!", "#zahl!"}
# These stand for a missing number or date, but can be categories in their own right.
BLANKS = MISSING | {"-", "--", "–", "—", ".", "?", "none", "missing", "unknown", "不明"}
BLANKS |= {"k.a.", "0000-00-00", "0000-00-00 00:00:00"}


def sample(cells: pd.Series) -> list[str]:
    """Take cells from all over the column, and rare ones too if a few prevail."""

    def spread(values: Any) -> list[Any]:
        # At random, as even steps could follow a pattern of the rows.
        rng, n = np.random.default_rng(0), len(values)
        return values[np.sort(rng.choice(n, min(n, 100), replace=False))].tolist()

    if cells.dtype == object:  # a stored number shows no decimal mark
        cells = cells.map(lambda c: f"{c:.0f}" if type(c) is float else str(c))
    some = spread(cells.array)
    some += spread(cells.array.unique()) if len({*some}) < 50 else []
    texts = (tidy(as_text(cell)) for cell in some)
    return [text for text in texts if text.casefold() not in BLANKS]


def stored(cells: pd.Series, types: Any) -> pd.Series:
    """Keep the cells of these `types`, in a column that may hold anything."""
    is_kept = [isinstance(cell, types) and type(cell) is not bool for cell in cells]
    return cells.astype(object).where(is_kept)


def as_text(cell: object) -> str:
    """Spell a stored cell. A workbook stores 7 as 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def as_strings(cells: pd.Series) -> pd.Series:
    is_stored = cells.dtype.name in ("object", "float64")
    return (cells.map(as_text, "ignore") if is_stored else cells).astype("str")


def distinct(cells: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Return each cell's place among the distinct tidy texts, or -1 if missing."""
    codes, values = pd.factorize(as_strings(cells) if cells.dtype == object else cells)
    texts = _map_unless(as_strings(pd.Series(values)), r"[!-&(-~]+( [!-~]+)*", tidy)
    filled = ~texts.str.lower().isin(MISSING).to_numpy()
    places = np.append(np.where(filled, filled.cumsum() - 1, -1), -1)
    return places[codes], texts[filled]


def padding(texts: pd.Series) -> str | None:
    """Return "00000" if codes are padded with zeros to five digits."""
    digits = texts[texts.str.isdigit()]
    padded = digits.str.len().nunique() == 1 and digits.str.match("0[0-9]").any()
    return "0" * len(digits.iloc[0]) if padded else None


def as_categories(codes: Any, texts: pd.Series, is_label: bool, zeros: str) -> Any:
    """Spell each category in one way: 7.0 is 7 and, but in labels, 007; DE is de."""
    names = texts.str.replace("^(-?[0-9]+)[.,]00?$", r"\1", regex=True)
    if not is_label:
        names = _map_unless(names, r"[ -~]*", str.casefold).str.lower()
        names = names.str.replace("^0+([0-9]+)$", r"\1", regex=True)
        names = names.mask(names.str.isdigit(), names.str.zfill(len(zeros)))
    places, categories = pd.factorize(names, sort=len(names) < 100_000)
    return pd.Categorical.from_codes(np.append(places, -1)[codes], categories)


def _map_unless(texts: pd.Series, usual: str, change: Callable) -> pd.Series:
    odd = ~texts.str.fullmatch(usual)
    return texts.mask(odd, texts[odd].map(change)) if odd.any() else texts
