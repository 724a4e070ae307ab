"""A role for each column of a table, from its header and the values under it."""

import re
from collections.abc import Callable, Sequence

from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import SYSTEMS, nlm
from classmark.domain.reading import ReadOptions
from classmark.formats import term_columns
from classmark.formats.columns import (
    ITEM_WORDS,
    LOOSE,
    NEAR,
    NOTATIONS,
    ROLES,
    Claim,
    HeaderWords,
    claim,
    key,
)
from classmark.formats.values import isbns_in, year_in

# Several columns can share one of these roles; any other goes to one column.
_SHARED = {"authors", "isbn", "text", "subjects", "mesh", "variants", "deprecated", "entry", *NOTATIONS}
_OF_TERMS = {"id", "term", "variants", "note", "language", "class", *term_columns.ROLES}
NO_IDENTIFIER = {"", "-", "n/a", "na", "nan", "null", "none", "#n/a"}
# Web of Science heads its columns with its tags, and its ID is Keywords Plus.
_WOS = {"UT": "id", "ID": "keywords", "DE": "keywords", "LA": "language", "BN": "isbn", "SE": "series"}
_NOT_OWN_CLASS = re.compile("(?i)sugg|predict|propos|old|former|previous|suppl|vendor|cancel|alt|vorschl")
_WORD = re.compile(r"[^\W\d]{3}")

Column = Sequence[str]


def _mostly(values: Column, test: Callable[[str], object]) -> bool:
    return bool(values) and sum(bool(test(value)) for value in values) >= 0.6 * len(values)


def _is_call_number(value: str) -> bool:
    return any(system.parse(value) for system in SYSTEMS.values())


def _is_nlm(value: str) -> bool:
    letters, _, number = (nlm.parse(value) or "").partition(" ")
    return len(value) < 40 and bool(number) and len(letters) == 2 and nlm.is_schedule(letters)


def _is_distinct(values: Column) -> bool:
    return len(set(values)) >= 0.9 * len(values)


# What the values must look like where the header leaves a doubt.
_LOOKS: dict[str, Callable[[Column], bool]] = {
    "id": lambda values: _is_distinct(values) and _mostly(values, re.compile(r"\S*\d\S*$").match),
    "title": lambda values: _mostly(values, _WORD.search) and _is_distinct(values),
    "text": lambda values: _mostly(values, lambda value: value.count(" ") > 10),
    "year": lambda values: _mostly(values, year_in),
    "isbn": lambda values: _mostly(values, lambda value: isbns_in([value])),
    "class": lambda values: _mostly(values, _is_call_number),
    **dict.fromkeys(("authors", "subjects", "mesh", "term"), lambda values: _mostly(values, _WORD.search)),
}


def _identifies(values: Column, terms: bool) -> bool:
    """Not a list or a phrase, not one filler in every row, and not a word that many records share."""
    if not _mostly(values, lambda value: value.count(" ") < 3 and "; " not in value):
        return False
    numbered = _mostly(values, re.compile("[1-9]").search)
    return terms or numbered or (_is_distinct(values) and set(values) != {"0"}) or len(values) == 1


def _checked(header: str, asked: Claim, values: Column, terms: bool) -> Claim:
    """The claim as the values bear it out."""
    rank, role = asked
    if role == "id":
        if not _identifies(values, terms):
            # An empty column still tells the user where identifiers would be read.
            return Claim(2 * LOOSE, "" if values or rank >= LOOSE else role)
        # A column in which 0 stands for "none" gives way to any other, and one of repeats to its equals.
        rank += 6 * NEAR * (values.count("0") > 1)
        rank += NEAR // 2 * (not terms and 2 * len(set(values)) <= len(values))
    trusted = rank < NEAR or (rank < LOOSE and (role != "class" or terms or "call" in header.lower()))
    if role and not trusted and not (values and role in _LOOKS and _LOOKS[role](values)):
        role = ""
    if role or terms or not values:
        return Claim(rank, role)
    # These three are known by their values alone.
    if _mostly(values, _is_nlm) and not _NOT_OWN_CLASS.search(header):
        return Claim(2 * LOOSE, "class")
    if _mostly(values, re.compile(r"97[89][\d-]{10,14}$").match):
        return Claim(2 * LOOSE, "isbn")
    return Claim(2 * LOOSE, "text" if _mostly(values, lambda value: value.count(" ") > 60) else "")


