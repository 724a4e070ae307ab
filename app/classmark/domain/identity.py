"""Whether two records can be the same one, and what a later copy may change in a record.

Import, merge, decision tables and write-back all judge by these rules. They lean one way: keeping
both of two records can be mended, and a class on the wrong book is seldom noticed.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from classmark.domain.items import Document
from classmark.domain.subjects import with_accepted

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_FILLERS = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "das", "der", "die", "fur", "und", "von"}
_FIELDS = [field.name for field in fields(Document) if field.name not in ("id", "source_id", "original")]
# A later copy adds to these, and never takes from them.
_GATHERED = ("isbns", "subjects", "about", "places", "headings")
_described = attrgetter("title", "subtitle", "authors", "year", "edition", "isbns")


def words(text: str) -> set[str]:
    """Whatever their case, accents and leading zeros."""
    plain = (
        text.casefold()
        if text.isascii()
        else _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    )
    return {word.lstrip("0") for word in _WORD.findall(plain)}


def says_less(text: str, other: str) -> bool:
    return words(text) < words(other)


def _spelt_alike(one: str, other: str) -> bool:
    """A letter more or two swapped, but none replaced: hepatology is not hematology."""
    short, long = sorted((one, other), key=len)
    if len(long) < 5 or not long.isalpha():
        return one == other
    return any(
        short in (long[:i] + long[i + 1 :], long[:i] + long[i + 1 : i + 2] + long[i] + long[i + 2 :])
        for i in range(len(long))
    )


def _shared(ours: set[str], theirs: set[str]) -> int:
    ours, theirs = sorted((ours, theirs), key=len)
    rest = theirs - ours
    return sum(word in theirs or any(_spelt_alike(word, other) for other in rest) for word in ours)


def _isbns(document: Document) -> set[str]:
    """The nine digits that ISBN-10 and ISBN-13 have in common."""
    return {isbn[-10:-1] if isbn[:3] == "978" and isbn[10:] else isbn[:-1] for isbn in document.isbns}


def _surnames(document: Document) -> set[str]:
    """Where no comma tells which word is the surname, any may be."""
    return {
        word for name in document.authors for word in words(name.partition(",")[0]) if word[1:]
    } - _FILLERS


def _titles(document: Document) -> list[set[str]]:
    """With and without the subtitle, wherever its file put that."""
    forms = (document.name, document.title, re.split(r"\s*[:/]\s", document.title)[0])
    return [words(form) - _FILLERS or words(form) for form in forms]


def _titles_agree(ours: set[str], theirs: set[str], same_isbn: bool, vouched: bool) -> bool:
    shared, (fewer, more) = _shared(ours, theirs), sorted((len(ours), len(theirs)))
    if same_isbn:
        return shared >= fewer / 2
    return shared == fewer and (vouched or shared > more / 2 or not more)


def _number(text: str) -> int:
    found = re.search(r"[0-9]{1,4}", text)
    return int(found[0]) if found else 0


def contradiction(one: Document, other: Document) -> str:
    """What plainly tells two records apart, such as "ISBN"; empty if nothing does."""
    if one.source and other.source and one.source.casefold() != other.source.casefold():
        return "source"
    if one.title and _described(one) == _described(other):
        return ""
    same_isbn = bool(_isbns(one) & _isbns(other))
    if one.isbns and other.isbns and not same_isbn:
        return "ISBN"
    ours, theirs = _surnames(one), _surnames(other)
    same_author = bool(_shared(ours, theirs))
    if ours and theirs and not same_author:
        return "author"
    vouched = same_isbn or same_author or one.text == other.text != ""
    # A work that is announced in one year often appears in the next.
    years = _number(one.year), _number(other.year)
    if min(years) > 999 and max(years) - min(years) > vouched:
        return "year"
    editions = _number(one.edition), _number(other.edition)
    if all(editions) and editions[0] != editions[1]:
        return "edition"
    if one.title and other.title:
        if words(one.name) == words(other.name):
            return ""
        (whole, *shorter), (other_whole, *other_shorter) = _titles(one), _titles(other)
        pairs = [*((whole, t) for t in (other_whole, *other_shorter)), *((t, other_whole) for t in shorter)]
        return "" if any(_titles_agree(*pair, same_isbn, vouched) for pair in pairs) else "title"
    if one.text and other.text:
        ours, theirs = words(one.text) - _FILLERS, words(other.text) - _FILLERS
        return "" if len(ours & theirs) >= min(len(ours), len(theirs)) * 2 / 3 else "text"
    apart = one.notations and other.notations and set(one.notations).isdisjoint(other.notations)
    return "notation" if apart and not vouched else ""


def is_copy(one: Document, other: Document) -> bool:
    """Whether two records are of one edition. The volumes of a set share an ISBN, but not their names."""
    linked = bool(_isbns(one) & _isbns(other)) or one.source_id == other.source_id != ""
    return (
        linked
        and one.id != other.id
        and words(one.name) == words(other.name)
        and not contradiction(one, other)
    )


def _richer(name: str, old: Any, new: Any) -> Any:
    if not old or not new:
        return old or new
    if name in _GATHERED:
        return old if set(new) <= set(old) else tuple(dict.fromkeys((*new, *old)))
    if name == "notations":
        given = {system for system, _ in new}
        return old if set(new) <= set(old) else (*new, *(pair for pair in old if pair[0] not in given))
    if name == "authors":
        return old if len(new) < len(old) or len("".join(new)) < len("".join(old)) else new
    return old if isinstance(old, str) and says_less(new, old) else new


def updated(old: Document, later: Document, came_as: Document) -> Document:
    """`old` with what a later copy adds or corrects, and with all that the copy lacks.

    `came_as` is `old` before any curator edited it: a copy that only repeats that does not undo the edit.
    """
    changes = {
        name: _richer(name, getattr(old, name), value)
        for name in _FIELDS
        if (value := getattr(later, name)) != getattr(came_as, name) and value != getattr(old, name)
    }
    if old.subtitle and not later.subtitle and words(later.title) == words(old.name):
        changes.pop("title", None)
    if changes.get("authors", later.authors) != later.authors:
        changes.pop("main_entry", None)
    new = replace(old, **changes)
    # Pages are counted in one text and fit no other.
    if new.body != later.body:
        new = replace(new, page_starts=old.page_starts * (new.body == old.body), first_page=old.first_page)
    elif new.body != old.body:
        new = replace(new, page_starts=later.page_starts, first_page=later.first_page)
    return with_accepted(new, new.accepted_headings) if new.accepted_headings else new


def with_their_edits(history: Sequence[Document], theirs: Document) -> Document:
    """Ours, with each field that only a colleague has changed. `history` runs from what both had to ours."""
    ours = history[-1]
    edited = [name for name in _FIELDS if len({getattr(version, name) for version in history}) == 1]
    new = replace(ours, **{name: getattr(theirs, name) for name in edited})
    return with_accepted(new, new.accepted_headings) if new.accepted_headings else new
