"""What a column's name suggests. The values always have to agree."""

import re

from .._messages import name_key

_KEYS = {"id", "key", "no", "nr", "nbr", "ref", "reference", "uuid"}  # as a last word
_OWNERS = {"customer", "client", "user", "member", "person", "patient", "subject"}
_OWNERS |= {"student", "employee", "account", "card", "policy", "machine", "device"}
_OWNERS |= {"index", "row", "rownames", "rowid", "unnamed"}


# New rows will share these, however many there are.
_KINDS = {"zip", "zipcode", "postcode", "postal", "city", "county", "region", "country"}
_KINDS |= {"product", "sku", "brand", "category", "type", "diagnosis", "occupation"}


def words(name: object) -> list[str]:
    """Split "customerId" and "Customer ID" alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return re.findall(r"[^\W\d_]+", name_key(spaced)) or [""]


def is_named(name: object, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.search("".join(words(name))) for pattern in patterns)


def is_named_as_kind(name: object) -> bool:
    return not _KINDS.isdisjoint(words(name))


def is_named_as_key(name: object) -> bool:
    if is_named_as_kind(name):
        return False
    first, *rest = parts = words(name)
    if first == "id" or parts[-1] in _KEYS or parts[-1].endswith("番号"):
        return True
    return first.removesuffix("id") in _OWNERS and set(rest) <= {
        "number",
        "name",
        "code",
    }
