"""Regensburger Verbundklassifikation: `YB 9500`, or a range such as `ME 3000-ME 4900`."""

import re

from classmark.domain.notations.shelving import lettered_key, split_words

_NUMBER = r"\d{3,6}(?:\.\d+)?(?!\d)"
_CLASS = re.compile(rf"\[?([A-Z]{{2}})\s*({_NUMBER})(?:\s*[-–]\s*([A-Z]{{2}})\s*({_NUMBER}))?")
# RVK's own location codes: `91/YB 9500`.
_LOCATION = re.compile(r"\s*\d{2,4}/ ?(?=[A-Z]{2})")
_LETTERS = re.compile(r"[A-Z]{2}\b")


def split_prefix(value: str) -> tuple[str, str]:
    if location := _LOCATION.match(value):
        return location[0].strip(), value[location.end() :]
    return ("", value) if _CLASS.match(value.strip().upper()) else split_words(value, _CLASS.match)


def shelf_key(call_number: str) -> str:
    return lettered_key(split_prefix(call_number)[1])


def parse(value: str) -> str | None:
    text = split_prefix(value)[1].strip()
    found = _CLASS.match(text.upper())
    if not found:
        return text if _LETTERS.fullmatch(text) else None
    return f"{found[1]} {found[2]}" + (f"-{found[3]} {found[4]}" if found[3] else "")


def ancestors(class_id: str) -> tuple[str, ...]:
    if not _LETTERS.match(class_id):
        return ()
    return tuple(broader for broader in (class_id[0], class_id[:2]) if broader != class_id)