def _assigned(headers: Sequence[str], claims: Sequence[Claim]) -> list[str]:
    roles = [""] * len(headers)
    holders: dict[str, int] = {}
    for column in sorted(range(len(headers)), key=lambda column: claims[column].rank):
        rank, role = claims[column]
        holder = holders.setdefault(role, column)
        # DSpace spreads one field over `dc.title` and `dc.title[en]`.
        same = headers[column].partition("[")[0] == headers[holder].partition("[")[0]
        as_good = rank // NEAR == claims[holder].rank // NEAR or (role == "subjects" and rank < LOOSE)
        if same or (role in _SHARED and as_good):
            roles[column] = role
    return roles


def guess_roles(headers: Sequence[str], words: HeaderWords) -> list[str]:
    """By the headers alone, and so only by those that leave no doubt."""
    claims = [claim(header, words) for header in headers]
    return _assigned(headers, [asked if asked.rank < LOOSE else Claim(0, "") for asked in claims])


def _guess(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    tags = [header.upper() for header in headers]
    names = [_WOS.get(tag, tag) for tag in tags] if {"UT", "TI"} <= set(tags) else headers
    asked = [claim(name, ITEM_WORDS) for name in names]
    best = {role: rank for rank, role in sorted(asked, reverse=True)}
    rivals = ("title", "text") if best.get("term", 0) >= NEAR else ("title",)
    terms = "term" in best and all(
        best.get(role, 2 * LOOSE) // NEAR > best["term"] // NEAR for role in rivals
    )
    columns = [
        [cell for row in rows if at < len(row) and (cell := row[at].strip()).lower() not in NO_IDENTIFIER]
        for at in range(len(headers))
    ]
    claims = [_checked(*column, terms) for column in zip(names, asked, columns, strict=True)]
    shelved = any(role == "class" and _LOOKS[role](columns[at]) for at, (_, role) in enumerate(claims))
    for at, (rank, role) in enumerate(claims):
        # An empty column gives way to one with call numbers, unless it is that of our own export.
        gives_way = role == "class" and rank > 0 and shelved and not columns[at]
        if gives_way or (role == "term" and not terms) or (terms and role == "variants" and rank >= NEAR):
            claims[at] = Claim(0, "")
    return _assigned(headers, claims)


def listing(headers: Sequence[str]) -> str:
    return ", ".join(header[:60] for header in headers[:500])


def _column(name: str, headers: Sequence[str], file: str) -> int:
    if name in headers:
        return headers.index(name)
    for column, header in enumerate(headers):
        if (key(header) or header) == (key(name) or name):
            return column
    raise ClassmarkError(f"{file} has no column “{name}”; its columns are {listing(headers)}.")


def item_roles(
    headers: Sequence[str], rows: Sequence[Sequence[str]], options: ReadOptions, file: str
) -> list[str]:
    """`rows` are the first ones. A column has one role, so the class is never a notation too."""
    roles = _guess(headers, rows)
    chosen = list(options.roles.items())
    if options.class_field:
        chosen.append((options.class_field, "class"))
    for name, role in chosen:
        if role and role not in ROLES:
            raise ClassmarkError(f"“{role}” is no role of a column; the roles are {', '.join(ROLES)}.")
        if role not in _SHARED:
            roles = ["" if other == role else other for other in roles]
        roles[_column(name, headers, file)] = role
    usable = _OF_TERMS if "term" in roles else ROLES.keys() - {"variants", "note", *term_columns.ROLES}
    return [role if role in usable else "" for role in roles]
