"""Keep a stray quotation mark from swallowing the rows after it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

import numpy as np


def are_in_order(lines: bytes, separator: str) -> bool:
    """Say if all marks enclose whole cells, and no line ends between them."""
    if b'"' not in lines:
        return True
    data = np.frombuffer(lines.removeprefix(b"\xef\xbb\xbf"), np.uint8)
    marks = np.flatnonzero(data == ord('"'))
    ends = np.flatnonzero((data == ord("\n")) | (data == ord("\r")))
    is_open = marks.searchsorted(np.append(ends, len(data))) % 2
    outside = data.take(np.append(marks[::2] - 1, marks[1::2] + 1), mode="clip")
    misplaced = outside.tobytes().translate(None, f'"\r\n{separator}'.encode())
    return not (is_open.any() or misplaced)


def blocks(stream: IO[str], size: int) -> Iterator[str]:
    """Yield whole lines, and go on to the end of a quoted cell."""
    while text := stream.read(size):
        parts, n_marks = [text], text.count('"')
        for line in islice(stream, 10_000):  # a stray mark is never closed
            parts.append(line)
            if (n_marks := n_marks + line.count('"')) % 2 == 0:
                break
        yield "".join(parts).removeprefix("\ufeff").removesuffix("\n") + "\n"


def mend(text: str, separator: str, width: int) -> tuple[str, list[int]]:
    """Quote each cell that starts with a stray mark, and name the line of the first."""
    if are_in_order(text.encode(), separator):
        return text, []
    ends, text = rf"\x{ord(separator):02x}\n", "\n" + text
    cell = rf'([{ends}]) *+(?:("(?:[^"%s]++|"")*+") *(?=[{ends}])|("[^{ends}]*))'
    are_rows: list[bool] = []
    for m in re.finditer(cell % "", text):
        if "\n" in m[0][1:]:
            start, end = text.rfind("\n", 0, m.start(2)), text.find("\n", m.end())
            are_rows += _are_rows(text[start:end], separator, width)
    by_chance = sum(are_rows) > 0.9 * len(are_rows)  # the marks enclose whole rows
    strays: list[int] = []

    def requote(m: re.Match[str]) -> str:
        if m[3] and not strays:
            strays.append(text.count("\n", 0, m.start(3)))
        return m[1] + (m[2] or '"' + m[3].replace('"', '""') + '"')

    pattern = cell % (r"\n" if by_chance else "")
    return re.sub(pattern, requote, text)[1:], strays


def _are_rows(lines: str, separator: str, width: int) -> list[bool]:
    rows = [line.split(separator) for line in lines.split("\n") if line]
    # The two lines of an address can have the right width by luck.
    differ = len(rows) == 2 and rows[0][0].isdigit() != rows[1][0].isdigit()
    return [len(row) == width > 1 and not differ for row in rows]
