"""Basisklassifikation: `44.81`."""

import re

from classmark.domain.notations.shelving import natural_key as shelf_key

__all__ = ["ancestors", "parse", "shelf_key", "split_prefix"]

_CLASS = re.compile(r"\s*(?:\$a)?\[?(\d\d\.\d\d)(?!\d|\.\d)")
# A spreadsheet takes 08.10 for a number, and saves it as 8.1 or 8,1.
_AS_NUMBER = re.compile(r"\s*(\d\d?)[.,](\d\d?)\s*")


def split_prefix(value: str) -> tuple[str, str]:
    """BK classifies, but shelves no books."""
    return "", value


def parse(value: str) -> str | None:
    if number := _AS_NUMBER.fullmatch(value):
        return f"{number[1]:0>2}.{number[2]:0<2}"
    found = _CLASS.match(value)
    return found[1] if found else None


def ancestors(class_id: str) -> tuple[str, ...]:
    """A main class is written 44.00, and a group within it 44.80."""
    if not _CLASS.fullmatch(class_id):
        return ()
    line = (class_id[:3] + "00", class_id[:4] + "0")
    return tuple(broader for broader in dict.fromkeys(line) if broader != class_id)
