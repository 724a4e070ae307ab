"""Call numbers as they stand on shelves, and shelf order as text, so that a database index can hold it."""

import re
from collections.abc import Callable

_CLASS = re.compile(r"\W*([A-Z]+)[ .]?(\d+)(\.\d+)?")
_PARTS = re.compile(
    r"(?P<volume>\b(?:V|VOL|NO|PT|BD)\. ?\d+)|(?P<cutter>[A-Z]+\d*[A-Z]*\d*)|(?P<number>\d+[A-Z]*)"
)
_WORK_MARK = re.compile(r"(?<=\d)(?=[A-Z])")
_DIGITS = re.compile(r"\d+")
# `18. 2`, `18 .2` and `18,2`; but in `18, 2019` and `18, 2nd ed.` the number has ended.
_BROKEN_DECIMAL = re.compile(r"^(\D*\d+)\s*(?:[.·]+\s*(\d{1,3})|,\s*(\d{1,2}))(?![\w:/])")
_SIZE = r"\d{1,2} ?(?:[°º]|to\b|vo\b|mo\b)"
# Words without digits, such as `Ref`, `Oversize` and `f`, or a size such as `4°`.
_PREFIX_WORD = re.compile(rf"\W*(?:{_SIZE}|[fq](?=[A-Z])|[^\W\d]+\b)\W*")
_PREFIX_WORDS = 4


def mended(call_number: str) -> str:
    """With a decimal that a space or a comma has broken made whole again."""
    found = _BROKEN_DECIMAL.match(call_number)
    return f"{found[1]}.{found[2] or found[3]}{call_number[found.end() :]}" if found else call_number


def split_words(value: str, is_call_number: Callable[[str], object]) -> tuple[str, str]:
    """The fewest opening words after which a call number stands, and that number; else no prefix."""
    end = 0
    for _ in range(_PREFIX_WORDS):
        if not (word := _PREFIX_WORD.match(value, end)):
            break
        end = word.end()
        if is_call_number(value[end:]):
            return value[:end].strip(), value[end:]
    return "", value


def natural_key(text: str) -> str:
    """For ids of no known system: `C2` sorts before `C10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(8), text.upper())


def item_key(rest: str) -> str:
    """What follows the class. A cutter's digits are decimals; years and volumes are whole numbers."""
    return "".join(" " + _part_key(part) for part in _PARTS.finditer(rest.upper()))


def _part_key(part: re.Match[str]) -> str:
    if part["cutter"]:
        # `!` sorts before the digits, so that H32z stands before H322.
        return _WORK_MARK.sub("!", part[0])
    return natural_key(part[0].replace(" ", ""))


def lettered_key(call_number: str) -> str:
    """For call numbers made of letters, a number and cutters."""
    text = " ".join(call_number.upper().split())
    found = _CLASS.match(text)
    if not found:
        return item_key(text).lstrip()
    letters, number, decimals = found.groups("")
    return f"{letters} {number.zfill(6)}{decimals}{item_key(text[found.end() :])}"
