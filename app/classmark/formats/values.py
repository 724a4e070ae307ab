"""Values that several formats spell alike."""

import re
from collections.abc import Iterable

from classmark.domain.headings import Heading
from classmark.formats.source import tidy

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?=\D|$|[01]\d(?:[0-3]\d)?(?!\d))")
_ISBN = re.compile(r"(?<![\dX])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\dX])")
_ENDS_IN_INITIALS = re.compile(r"\S.* [A-Z][A-Z.\-]*")
_EDITOR = re.compile(r"[(\[,] ?(?:eds?\.|eds?\)|editors?\b|hrsg|hg\.|herausgeber)", re.IGNORECASE)
# Not the comma of `1,2-dichloroethane`, nor one between Emtree's subheadings in brackets.
_KEYWORD_COMMA = re.compile(r"(?:(?<!\d),|,(?!\d))(?![^()]{0,500}\))")
# Ovid writes `Heart/su [Surgery]`, and Cochrane `Heart [surgery, injuries]`.
_BRACKETED = re.compile(r"(?:/|, )\*?[a-z]{2}(?:, \*?[a-z]{2})* \[(.*)\]|(?<=\w) \[(\*?[a-z].*)\]")


def year_in(date: str) -> str:
    found = _YEAR.search(date)
    return found[0] if found else ""


def isbns_in(values: Iterable[str]) -> tuple[str, ...]:
    found = _ISBN.findall("|".join(values).upper())
    return tuple(dict.fromkeys([isbn.replace("-", "").replace(" ", "") for isbn in found])) if found else ()


def listed(cell: str) -> list[str]:
    """The values that are separated by `|` or, where there is none, by semicolons."""
    return list(filter(None, map(str.strip, tidy(cell).split("|" if "|" in cell else ";"))))


def keywords(cell: str) -> list[str]:
    """Unlike subject headings, these may be separated by commas too."""
    return listed(cell if ";" in cell or "|" in cell else _KEYWORD_COMMA.sub("|", cell))


def names(cell: str) -> list[str]:
    cell = tidy(cell)
    if " and " in cell and ";" not in cell and all("," in name for name in cell.split(" and ")):
        return cell.split(" and ")
    # PubMed and Embase write `Lim SM, Lau Y.`, whereas `Lim, Shi Min` is one name.
    parts = cell.split(", ")
    return parts if len(parts) > 1 and all(map(_ENDS_IN_INITIALS.fullmatch, parts)) else listed(cell)


def is_editor(name: str) -> bool:
    return _EDITOR.search(name) is not None


def heading(text: str, descriptor: str = "") -> Heading:
    """From MEDLINE's `Heart/*surgery`, where the star marks a major topic, or from `Heart--surgery`."""
    plain = _BRACKETED.sub(lambda found: "/" + (found[1] or found[2]).lower().replace(", ", "/"), text)
    name, *qualifiers = map(str.strip, re.split("/|--", plain.replace("*", "")))
    return Heading(name, descriptor, tuple(filter(None, qualifiers)), primary="*" in text)


def primary_first(headings: Iterable[Heading]) -> tuple[Heading, ...]:
    return tuple(sorted(dict.fromkeys(h for h in headings if h.name), key=lambda h: not h.primary))
