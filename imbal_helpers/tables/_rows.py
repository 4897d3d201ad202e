"""Split text row by row, so that no stray quotation mark swallows the rows after it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document


def split(data: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its last line."""
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")
    reader = csv.reader(lines, delimiter=separator)
    return ((reader.line_num, row) for row in reader)


def whole_rows(file: IO[bytes], size: int) -> Iterator[bytes]:
    """Yield blocks of lines, and go on to the end of a quoted cell."""
    while data := file.read(size):
        parts, n_marks = [data], data.count(b'"')
        for line in islice(file, 10_000):  # a stray mark is never closed
            parts.append(line)
            if (n_marks := n_marks + line.count(b'"')) % 2 == 0:
                break
        yield b"".join(parts)


def mend(data: bytes, separator: str, width: int) -> tuple[bytes, int | None]:
    """Quote each cell that starts with a stray mark, and name the line of the first."""
    if b'"' not in data:
        return data, None
    text, ends = b"\n%s\n" % data.removeprefix(b"\xef\xbb\xbf"), rf"{separator}\r\n"
    # The end of one cell, and then a cell that is well quoted or has a stray mark.
    cell = rf'([{ends}]) *+(?:("(?:[^"%s]++|"")*+") *(?=[{ends}])|("[^{ends}]*))'
    strays, are_rows = list[int](), list[bool]()

    def requote(m: re.Match[bytes]) -> bytes:
        if m[3]:
            strays.append(m.start(3))
        elif b"\n" in m[2]:
            start, end = text.rfind(b"\n", 0, m.start(2)), text.find(b"\n", m.end())
            are_rows.extend(_are_rows(text[start:end], separator, width))
        return m[1] + (m[2] or b'"%s"' % m[3].replace(b'"', b'""'))

    mended = re.sub((cell % "").encode(), requote, text)
    if sum(are_rows) > 0.9 * len(are_rows):  # stray marks enclose whole rows by chance
        mended = re.sub((cell % r"\n").encode(), requote, text)
    return mended[1:-1], text.count(b"\n", 0, min(strays)) if strays else None


def _are_rows(lines: bytes, separator: str, width: int) -> list[bool]:
    rows = [line.split(separator.encode()) for line in lines.splitlines() if line]
    # The two lines of an address can have the right width by luck.
    differ = len(rows) == 2 and rows[0][0].isdigit() != rows[1][0].isdigit()
    return [len(row) == width > 1 and not differ for row in rows]
