"""An ISBN as typed or scanned."""

import re

from stdnum import isbn
from stdnum.exceptions import InvalidChecksum, InvalidComponent, ValidationError

from classmark.domain.errors import ClassmarkError

_LABEL = re.compile(r"^\s*ISBN(?:-1[03](?=[:\s]))?:?", re.IGNORECASE)
# A scanner may add the small barcode beside the ISBN, which holds a price or an issue number.
_WITH_ADD_ON = re.compile(r"(97[89]\d{10})\d{2}(?:\d{3})?")


def checked(text: str) -> str:
    """Its 10 or 13 characters, if the check digit is right."""
    number: str = isbn.compact(_LABEL.sub("", text))
    if scanned := _WITH_ADD_ON.fullmatch(number):
        number = scanned[1]
    try:
        isbn.validate(number)
    except InvalidChecksum:
        cause = "its check digit does not fit, so one of its digits is wrong"
    except InvalidComponent:
        cause = "one of 13 digits begins with 978 or 979; look for another barcode on the book"
    except ValidationError:
        cause = "an ISBN has 10 or 13 digits"
    else:
        return number
    raise ClassmarkError(f"“{text.strip()[:40]}” is no ISBN: {cause}.")


def could_begin(text: str) -> bool:
    """Whether what has been typed so far may still become an ISBN, as against a title."""
    rest = _LABEL.sub("", text).strip()
    return "isbn".startswith(rest.casefold()) or not any(map(str.isalpha, rest.rstrip("xX")))


def in_text(text: str) -> str:
    """As `checked`, but empty for what is no ISBN, or not yet one."""
    try:
        return checked(text)
    except ClassmarkError:
        return ""


def hyphenated(number: str) -> str:
    return str(isbn.format(number))


def forms(number: str) -> tuple[str, ...]:
    """With 13 digits, as barcodes have it, and with 10, as older records do. Empty if it is no ISBN."""
    if not isbn.is_valid(number):
        return ()
    long = isbn.to_isbn13(isbn.compact(number))
    return (long, isbn.to_isbn10(long)) if long.startswith("978") else (long,)
