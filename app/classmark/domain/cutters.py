"""What a book files under, and the cutter that puts it there."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import accumulate, takewhile
from operator import eq

from classmark.domain.items import Document
from classmark.domain.languages import language_code

# "Die" is an article in German only, so a record's language chooses the list.
_ARTICLES = {
    "en": "the|an|a",
    "de": "der|die|das|eine|ein",
    "fr": "les|le|la|une|un|l",
    "es": "los|las|el|la|una|un",
    "it": "gli|il|lo|la|le|una|un|l|i",
    "nl": "de|het|een",
    "pt": "os|as|uma|um|o|a",
    "": "the|an|a|der|das|eine|les|l",
}
# In "A to Z" and "A & E" the A is no article.
_A_LETTER = r"(?!a +(?:to|and|is|[&+–-]) )"
# The LC Cutter table, as the letters at which each digit begins, and the first of those digits.
_AFTER_VOWEL = (("d", "l", "n", "p", "r", "s", "u"), 2)
_AFTER_S = (("ch", "e", "h", "m", "t", "u", "w"), 2)
_AFTER_QU = (("e", "i", "o", "r", "t", "y"), 3)
_AFTER_CONSONANT = (("e", "i", "o", "r", "u", "y"), 3)
_EXPANSION = (("e", "i", "m", "p", "t", "w"), 3)
# For sources that do not say what kind of name their first author is.
_EDITOR = re.compile(r"[,(\[] ?(?:editors?|eds?|hrsg|hg|herausgeber(?:in)?|compiler)\b\W*$", re.IGNORECASE)
_BODY = re.compile(
    r"\b(?:organi[sz]ation|association|society|institutes?|college|university|committee|council|department"
    r"|ministry|academy|foundation|cent(?:er|re)s?|hospital|commission|agency|office|congress|conference"
    r"|symposium|federation|service|group|administration|library|\w*gesellschaft|\w*institut|\w*verband)\b",
    re.IGNORECASE,
)
_LIFE_DATES = re.compile(r"(.+, .+?),? \d{4}-")
# Biographies, societies, and hospitals and museums are cuttered for their subject.
_BY_SUBJECT = re.compile(r"WZ 100|(?:Q[S-Z]|W[A-Z]) (?:1|28)|W 28")
# Without an entry in plain Latin letters there would be no cutter.
_LATIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "þ": "th", "ı": "i", "&": " and ", "-": " "}
    | dict(zip("абвгдезиклмнопрстуфыэ", "abvgdeziklmnoprstufye", strict=True))
    | dict(zip("жхцчшщюя", ("zh", "kh", "ts", "ch", "sh", "shch", "iu", "ia"), strict=True))
)


@lru_cache(maxsize=50_000)
def letters(text: str) -> str:
    """As it files: word by word, in small Latin letters and digits."""
    plain = unicodedata.normalize("NFKD", text.casefold()).translate(_LATIN)
    return " ".join(re.sub(r"[^a-z0-9\s]", "", plain).split())


def article_length(title: str, language: str) -> int:
    """How many characters filing skips."""
    articles = _ARTICLES.get(language_code(language), _ARTICLES["en"])
    found = re.match(rf"\W*{_A_LETTER}(?:{articles})[\s'’]+", title, flags=re.IGNORECASE)
    return found.end() if found else 0


@lru_cache(maxsize=50_000)
def without_article(title: str, language: str) -> str:
    # An `@` is how PICA marks the first word that files.
    title = re.sub(r"^[^@]{0,12}(?<![^ '’])@", "", title)
    return letters(title[article_length(title, language) :])


def filing_title(document: Document) -> str:
    return without_article(document.title, document.language)


@lru_cache(maxsize=50_000)
def person(name: str) -> str:
    """The surname and, after a tab, which files before any letter or space, the first forename."""
    surname, comma, forenames = name.partition(",")
    if not comma and len(words := name.split()) > 1:
        # Without a comma the surname comes last, but for PubMed's `Smith JA`.
        initials = words[-1].isupper() and len(words[-1].replace(".", "")) < 4
        surname, forenames = (" ".join(words[:-1]), words[-1][0]) if initials else (words[-1], words[0])
    return f"{letters(surname)}\t{letters(forenames.replace('.', ' ')).partition(' ')[0]}".strip()


def is_body(name: str, kind: str = "") -> bool:
    """`kind` is what the record says, as in `Document.main_entry`."""
    if kind in ("person", "body", "meeting"):
        return kind != "person"
    return " " in name and bool(_BODY.search(name.partition(",")[0]))


def without_role(author: str) -> tuple[str, str]:
    """The name, and "editor" if it is marked as one."""
    name = _EDITOR.sub("", author).strip()
    return name, "editor" if name != author.strip() else ""


def _name(name: str, kind: str = "") -> str:
    return without_article(name, "en") if is_body(name, kind) else person(name)


def author_entry(document: Document) -> str:
    """The name that a book is entered under; empty where it is entered under its title."""
    if not document.authors or document.main_entry == "title" or _EDITOR.search(document.authors[0]):
        return ""
    return _name(document.authors[0], document.main_entry)


def subject_entry(document: Document, class_id: str) -> str:
    """Whom or what the book is about, in the classes that are arranged by that."""
    if not _BY_SUBJECT.fullmatch(class_id):
        return ""
    named = (found[1] for found in map(_LIFE_DATES.match, document.subjects) if found)
    name = next(iter(document.about), "") or next(named, "")
    return _name(name, "person" if class_id == "WZ 100" else "body")


def same_entry(one: str, other: str) -> bool:
    """`Smith, J.` may be `Smith, John`; `Smith, Jane` is not."""
    short, long = sorted((one, other), key=len)
    return short == long or (short[-2:-1] == "\t" and long.startswith(short))


def _digit(table: tuple[tuple[str, ...], int], following: str) -> str:
    starts, first = table
    return str(first + bisect_right(starts, following)) if following else ""


@lru_cache(maxsize=50_000)
def cutter_of(entry: str) -> str:
    """A letter and two digits by the LC Cutter table; empty for a script that has no Latin letters."""
    word = "".join(entry.split())
    if not word or word[0].isdigit():
        return "A12" if word else ""
    if word.startswith("qu"):
        digits = _digit(_AFTER_QU, word[2:]) + _digit(_EXPANSION, word[3:])
    elif word[0] == "q":
        digits = "2" + _digit(_EXPANSION, word[1:])
    else:
        table = _AFTER_VOWEL if word[0] in "aeiou" else _AFTER_S if word[0] == "s" else _AFTER_CONSONANT
        digits = _digit(table, word[1:]) + _digit(_EXPANSION, word[2:])
    return word[0].upper() + (digits or "2")


def title_mark(title: str) -> str:
    """For serials under W1: two capitals, then digits."""
    word = "".join(title.split())
    if not word[:2].isalpha() or len(word) < 2:
        return cutter_of(title)
    return word[:2].upper() + (_digit(_EXPANSION, word[2:]) + _digit(_EXPANSION, word[3:]) or "2")


def _between(low: str, high: str) -> str:
    """The shortest digits between two others, as decimals. None ends in 0 or 1, to leave room before it."""
    for width in range(2, max(len(low), len(high)) + 3):
        start, end = (int(digits.ljust(width, "0")[:width]) for digits in (low, high))
        middle = (start + end + 1) // 2
        for number in (middle, middle + 1, middle + 2, middle - 1, middle - 2):
            if low < (digits := str(number).zfill(width)) < high and digits[-1] > "1":
                return digits
    return ""


def fitted(cutter: str, entry: str, shelf: Collection[tuple[str, str]], taken: Iterable[str] = ()) -> str:
    """The cutter, moved where it would misfile among the shelf's (entry, cutter) pairs or is taken.

    Real shelves are seldom in perfect order, so the gap is the one that the fewest books contradict.
    """
    stem = cutter.rstrip("0123456789")
    near = sorted((mark[len(stem) :], other) for other, mark in shelf if mark.rstrip("0123456789") == stem)
    if not cutter:
        return ""
    if same := [digits for digits, other in near if same_entry(other, entry)]:
        return stem + same[0]
    own = cutter[len(stem) :]
    used = {mark[len(stem) :] for mark in taken if mark.rstrip("0123456789") == stem}
    bounds = ["1", *(digits for digits, _ in near), "999999"]
    misfiled = list(accumulate((1 if other > entry else -1 for _, other in near), initial=0))
    shared = [0, *(sum(takewhile(bool, map(eq, other, entry))) for _, other in near), 0]

    def badness(gap: int) -> tuple[int, bool, int]:
        return misfiled[gap], not bounds[gap] < own < bounds[gap + 1], -shared[gap] - shared[gap + 1]

    for gap in sorted(range(len(misfiled)), key=badness):
        low, high = bounds[gap : gap + 2]
        digits = own if low < own < high else _between(low, high)
        while digits in used:
            digits = _between(digits, high)
        if digits:
            return stem + digits
    return cutter
