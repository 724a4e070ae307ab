"""Dewey Decimal Classification: `616.129`."""

import re

from classmark.domain.notations.shelving import item_key, mended, split_words

# Slashes and primes only mark where a number may be shortened.
_SEGMENTS = str.maketrans("", "", "/'′’")
_CLASS = re.compile(r"\s*[\[(]?[jC]?(\d{3})(?:[.,](\d+))?(?!\d|[.,]\d)")
# A spreadsheet takes 004.6 for a number, and saves it as 4.6.
_WITHOUT_ZEROS = re.compile(r"\d(?=[.,]\d+$)")
# `DVD 300` is a running number, and in `WB 141.4` the letters belong to a class of NLM or LC.
_AFTER_PREFIX = re.compile(r"\d{3}(?: ?[.,] ?\d+(?![\d.])| [A-Z]{3}\b| [A-Z]\d)")
_OTHER_SYSTEM = re.compile(r"\b(?:Z?[A-Z]{2}|[A-PS-Z])$")


def split_prefix(value: str) -> tuple[str, str]:
    prefix, rest = split_words(value, _AFTER_PREFIX.match)
    return ("", value) if _OTHER_SYSTEM.search(prefix) else (prefix, rest)


def parse(value: str) -> str | None:
    if _WITHOUT_ZEROS.match(value):
        value = f"00{value}"
    found = _CLASS.match(mended(split_prefix(value)[1].translate(_SEGMENTS)))
    if not found:
        return None
    decimals = (found[2] or "").rstrip("0")
    return f"{found[1]}.{decimals}" if decimals else found[1]


def ancestors(class_id: str) -> tuple[str, ...]:
    if not _CLASS.fullmatch(class_id):
        return ()
    line = [class_id[0] + "00", class_id[:2] + "0", class_id[:3]]
    line += [class_id[:end] for end in range(5, len(class_id)) if class_id[end - 1] != "0"]
    return tuple(broader for broader in dict.fromkeys(line) if broader != class_id)


def shelf_key(call_number: str) -> str:
    text = mended(split_prefix(call_number)[1].translate(_SEGMENTS))
    found = _CLASS.match(text)
    return f"{parse(text)}{item_key(text[found.end() :])}" if found else item_key(text).lstrip()
