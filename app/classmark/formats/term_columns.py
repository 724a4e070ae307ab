"""An entry as the cells of a row, and what a changed cell does to an entry."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from classmark.domain.designations import (
    best_first,
    context_of,
    definition_of,
    designations_of,
    headword,
    is_main,
    renamed,
    with_context,
    with_definition,
    with_designations,
)
from classmark.domain.languages import language_code, marc_language
from classmark.domain.terms import Designation, Field, Passage, Term, Usage
from classmark.domain.vocabularies import MESH, link_from, link_text, link_to, mesh_id
from classmark.formats.source import tidy
from classmark.formats.values import listed

# The roles that an import preview offers for a table of terms, beside those that any table has.
ROLES = {
    "definition": "Definition",
    "context": "Context",
    "deprecated": "Deprecated terms",
    "broader": "Broader entries",
    "related": "Related entries",
    "links": "Links to other vocabularies",
    "entry": "Part of the entry, as the header says",
}
# Each kind of column: the header that Classmark writes, then others that it understands.
_HEADERS = {
    "term": "preferred term, term, terms, benennung, translation",
    "variants": "variants, synonyms, synonyme",
    "note": "note",
    "language": "language",
    "curator": "curator",
    "date": "decision date",
    "context": "context, example, example sentence, kontext",
    "context source": "source, context source, quelle",
    "definition": "definition, scope note",
    "definition source": "definition source, source of definition",
    "deprecated": "deprecated terms, deprecated term, forbidden terms, do not use",
    "types": "term types, term type",
    "parts of speech": "parts of speech, part of speech, pos, wortart",
    "broader": "broader, broader term, broader terms, broader concept, bt, oberbegriff",
    "related": "related, related term, related terms, related concept, rt, see also",
    "links": "links, exact match",
    "mesh": "mesh id, mesh ui, mesh descriptor id",
}
_KINDS = {name: kind for kind, names in _HEADERS.items() for name in names.split(", ")}
_IN_ANY_LANGUAGE = ("term", "variants", "deprecated", "definition", "definition source")
# Two letters alone are a language only if they are seldom anything else, as `id` and `no` are.
_PLAIN_CODES = ("en", "de", "fr", "es", "it", "nl", "sv", "da", "fi", "pl", "ru", "zh", "ja")
_TAG = r"[^\W\d_]+(?:-[A-Za-z]{2,4})?"
_WITH_LANGUAGE = (
    re.compile(rf"(?P<name>.+?)[ _]*[ _(\[@](?P<language>{_TAG})[)\]]?"),
    re.compile(rf"(?P<language>{_TAG})[ _](?P<name>.+)"),
)
# Sets a user's own column apart from one of ours with the same header.
_OWN = " (own)"
_SHOWN = 80
_ATTRIBUTES = {"types": "type", "parts of speech": "part_of_speech"}


class Column(NamedTuple):
    kind: str
    # The language, where it is not the entry's own. For the kind `own`, the column's name.
    which: str = ""


def _language_in(name: str) -> str:
    """`de` for `German`; a tag such as `pt-BR` stays as it is."""
    code = language_code(name)
    if len(code) != 2 or not marc_language(name):
        return ""
    return code + name[2:] if name[2:3] == "-" else code


def column_named(header: str) -> Column:
    if header.endswith(_OWN):
        return Column("own", header.removesuffix(_OWN))
    if kind := _KINDS.get(header.casefold().replace("_", " ")):
        return Column(kind)
    for found in filter(None, (pattern.fullmatch(header) for pattern in _WITH_LANGUAGE)):
        kind, language = _KINDS.get(found["name"].casefold(), ""), found["language"]
        # `Term ID` and `Term no` are neither Indonesian nor Norwegian, but `term (id)` is.
        tag = (
            language
            if header.endswith(f"({language})")
            and language[:2].islower()
            and len(language.partition("-")[0]) == 2
            else ""
        )
        if language.casefold() not in ("id", "no"):
            tag = tag or _language_in(language)
        if kind in _IN_ANY_LANGUAGE and tag:
            return Column(kind, tag)
    may_be_language = (header.isalpha() and len(header) > 3) or header.casefold() in _PLAIN_CODES
    if may_be_language and (language := _language_in(header)):
        return Column("term", language)
    return Column("own", header)


def header_of(column: Column, reserved: bool = False) -> str:
    """`reserved` says that the name of an own column would be read as something else."""
    if column.kind == "own":
        return column.which + _OWN * (reserved or column_named(column.which) != column)
    name = _HEADERS[column.kind].partition(",")[0]
    return f"{name.removeprefix('preferred ')} ({column.which})" if column.which else name


def in_order(columns: Iterable[Column]) -> list[Column]:
    """The entry's own language, then each other language, then the user's own columns as they came."""
    kinds = list(_HEADERS)
    return sorted(
        columns, key=lambda c: (True, "", 0) if c.kind == "own" else (False, c.which, kinds.index(c.kind))
    )


def joined(values: Iterable[str]) -> str:
    listed = list(dict.fromkeys(values))
    # A lone value with a semicolon would be read as two.
    return " | ".join(listed) + " |" * (len(listed) == 1 and ";" in listed[0])


def cells_of(term: Term) -> dict[Column, str]:
    """Those that are not empty."""
    details, own = term.details, [d for d in best_first(designations_of(term)) if is_main(term, d.language)]
    context, definition = context_of(term) or Passage(""), definition_of(term) or Passage("")
    plain = {
        "term": term.preferred,
        "variants": joined(d.text for d in own if d.text != term.preferred and not d.status.discouraged),
        "deprecated": joined(d.text for d in own if d.status.discouraged),
        **{"note": term.note, "language": term.language, "curator": details.curator, "date": details.date},
        **{"context": context.text, "context source": context.source},
        **{"definition": definition.text, "definition source": definition.source},
        **{"broader": joined(details.broader), "related": joined(details.related)},
        "links": joined(link_text(link) for link in details.links if link.id),
    }
    for kind, name in _ATTRIBUTES.items():
        plain[kind] = joined(f"{d.text}: {getattr(d, name)}" for d in own if getattr(d, name))
    several: dict[Column, list[str]] = {}
    for one in best_first(details.designations):
        if not is_main(term, one.language):
            kind = "deprecated" if one.status.discouraged else "term"
            several.setdefault(Column(kind, one.language), []).append(one.text)
    cells = {Column(kind): text for kind, text in plain.items()} | {c: joined(v) for c, v in several.items()}
    for passage in reversed(details.definitions):
        if not is_main(term, passage.language):
            cells[Column("definition", passage.language)] = passage.text
            cells[Column("definition source", passage.language)] = passage.source
    for field in details.fields:
        if not field.language:
            column = Column("own", field.name)
            cells[column] = " | ".join(filter(None, (cells.get(column), field.value)))
    return {column: text for column, text in cells.items() if text}


def differences(old: Term, new: Term) -> list[str]:
    """What has changed in the cells, in words."""
    before, after = cells_of(old), cells_of(new)

    def shown(text: str) -> str:
        return f"“{textwrap.shorten(text, _SHOWN, placeholder='…')}”"

    return [
        f"{header_of(column)} {shown(before[column])} is now {shown(after.get(column, ''))}"
        if column in before
        else f"{header_of(column)} {shown(after[column])} added"
        for column in in_order(before | after)
        if before.get(column) != after.get(column) and column.kind not in ("curator", "date", "language")
    ]


def changed(term: Term, cells: Mapping[Column, str]) -> Term:
    """The entry with these cells in place of its own. An empty cell removes what it had there."""
    term = _with_terms(term, cells)
    for column, cell in cells.items():
        details, text = term.details, tidy(cell)
        match column.kind:
            case "note":
                term = replace(term, note=cell.strip())
            case "curator" | "date":
                term = replace(term, details=replace(details, **{column.kind: text}))  # type: ignore[arg-type]
            case "broader" | "related":
                others = tuple(dict.fromkeys(listed(cell)))
                term = replace(term, details=replace(details, **{column.kind: others}))  # type: ignore[arg-type]
            case "types" | "parts of speech":
                term = _with_attribute(term, _ATTRIBUTES[column.kind], listed(cell))
            case "own":
                term = _with_field(term, column.which, cell.strip())
    return _with_passages(_with_links(term, cells), cells)


def _with_terms(term: Term, cells: Mapping[Column, str]) -> Term:
    before = designations_of(term)
    if name := tidy(cells.get(Column("term"), "")):
        term = renamed(term, name)
    lists: dict[tuple[str, bool], list[str]] = {}
    for column in in_order(cells):
        if column.kind in ("term", "variants", "deprecated") and column != Column("term"):
            language = "" if is_main(term, column.which) else column.which
            lists.setdefault((language, column.kind == "deprecated"), []).extend(listed(cells[column]))
    for (language, discouraged), texts in sorted(lists.items()):
        term = _with_list(term, before, language, discouraged, list(dict.fromkeys(texts)))
    return term


def _with_list(
    term: Term, before: Iterable[Designation], language: str, discouraged: bool, texts: list[str]
) -> Term:
    """The deprecated designations of a language, or its others. One that changes sides keeps its contexts."""

    def in_language(designation: Designation) -> bool:
        return designation.language == language if language else is_main(term, designation.language)

    head, present = headword(term), designations_of(term)
    known = {d.text: d for d in (*before, *reversed(present)) if in_language(d)}
    if not language and not discouraged:
        texts = [text for text in texts if text != head.text]
    new = []
    for text in texts:
        one = known.get(text) or Designation(text, language or head.language, Usage.ADMITTED)
        if one.status.discouraged != discouraged:
            one = replace(one, status=Usage.DEPRECATED if discouraged else Usage.ADMITTED)
        new.append(one)
    if language and not discouraged and new and new[0].status is not Usage.PREFERRED:
        # In another language, the first in the cell is the preferred one.
        new = [replace(one, status=Usage.ADMITTED if at else Usage.PREFERRED) for at, one in enumerate(new)]
    kept = [
        d
        for d in present
        if not in_language(d) or (d.text not in texts and (d.status.discouraged != discouraged or d == head))
    ]
    return term if (*kept, *new) == present else with_designations(term, [*kept, *new])


def _with_attribute(term: Term, name: str, pairs: list[str]) -> Term:
    """Each pair is `MI: acronym`; a value alone is the preferred term's."""
    values = {text or term.preferred: value for text, _, value in (pair.rpartition(": ") for pair in pairs)}
    return with_designations(
        term,
        (
            replace(d, **{name: values.get(d.text, "")}) if is_main(term, d.language) else d  # type: ignore[arg-type]
            for d in designations_of(term)
        ),
    )


