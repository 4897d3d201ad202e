"""Decide what a column holds, and convert its cells."""

import re
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from .._messages import InputError, quote, setting
from . import _dates as dates
from . import _numbers as numbers
from ._cells import BLANKS, as_categories, as_strings, distinct, padding, sample
from ._spelling import CONVENTIONS, Spelling, Wanted

_MOST = 0.9


class Column:
    """One column. A sample suggests its kind, which all its cells then confirm.

    Plain cells are converted in bulk. Each distinct text among the rest is read once
    under every convention: these "readings" have a row for each text.
    """

    def __init__(self, cells: pd.Series, wanted: Wanted) -> None:
        self.cells, self.name, self.notes = cells, quote([cells.name]), list[str]()
        self.known = wanted.spelling(cells.name)
        self.is_time = wanted.is_time(cells.name)
        self.stated = {wanted.decimal, wanted.date_order}
        is_settled = _stored_kind(cells) and not self.is_time
        self.sample = [] if is_settled else sample(cells)
        for guess in self._guesses():
            self.spelling = guess
            self.readings, self.shown = self._read(self.sample)
            if (n_read := _readable(self.readings).sum()) > len(self.sample) / 3:
                break
        self.vouches = n_read > _MOST * len(self.sample) and len(self.shown) == 1

    def convert(self, separator: str | None, in_file: set[str]) -> Any:
        """Return the values, and settle the spelling."""
        cells, (kind, earlier, unit, saved_with) = self.cells, astuple(self.spelling)
        del self.cells  # so that the text goes once it is converted
        if kind not in CONVENTIONS:
            return self._convert_words(cells)
        if kind == "number":
            earlier = earlier if separator in (None, saved_with) else None
            saved_with = separator or ""
        self.possible = CONVENTIONS[kind]
        self._narrow(self.shown, self.stated, {earlier}, in_file)
        if (values := self._convert_values(cells)) is None:
            return self._convert_words(cells)
        convention = self.possible[0] if len(self.possible) == 1 else None
        self.spelling = Spelling(kind, convention, unit, saved_with)
        return values

    def _guesses(self) -> list[Spelling]:
        if self.known or not self.sample:
            return [self.known or Spelling(_stored_kind(self.cells) or "category")]
        number = Spelling("number", unit=numbers.usual_unit(self.sample))
        # A time of day starts again each midnight, so it cannot put rows in order.
        unfit = number.unit == numbers.CLOCK_UNIT if self.is_time else self._are_keys()
        guesses = [Spelling("date"), *([] if unfit else [number]), Spelling("category")]
        are_bare = numbers.are_bare(self.sample, ".,")
        return guesses[1:] if are_bare and not self.is_time else guesses

    def _are_keys(self) -> bool:
        """Long keys outgrow a float, and postcodes keep their leading zeros."""
        length = numbers.key_length(self.sample)
        if length in (0, numbers.TOO_LONG):
            return bool(length)
        return as_strings(self.cells).str.match(" *0[0-9]").any()

    def _read(self, texts: list[str]) -> tuple[np.ndarray, set[str]]:
        """Return the readings, and the conventions that they point to."""
        kind, unit = self.spelling.kind, self.spelling.unit
        if kind == "date":
            return dates.read(texts, as_digits=self.is_time or bool(self.known))
        return numbers.read(texts if kind == "number" else [], unit)

    def _narrow(self, *hints: set) -> None:
        for hint in hints:
            self.possible = [c for c in self.possible if c in hint] or self.possible

    def _convert_values(self, cells: pd.Series) -> Any:
        """Return the numbers or dates, or None if the cells turn out to be words."""
        if self.spelling.kind == "date":
            values = dates.plain(cells, self.possible)
        elif cells.dtype == float and not np.isinf(cells.to_numpy()).any():
            return cells
        else:
            values = numbers.plain(cells, self.possible, self.spelling.unit)
        rest = ~np.isfinite(values) & cells.notna().to_numpy()
        are_values = not rest.any() or self._fill(values, rest, cells[rest])
        return values if are_values else None

    def _fill(self, values: np.ndarray, rest: np.ndarray, cells: pd.Series) -> bool:
        """Fill in the `rest` of the `values`; False if these `cells` are words."""
        kind, (codes, texts) = self.spelling.kind, distinct(cells)

        def example(among: np.ndarray) -> str:
            place = cells.index[np.argmax(codes == among.argmax())]
            return f"{quote(texts[among][:1])} on {cells.index.name} {place}"

        readings, shown = self._read(texts.tolist())
        self._narrow(shown)
        meant = readings[:, np.isin(CONVENTIONS[kind], self.possible)]
        stray = _readable(readings) & ~_readable(meant)  # such as 12,5 among points
        found = np.where(stray, np.fmax.reduce(readings, 1), np.fmax.reduce(meant, 1))
        values[rest] = pd.api.extensions.take(found, codes, allow_fill=True)
        odd = ~_readable(readings) & ~texts.str.lower().isin(BLANKS).to_numpy()
        counts = pd.Series(np.bincount(codes + 1)[1:], texts)[odd]
        if odd.any() and not self._are_slips(counts, values, example(odd)):
            return False
        if (doubtful := _doubtful(meant)).any():
            raise self._ambiguous(example(doubtful), meant[doubtful][0])
        was_open = _doubtful(self.readings).any() and not self.shown
        if stray.any() and (kind == "date" or was_open):
            raise InputError(
                f"{self.name} mixes two ways to write a {kind}, such as "
                f"{example(stray)}. Write them all in one way."
            )
        if (zoned := ~odd & dates.have_unclear_zone(texts)).any():
            raise InputError(
                f"{self.name} has an unclear time zone: {example(zoned)}. Write it as "
                f"+05:30 or the like, or add the column to {setting('as_text')}."
            )
        return True

    def _are_slips(self, odd: pd.Series, values: np.ndarray, example: str) -> bool:
        """Judge the `odd` texts by their counts: slips, or the names of categories?"""
        good, n_odd = values[pd.notna(values)], odd.sum()
        varied = len(pd.unique(good[:: len(good) // 100_000 + 1]))
        share = max(len(good) / (len(good) + n_odd), varied / (varied + len(odd)))
        mostly = share >= _MOST or len(good) > n_odd == 1
        if self.known and not mostly:
            raise InputError(
                f"{self.name} was read as '{self.known}' in the first table, but now "
                f"holds {example}. Write it as it was written there."
            )
        n_codes = odd[odd.index.str.fullmatch(r"[A-Za-z]{1,3}-?\d[\w.]*")].sum()
        are_names = len(odd) >= varied or n_codes > max(1, len(good) / 100)
        are_slips = bool(self.known or mostly and not are_names)
        fate = "count as missing" if are_slips else "make it a category"
        what = f"{n_odd:,} cell(s) are not a {self.spelling.kind} and {fate}"
        self.notes.append(f"{self.name}: {what}, such as {example}.")
        return are_slips

    def _ambiguous(self, example: str, values: np.ndarray) -> InputError:
        is_date = self.spelling.kind == "date"
        option, form = ("date_order", "%d %B %Y") if is_date else ("decimal", ".15g")
        meanings = pd.Series(values, self.possible).dropna().items()
        choices = ", or ".join(f"{c!r} for {value:{form}}" for c, value in meanings)
        return InputError(
            f"{self.name} is ambiguous: {example} can be read in more than one way. "
            f"Set {setting(option)} to {choices}."
        )

    def _convert_words(self, cells: pd.Series) -> Any:
        codes, texts = distinct(cells)
        some = [] if self.known else sorted({*self.sample})
        # Japanese and Chinese have no spaces: count three characters as a word.
        gaps = [text.count(" ") + len(re.findall("[ぁ-鿿]", text)) / 3 for text in some]
        if len(some) > 30 and np.mean(gaps) > 1.5:
            self.spelling = Spelling("text")
        elif not self.known:
            self.spelling = Spelling("category", padding(texts))
        figures = [text for text in some if re.match(r"\W?\d", text)]
        if len(figures) > max(30, len(some) / 2) and not self.notes:
            why = f"cells such as {quote(figures[:1])} are no plain numbers or dates"
            self.notes.append(f"{self.name} is read as {self.spelling}: {why}.")
        if self.spelling.kind == "text":
            return texts.array.take(codes, allow_fill=True)
        is_label = self.spelling.kind == "label"
        return as_categories(codes, texts, is_label, self.spelling.convention or "")


def _stored_kind(cells: pd.Series) -> Any:
    kinds = {"f": "number", "M": "date"}
    return "category" if cells.dtype == "category" else kinds.get(cells.dtype.kind)


def _readable(readings: np.ndarray) -> np.ndarray:
    return pd.notna(readings).any(axis=1)


def _doubtful(readings: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(readings, axis=1) > np.fmin.reduce(readings, axis=1)
