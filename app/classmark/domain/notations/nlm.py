"""NLM Classification, with the LC classes that medical libraries use beside it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from classmark.domain.notations import lcc
from classmark.domain.notations.shelving import lettered_key, mended, split_words

_SCHEDULE = re.compile(r"Q[S-Z]|W[A-Z]?")
# NLM's own schedules replace LC's anatomy, microbiology and medicine.
_REPLACED = re.compile(r"QM|QR|R[A-Z]?")
# LC subclasses that end below 1000: `CC 2254` is a shelving number of NLM's own.
_UNDER_1000 = re.compile(r"C[BCE]|Q[A-P]?")
# A full stop may stand for the space, but `v.4` is a volume.
_CLASS = re.compile(r"([A-Z]{1,3})(?:\s*|(?<=[A-Z]{2})[.-])([1-9]\d{0,3}(?:\.\d+)?)(?![\d:/]|\.\d|-\d)")
# Works of 1801-1913 have letters alone, and some schedules have a third letter for them.
_LETTERS_ONLY = re.compile(
    r"(Q[S-Z]|W[A-Z]?|Q[STV]A|QVB|W[ADFIJKOP]A|WB[A-K]|WC[A-H]|W[LMVW][AB])(?:$|\s+[A-Z]{1,2}\d+[A-Z]*\s+1[89]\d\d)"
)
# No cutter has two letters and then a space, so anything may stand before these.
_AFTER_ANY_PREFIX = re.compile(r"(?<![^\W_])Z?(?:Q[S-Z]|W[A-Z]) [1-9]")
# `W45` alone is a cutter, and `A 12` a box: after a prefix, these need a cutter of their own.
_AFTER_WORDS = re.compile(r"Z?(?:Q[S-Z]|W[A-Z]|W ) ?[1-9]|[A-Z]{1,3} ?[\d.]+[ .]+[A-Z]{1,2}\d", re.IGNORECASE)
_LONGEST_PREFIX = 40
# In `WB 18 2` the 2 may be a decimal that has lost its point.
_STRAY_DIGITS = re.compile(r"\s+\d{1,2}(?:\s|$)")
_TOPIC = re.compile(r"(\.|\s+\.?)([A-Z]\d{1,2})(?![A-Z\d])(\s+\d{4})?")
_PARTS = re.compile(r"([A-Z]+)(?: (\d+(?:\.\d+)?)A?(\.[A-Z]\d+)?)?")

# Numbers that the schedules divide A-Z by topic. After any other, a cutter is the book's own.
_DIVIDED = re.compile(
    r"QS 532\.5|QT (37\.5|162|260\.5)|QU 550\.5|QV (138|(350|633|766|786)\.5)|QY 60|W 2[06]\.55"
    r"|QW (25|125|127|138|142|161|165|168|180|525|573|575|630)\.5|WA 487\.5|WB (55|369\.5)|WD 20[05]\.5"
    r"|W[FGLU] 141\.5|WG (166\.5|330\.5|595|625)|WM (307|(145|190|193|420|425|430|450|460|620)\.5)"
    r"|WN 250\.5|WS (105\.5|107\.5|350\.8|462\.5|470)|WZ (80|112)\.5"
)
_SERIAL_FORMS = frozenset({"W 1", "W 2", "W 3", "WX 2", "ZW 1"})
_FORMS = {
    "1": "organizations",
    "5": "collected works",
    "7": "collected works",
    "9": "essays",
    "11": "history",
    "11.1": "history",
    "13": "dictionary",
    "15": "terminology",
    "16": "statistics",
    "16.1": "statistics",
    "17": "atlas",
    "18": "education",
    "18.2": "study aid",
    "19": "schools",
    "19.1": "schools",
    "20": "research",
    "21": "profession",
    "22": "directory",
    "22.1": "directory",
    "25": "laboratory manual",
    "26": "equipment",
    "26.5": "informatics",
    "32": "law",
    "32.1": "law",
    "33": "law",
    "33.1": "law",
    "39": "handbook",
}
_OTHER_FORMS = {
    **dict.fromkeys(_SERIAL_FORMS, "serial"),
    **dict.fromkeys(("W 20", "QV 20"), "education"),
    **dict.fromkeys(("W 20.5", "QV 20.5"), "research"),
    "W 49": "handbook",
}


def is_schedule(letters: str) -> bool:
    return _SCHEDULE.fullmatch(letters) is not None


def split_prefix(value: str) -> tuple[str, str]:
    whole = _class_at_start(value)
    if whole and is_schedule(whole.partition(" ")[0].removeprefix("Z")):
        return "", value
    if found := _AFTER_ANY_PREFIX.search(value, 1, _LONGEST_PREFIX):
        return value[: found.start()].strip(), value[found.start() :]
    return ("", value) if whole else split_words(value, _AFTER_WORDS.match)


def shelf_key(call_number: str) -> str:
    return lettered_key(mended(split_prefix(call_number)[1]))


@lru_cache(maxsize=4096)
def parse(value: str) -> str | None:
    if "$a" in value:
        return next(iter(subject_classes(re.sub(r"\$[b-z\d]", " ", value).split("$a"))), None)
    return _class_at_start(split_prefix(value)[1])


@lru_cache(maxsize=4096)
def _class_at_start(value: str) -> str | None:
    text = mended(value.strip("[]() \t\r\n\xa0").upper())
    found = _CLASS.match(text)
    if not found:
        old = _LETTERS_ONLY.match(text)
        return old[1] if old else None
    letters, number = found.groups()
    class_id, rest = f"{letters} {number}", text[found.end() :]
    if "." not in number and _STRAY_DIGITS.match(rest) and class_id not in _SERIAL_FORMS:
        return None
    if is_schedule(letters.removeprefix("Z")):
        # Four digits after these letters are RVK.
        return class_id + _subdivision(class_id.removeprefix("Z"), rest) if float(number) < 1000 else None
    if _UNDER_1000.fullmatch(letters) and float(number) >= 1000:
        return None
    if lcc.is_subclass(letters) and not _REPLACED.fullmatch(letters) and not rest[:1].isalpha():
        return class_id + lcc.subdivision(rest)
    return None


def _subdivision(class_id: str, rest: str) -> str:
    if class_id == "W 4" and re.match(r"A\b", rest):
        return "A"
    found = _TOPIC.match(rest)
    if not found:
        return ""
    joint, topic, year = found.groups()
    if _DIVIDED.fullmatch(class_id):
        return f".{topic}" if joint == "." or not year else ""
    # Later editions divide more numbers, which are decimal ones as a rule.
    return f".{topic}" if joint == "." and "." in class_id and not year else ""


def ancestors(class_id: str) -> tuple[str, ...]:
    """Decimals are left out: WB 141.4 is not under WB 141, and only the schedule's tree can tell."""
    found = _PARTS.fullmatch(class_id)
    if not found:
        return ()
    letters, number, topic = found.groups("")
    if letters.startswith("Z") and is_schedule(letters[1:]):
        subject = class_id[1:]
        return (*ancestors(subject), subject) if number else ()
    line = [letters[:2]] if is_schedule(letters[:2]) else [letters[0], letters]
    if topic:
        line.append(f"{letters} {number}")
    return tuple(broader for broader in dict.fromkeys(line) if broader != class_id)


def is_serial_form(class_id: str) -> bool:
    """Whether the number shelves a serial by its form, and so says nothing of a volume's subject."""
    return class_id in _SERIAL_FORMS


def subject_classes(values: Iterable[str]) -> tuple[str, ...]:
    """The classes to learn from among a record's values: a serial's number only where it is alone."""
    classes = tuple(dict.fromkeys(filter(None, map(parse, values))))
    return tuple(class_id for class_id in classes if not is_serial_form(class_id)) or classes


def form_of(class_id: str) -> str | None:
    """The form of publication that a form number stands for: `atlas` for WI 17."""
    letters, _, number = class_id.partition(" ")
    return _OTHER_FORMS.get(class_id) or (_FORMS.get(number) if is_schedule(letters) else None)
