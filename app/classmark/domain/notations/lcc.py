"""Library of Congress Classification: `RC681.A2`, or a range such as `RC346-429.2`."""

import re

from classmark.domain.notations.shelving import lettered_key, mended, split_words

# Which letters exist is what tells `HD 58` from `DVD 58` or `MLCM 2012`.
_SUBCLASS = re.compile(
    r"A[CEGIMNPSYZ]?|B[CDFHJLMPQRSTVX]?|C[BCDEJNRST]?|D[A-HJ-LP-UX]?|DAW|DJK|E|F|FC|G[ABCEFNRTV]?"
    r"|H[A-GJMNQSTVX]?|J[ACFJKLNQSVXZ]?|K[A-Z]{0,2}|L[A-HJT]?|M[LT]?|N[A-EKX]?|P[A-HJ-NQ-TZ]?"
    r"|Q[A-EHKLMPR]?|R[A-GJ-MSTVXZ]?|S[BDFHK]?|T[AC-HJ-LNPR-TX]?|U[A-H]?|V[A-GKM]?|ZA?"
)
_NUMBER = r"[1-9]\d{0,3}(?:\.\d+)?"
_CLASS = re.compile(rf"\[?\s*([A-Z]{{1,3}})\s*({_NUMBER})(?![\d:/]|\.\d)")
_RANGE = re.compile(rf"(?:\.[A-Z]\d*)?\s*[-–]\s*(?:[A-Z]{{1,3}} ?)?({_NUMBER})")
_TWO_CUTTERS = re.compile(r"\s*\.?([A-Z]\d+)\s*\.?(?<=[ .])[A-Z]\d|\.([A-Z]\d+)[A-Z]\d")
_LAST_CUTTER = re.compile(r"\.([A-Z]\d+)[\s\].]*$")
_WITH_CUTTER = re.compile(r"[A-Z]{1,3} ?[\d.]+[ .]+[A-Z]\d|[A-Z]{2} ?\d")
_PARTS = re.compile(r"([A-Z]+) ?(?:(\d+)(\.\d+)?(\.[A-Z]\d+)?(-.+)?)?")


def is_subclass(letters: str) -> bool:
    return _SUBCLASS.fullmatch(letters) is not None


def subdivision(rest: str) -> str:
    """The topic's cutter in what follows a class number, as `.A2`; the last cutter is the book's own."""
    found = _TWO_CUTTERS.match(rest) or _LAST_CUTTER.match(rest)
    return "." + found[found.lastindex or 1] if found else ""


def split_prefix(value: str) -> tuple[str, str]:
    return ("", value) if _CLASS.match(value.strip().upper()) else split_words(value, _WITH_CUTTER.match)


def shelf_key(call_number: str) -> str:
    return lettered_key(mended(split_prefix(call_number)[1]))


def parse(value: str) -> str | None:
    text = mended(split_prefix(value)[1].strip().upper())
    found = _CLASS.match(text)
    if not found or not is_subclass(found[1]):
        return None
    rest = text[found.end() :]
    span = _RANGE.match(rest)
    return found[1] + found[2] + (f"-{span[1]}" if span else subdivision(rest))


def ancestors(class_id: str) -> tuple[str, ...]:
    found = _PARTS.fullmatch(class_id)
    if not found:
        return ()
    letters, number, decimals, _, span = found.groups("")
    line = [letters[0], letters]
    if not span:
        line += [letters + number, letters + number + decimals]
    return tuple(broader for broader in dict.fromkeys(line) if broader != class_id)
