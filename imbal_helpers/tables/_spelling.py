"""What is known about a table before it is read."""

from dataclasses import dataclass
from typing import Literal

from .._messages import InputError, name_key, quote, setting

CONVENTIONS = {"number": [".", ","], "date": ["dmy", "mdy", "ymd"]}


@dataclass(frozen=True)
class Spelling:
    """How a column is written: all that is needed to read another file alike.

    The `convention` is a decimal mark, an order such as "dmy", or the zeros that pad
    a code. A decimal mark holds only in files with the same `separator`.

    Examples
    --------
    >>> from imbal_helpers.tables import Spelling
    >>> print(Spelling("number", convention=",", unit="kg"))
    number, decimal comma, in kg
    """

    kind: Literal["number", "date", "category", "text", "label"]
    convention: str | None = None
    unit: str = ""
    separator: str = ""

    def __str__(self) -> str:
        words = {",": "decimal comma", "dmy": "day first", "mdy": "month first"}
        parts = self.kind, words.get(self.convention or ""), self.unit and "in "
        return ", ".join(filter(None, parts)) + self.unit


@dataclass
class Wanted:
    """A caller's options. Columns not `known` are read as `others`, or guessed."""

    known: dict[str, Spelling]
    others: Spelling | None = None
    time: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        self.column = next(iter(self.known), None)  # it helps to find the header
        self._by_key = {name_key(name): self.known[name] for name in self.known}
        for option, kind in ("decimal", "number"), ("date_order", "date"):
            if (value := getattr(self, option)) not in (None, *CONVENTIONS[kind]):
                choices = quote(CONVENTIONS[kind])
                raise InputError(f"{setting(option)} takes {choices}, not {value!r}.")

    def spelling(self, name: object) -> Spelling | None:
        return self._by_key.get(name_key(name), self.others)

    def is_time(self, name: object) -> bool:
        return self.time is not None and name_key(name) == name_key(self.time)
