"""Read a table as people save it, or say why it cannot be read safely."""

from .._messages import InputError
from ._spelling import Spelling
from ._table import Table, read_as_written, read_like, read_table
from ._writing import write_table

__all__ = [
    "InputError",
    "Spelling",
    "Table",
    "read_as_written",
    "read_like",
    "read_table",
    "write_table",
]
