"""Open a text file: find its encoding and separator, and make it safe to split."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import chardet
import numpy as np
import pyarrow as pa

from .._messages import InputError, quote, setting
from . import _quotes
from ._layout import SEARCHED, check_size, holds_name
from ._spelling import Wanted

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "cp1252"]
BLOCK = 2**18
_FOREIGN = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f]\w*")
csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document


class TextFile:
    """Its `source` is UTF-8 with all quotation marks in order: the file, or a copy."""

    def __init__(self, file: Any, wanted: Wanted) -> None:
        self.notes: list[str] = []
        encoding = self._survey(file, wanted.encoding)
        with io.TextIOWrapper(file, encoding) as stream:
            self.separator, self.width = _find_separator(stream, wanted.column)
            blocks = _blocks(file) if self.has_quotes else ()
            self.is_copy = not (
                isinstance(file, io.BufferedReader)
                and encoding in ("utf-8", "utf-8-sig")
                and all(_quotes.are_in_order(data, self.separator) for data in blocks)
            )
            self.source = self._copy(stream) if self.is_copy else file.name
        self.origin = f"{encoding} text, separated by {SEPARATORS[self.separator]}"

    def open(self) -> pa.NativeFile:
        return pa.input_stream(self.source, compression=None)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row with its last line."""
        with io.TextIOWrapper(self.open(), "utf-8-sig") as lines:
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            yield from ((reader.line_num, row) for row in reader)

    def _survey(self, file: Any, encoding: str | None) -> str:
        """Count the lines, and judge the encoding by a block that is not ASCII."""
        self.n_lines, self.has_quotes, telling = 0, False, b""
        for data in _blocks(file):
            is_break = np.frombuffer(data, np.uint8) == ord("\n")
            self.n_lines += int(np.count_nonzero(is_break))
            self.has_quotes |= b'"' in data
            telling = telling or (b"" if data.isascii() else data)
            check_size(self.n_lines, MB=file.tell() / 1e6)
        guess = chardet.detect(telling, max_bytes=10**6, include_encodings=ENCODINGS)
        if not (encoding := encoding or guess["encoding"]):
            raise UnicodeError("it is not text")
        if telling and "utf" not in encoding.lower():
            found = _FOREIGN.finditer(telling.decode(encoding, "ignore"))
            words = quote(match[0] for match in islice(found, 3))
            self.notes.append(f"If {words} looks garbled, set {setting('encoding')}.")
        return encoding

    def _copy(self, stream: IO[str]) -> pa.Buffer:
        copy, strays, self.n_lines = io.BytesIO(), [], 0
        stream.seek(0)
        for text in _quotes.blocks(stream, 8 * BLOCK):
            mended, lines = _quotes.mend(text, self.separator, self.width)
            strays += [self.n_lines + line for line in lines]
            self.n_lines += text.count("\n")
            copy.write(mended.encode())
        for line in strays[:1]:
            self.notes.append(f"Kept stray quotation marks, such as on line {line}.")
        return pa.py_buffer(copy.getvalue())


def _blocks(file: Any) -> Iterator[bytes]:
    file.seek(0)
    while data := file.read(BLOCK) + file.readline(BLOCK):
        yield data


def _find_separator(stream: IO[str], expected: str | None) -> tuple[str, int]:
    """Take the one that shows the `expected` name and the most rows of one width."""
    stream.seek(0)
    lines = [*islice(filter(str.strip, stream), SEARCHED)]
    if any(line.lower().startswith("@attribute") for line in lines):
        raise InputError(
            "This is an ARFF or KEEL file. Replace its lines down to @data with one "
            "line of the attributes' names, separated by commas."
        )
    best, found = (False, 0), (",", 1)
    for separator in SEPARATORS:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        top = [row for row in rows if row[1:] and any(row)]
        for width, n in Counter(map(len, top)).most_common(1):
            if (fit := (any(holds_name(row, expected) for row in top), n)) > best:
                best, found = fit, (separator, width)
    return found
