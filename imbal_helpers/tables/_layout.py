"""Find the table among titles, totals and footnotes, with no cell out of place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat
from typing import Any, Self

import numpy as np
import pandas as pd

from .._messages import InputError, name_key, quote
from ._cells import as_strings, as_text

LIMITS = {"rows": 20e6, "columns": 2000, "cells": 300e6, "MB": 6000, "MB of xlsx": 600}
SEARCHED = 100  # the header lies among so many filled rows
_FIGURE = re.compile(r"\W{0,2}\d(?!\d* rows)")  # not a database's "(150 rows)"
_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|somme|gesamt\w*|average|mean)"
    r"( ?[:(].*| g[eé]n[eé]ral)?|[合総小]計|合计|总计|합계|итого"
)


@dataclass
class Sheet:
    """A table's cells, and what was learnt while taking them out of their source."""

    origin: str
    cells: Any = None
    separator: str | None = None
    conventions: set[str] = field(default_factory=set)  # what it points to as a whole
    notes: list[str] = field(default_factory=list)
    header: int = 0  # its last line
    names: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)  # the first rows
    foot: dict[int, Any] = field(default_factory=dict)  # cut off in advance

    def find_header(self, rows: Iterable[tuple[int, Any]], expected: Any) -> None:
        """Of the numbered `rows` that span the table, take the one with most words."""
        texts = ((line, _texts(row)) for line, row in rows)
        if not (top := dict(islice((t for t in texts if any(t[1])), SEARCHED))):
            raise InputError("The file is empty. Export the table again.")
        sizes = {line: sum(map(bool, row)) for line, row in top.items()}
        half = np.quantile([*sizes.values()], 0.75) / 2
        wide = [line for line in top if sizes[line] > half]
        named = [line for line in wide if holds_name(top[line], expected)]
        start = max(named or wide, key=lambda line: len(_words(top[line])))
        width = max(j + 1 for j, name in enumerate(top[start]) if name)
        self.header = start
        self.names = header = top[start][:width]
        below = [top[k] for k in top if k > start and top[k][:width] != header]
        is_data = _words(header) <= {*chain(*below)}
        if is_data and not named and header[:3] != ["0", "1", "2"]:
            raise InputError(
                f"The file has no header: it starts with {quote(top[wide[0]])}. "
                "Add a first line that names the columns."
            )
        if not below:
            raise InputError(f"There are no rows below the header {quote(header)}.")
        self.sample = below[: _find_end(below, width)]
        above = {k: top[k] for k in top if k < start}
        self.notes += _skipped(above, "above the header")

    def find_foot(self, rows: dict[int, Any]) -> dict[int, Any]:
        """Return the totals and footnotes among the numbered last `rows`."""
        filled = [item for item in rows.items() if any(map(name_key, item[1]))]
        return dict(filled[_find_end([row for _, row in filled], len(self.names)) :])

    def with_table(self, rows: pd.DataFrame, widths: np.ndarray) -> Self:
        """Add the table's own `rows`; `widths` are their numbers of cells."""
        is_repeat, width = _holding(rows, self.names), len(self.names)
        body = np.flatnonzero(~_holding(rows) & ~is_repeat)
        foot = self.find_foot(_by_line(rows.iloc[body[-20_000 // width :]]))
        kept = body[: len(body) - len(foot)]  # a slice, where it serves, saves a copy
        among = slice(kept[0], kept[-1] + 1) if np.ptp(kept) < len(kept) else kept
        _check_widths(cells := rows.iloc[among], widths[among], width)
        names = {
            j: name or f"column {j + 1}"
            for j, name in enumerate(self.names)
            if name or not _holding(cells[[j]]).all()
        }
        notes = _skipped(_by_line(rows[is_repeat]), "that repeat the header")
        notes += _skipped(foot | self.foot, "of totals or footnotes")
        cells = cells[[*names]].infer_objects().rename(columns=names)
        return replace(self, cells=cells, notes=self.notes + notes)


def check_size(rows: int = 0, columns: int = 0, **others: float) -> None:
    sizes = {"rows": rows, "columns": columns, "cells": rows * columns, **others}
    for what, size in sizes.items():
        if size > LIMITS[what] * 1.0001:  # with room for the header and titles
            raise InputError(
                f"The table is too large: over {LIMITS[what]:,.0f} {what}. Remove "
                "columns, or keep every positive and a random share of the negatives, "
                "and set LIVE_RATE to the prevalence of the whole."
            )


def holds_name(row: Iterable[Any], name: str | None) -> bool:
    return name is not None and name_key(name) in map(name_key, row)


def _skipped(rows: dict[int, Any], what: str) -> list[str]:
    if not rows:
        return []
    shown = quote([" ".join(filter(None, _texts(rows[min(rows)])))])
    return [f"Skipped {len(rows)} line(s) {what}, from line {min(rows)}: {shown}."]


def _by_line(rows: pd.DataFrame) -> dict[int, Any]:
    return dict(zip(rows.index, rows.to_numpy(object, na_value=""), strict=True))


def _texts(cells: Iterable[Any]) -> list[str]:
    return [as_text(cell).strip() for cell in cells]


def _words(row: list[str]) -> set[str]:
    return {cell for cell in row if cell and not _FIGURE.match(cell)}


def _holding(rows: pd.DataFrame, texts: Iterable[str] = repeat("")) -> np.ndarray:
    """Mark the rows that hold these `texts`. The first column tried rules out most."""
    same = np.ones(len(rows), bool)
    for j, text in zip(rows, texts, strict=False):
        if same.any():
            cells = rows[j] if same.all() else rows[j][same]
            is_same = cells.isna() & (not text)
            if cells.dtype.kind == "O":
                is_same |= as_strings(cells).str.strip(" \t\xa0\ufeff") == text
            elif cells.dtype.kind in "if":
                is_same |= cells == pd.to_numeric(text, errors="coerce")
            same[same] = is_same
    return same


def _find_end(rows: list[Any], width: int) -> int:
    """Return how many rows are left without the totals and footnotes at the end."""
    for end in range(len(rows), 1, -1):
        first, *others = [*filter(None, map(name_key, rows[end - 1]))] or [""]
        is_footnote = width > 2 and not others and not _FIGURE.match(first)
        is_total = _TOTAL.fullmatch(first) and not _words(others)
        is_category = (holds_name(row, first) for row in rows[: end - 1])
        if not (is_footnote or is_total and not any(is_category)):
            return end
    return 1


def _check_widths(rows: pd.DataFrame, widths: np.ndarray, width: int) -> None:
    """Refuse a row whose cells may stand under the wrong names."""
    wrong = (widths < width) | ~_holding(rows.iloc[:, width:])
    # If the last column can be empty, a spare separator may be a shifted row's end.
    if np.ptp(widths) and _holding(rows[[width - 1]])[widths >= width].any():
        wrong |= widths != np.bincount(widths).argmax()
    for k in np.flatnonzero(wrong)[:1]:
        cells = _texts(rows.iloc[k, : widths[k]].to_numpy(object, na_value=""))
        raise InputError(
            f"Line {rows.index[k]} has {widths[k]} cells, but the header names "
            f"{width}: {quote(cells, 12)}. Put quotation marks round any cell that "
            "holds the separator, name every column, or delete the line."
        )
