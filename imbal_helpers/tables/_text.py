"""Open a text file, and find its encoding and its separator."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa

from .._messages import InputError, quote, setting
from ._layout import SEARCHED, check_size, holds_name
from ._rows import mend, split, whole_rows
from ._spelling import Wanted

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp", "cp1252"]
BLOCK = 2**18
_FOREIGN = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f]\w*")


class TextFile:
    """Its `file` holds UTF-8: the original, or a copy if that is packed or does not."""

    size: int

    def __init__(self, file: Any, wanted: Wanted) -> None:
        self.file, self.notes, self.is_mended = file, list[str](), False
        telling = self._survey()
        guess = chardet.detect(telling, max_bytes=10**6, include_encodings=ENCODINGS)
        if not (encoding := wanted.encoding or guess["encoding"]):
            raise UnicodeError("it is not text")
        if telling and "utf" not in encoding.lower():
            found = _FOREIGN.finditer(telling.decode(encoding, "ignore"))
            words = quote(match[0] for match in islice(found, 3))
            self.notes.append(f"If {words} looks garbled, set {setting('encoding')}.")
        if type(file) is not io.BufferedReader or not encoding.startswith("utf-8"):
            with io.TextIOWrapper(file, encoding) as stream:
                self.file = io.BytesIO(stream.read().encode())
            self._survey()
        self.top = b"".join(islice(self.file, 2 * SEARCHED))
        self.separator, self.width = _find_separator(self.top, wanted.column)
        self.origin = f"{encoding} text, separated by {SEPARATORS[self.separator]}"

    def open(self) -> pa.NativeFile:
        """Return the first `size` bytes, for Arrow's threads to read without Python."""
        is_copy = isinstance(self.file, io.BytesIO)
        source = pa.py_buffer(self.file.getvalue()) if is_copy else self.file.name
        return pa.input_stream(source, compression=None).get_stream(0, self.size)

    def has_inner_quotes(self) -> bool:
        """Say if a quotation mark has text on both sides, as in: "Best" phone."""
        text = rf'[^{self.separator}"\r\n\xbf]'  # the last ends a byte-order mark
        search = re.compile(f'"(?<={text}"){text}'.encode()).search
        return self.has_quotes and any(map(search, self._blocks()))

    def mend(self) -> None:
        """Go on with a copy in which every cell's quotation marks are in order."""
        copy, strays, n_lines = io.BytesIO(), [], 0
        self.file.seek(0)
        for data in whole_rows(self.file, 8 * BLOCK):
            mended, line = mend(data, self.separator, self.width)
            strays += [n_lines + line] if line else []
            n_lines += data.count(b"\n")
            copy.write(mended)
        for line in strays[:1]:
            self.notes.append(f"Kept stray quotation marks, such as on line {line}.")
        self.file, self.is_mended = copy, True
        self._survey()

    def _survey(self) -> bytes:
        """Measure the file, and return a block that is not ASCII, if there is one."""
        self.size, self.n_lines, self.has_quotes, telling = 0, 0, False, b""
        for data in self._blocks():
            is_break = np.frombuffer(data, np.uint8)[:-1] == ord("\n")
            self.n_lines += int(np.count_nonzero(is_break)) + 1
            self.size += len(data)
            self.has_quotes |= b'"' in data
            telling = telling or (b"" if data.isascii() else data)
            check_size(self.n_lines, MB=self.size / 1e6)
        self.file.seek(0)
        return telling

    def _blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        while data := self.file.read(BLOCK) + self.file.readline(64 * BLOCK):
            yield data


def _find_separator(top: bytes, expected: str | None) -> tuple[str, int]:
    """Take the one that shows the `expected` name and the most rows of one width."""
    if re.search(rb"(?im)^@attribute", top):
        raise InputError(
            "This is an ARFF or KEEL file. Replace its lines down to @data with one "
            "line of the attributes' names, separated by commas."
        )
    best, found = (False, 0), (",", 1)
    for separator in SEPARATORS:
        rows = split(mend(top, separator, 0)[0], separator)
        filled = [row for _, row in rows if row[1:] and any(row)]
        for width, n in Counter(map(len, filled)).most_common(1):
            if (fit := (any(holds_name(row, expected) for row in filled), n)) > best:
                best, found = fit, (separator, width)
    return found