def _with_field(term: Term, name: str, value: str) -> Term:
    fields = [field for field in term.details.fields if field.name != name or field.language]
    return replace(term, details=replace(term.details, fields=(*fields, *[Field(name, value)] * bool(value))))


def _with_links(term: Term, cells: Mapping[Column, str]) -> Term:
    links = list(term.details.links)
    if (cell := cells.get(Column("links"))) is not None:
        links = [link for link in links if not link.id] + list(map(link_from, listed(cell)))
    links += [
        link_to(value, MESH if mesh_id(value) else "mesh id")
        for value in listed(cells.get(Column("mesh"), ""))
    ]
    linked = {link.vocabulary for link in links if link.id}
    kept = tuple(dict.fromkeys(link for link in links if link.id or link.vocabulary not in linked))
    return replace(term, details=replace(term.details, links=kept))


def _with_passages(term: Term, cells: Mapping[Column, str]) -> Term:
    had = cells_of(term) if term.details.definitions or term.details.designations else {}
    for kind in ("definition", "context"):
        for language in dict.fromkeys(column.which for column in cells if column.kind.startswith(kind)):
            parts = (Column(kind, language), Column(f"{kind} source", language))
            text, source = (tidy(cells.get(part, had.get(part, ""))) for part in parts)
            if kind == "definition":
                term = with_definition(term, Passage(text, source, language))
            else:
                term = with_context(term, Passage(text, source)) if text or parts[0] in had else term
            if source and not text and cells.get(parts[1]):
                # A source of nothing is kept all the same.
                term = _with_field(term, "source", source)
    return term
