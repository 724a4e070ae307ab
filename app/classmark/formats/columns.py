"""What a table's headers mean, by their words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from classmark.formats import term_columns

NOTATIONS = ("nlm", "ddc", "lcc", "rvk", "bk")
# The column of our own exports that keeps an unreviewed class from coming back as ground truth.
CLASS_ORIGIN = "class origin"

# The roles that an import preview offers, with their captions.
ROLES = {
    "id": "Identifier",
    "title": "Title",
    "subtitle": "Subtitle",
    "authors": "Authors",
    "edition": "Edition",
    "year": "Year",
    "language": "Language",
    "series": "Series",
    "isbn": "ISBN",
    "text": "Abstract or summary",
    "subjects": "Subjects",
    "mesh": "MeSH headings",
    "nlm": "NLM number as supplied",
    "ddc": "DDC",
    "lcc": "LCC",
    "rvk": "RVK",
    "bk": "BK",
    "class": "Own class",
    "term": "Term",
    "variants": "Variants of the term",
    "note": "Note on the term",
    **term_columns.ROLES,
}

# Where several columns claim a role, the name that comes first here wins.
_ITEM_HEADERS = {
    "id": "id, identifier, record id, record number, record no, mms id, ppn, pmid, pubmed id, medline pmid,"
    " concept id, concept, cui, term id, control number, 001, biblionumber, bib id, bib number, bib no,"
    " system number, document id, doc id, eid, pui, embase accession id, accession number, oclc number,"
    " hrid, uuid, unique wos id, record key, identnummer, idn, id nummer, satznummer,"
    " systemnummer, datensatz id, katkey, kennung, begriffs id, e id, doi",
    "title": "title, titel, main title, title proper, haupttitel, hauptsachtitel, sachtitel, article title,"
    " document title, book title, buchtitel, primary title, title complete, title subtitle,"
    " 245, 245a, ti, titulo, titre",
    "subtitle": "subtitle, other title information, untertitel, titelzusatz, zusatz,"
    " zusatz zum sachtitel, 245b, subtitulo",
    "authors": "author, authors, author names, creator, creators, autor, autoren, autorin, autor in,"
    " verfasser, verfasserin, verfasser in, 100, 100a, au, auteur, contributors",
    "edition": "edition, auflage, ausgabe, ausgabebezeichnung, 250, 250a",
    "year": "year, publication year, year of publication, pub year, jahr, erscheinungsjahr,"
    " publication date, date of publication, copyright date, erscheinungsdatum, py, date issued, pub date",
    "language": "language, lang, language code, language of original document, article language,"
    " sprache, sprachcode, l code",
    "series": "series, series title, reihe, serie, schriftenreihe, gesamttitel, 490, 490a, is part of series",
    "isbn": "isbn, isbns, isbn 13, isbn 10, 020, 020a",
    "text": "abstract, summary, text, abstract note, abstract text, contents, table of contents, toc,"
    " zusammenfassung, inhalt, inhaltsangabe, inhaltsverzeichnis, kurzfassung, 520, 520a, 505, ab",
    "subjects": "subjects, subject, subject headings, subject heading, keywords plus,"
    " lcsh, gnd, keywords, keyword, author keywords, index keywords, manual tags, schlagwort, schlagworte,"
    " schlagworter, schlagwoerter, stichworter, stichwoerter, 650, 650a,"
    " emtree medical index terms major focus, emtree drug index terms major focus,"
    " emtree medical index terms, emtree drug index terms",
    "mesh": "mesh, mesh terms, mesh headings, mesh descriptors, medical subject headings, mh, 044c",
    "nlm": "nlm, supplied nlm, nlm supplied, nlm as supplied, 060, 060a, 045c",
    "ddc": "ddc, dewey, dewey decimal, 082, 082a, 045f",
    "lcc": "lcc, lc, library of congress, 050, 050a, 045a",
    "rvk": "rvk, regensburger verbundklassifikation, 045r",
    "bk": "bk, bkl, bcl, basisklassifikation, 045q",
    "class": "accepted class, class, classes, own class, local class, klasse, klassen, eigene klasse,"
    " eigene notation, lokale notation, systemstelle, class mark, class number, classification,"
    " klassifikation, systematik, notation, semantic type, semantic types, category, categories, kategorie,"
    " 096, 096a, local call number, call number, call no, permanent call number, item call number,"
    " shelf mark, signatur, signatura topografica, 852h, 952o, 099, 090, subject field, e domains",
    "term": "term, preferred term, terms, pref label, benennung, vorzugsbenennung, terminus, begriff,"
    " fachbegriff",
    "variants": "variants, variant, synonyms, synonym, alt label, varianten, synonyme",
    "note": "note, notes, definition, comment, anmerkung, bemerkung, notiz",
}
_SCHEME_HEADERS = {
    "id": "id, notation, class id, class, code, class number, number, klasse, systemstelle, nummer, uri",
    "label": "label, caption, name, pref label, heading, title, description, benennung, bezeichnung, titel",
    "parent": "parent, parent id, broader, parent class, oberklasse, ubergeordnet, oberbegriff",
    "note": "note, notes, scope note, definition, anmerkung, bemerkung, hinweis",
    "cancelled": "cancelled, canceled, deprecated, obsolete, status, gestrichen",
    "successors": "successors, successor, replaced by, nachfolger",
}
# `DDC-Notation`, `NLM call number`, `Notation (RVK)`
_AROUND_NOTATION = "number no nr nummer notation notationen class classification klassifikation callnumber"

# Words that change nothing, as in `Title Primary`, `dc.title[en]` and `CALL #(BIBLIO)`.
_NEUTRAL = re.compile(
    "primary|main|resource|instance|bib(lio|liographic)?|items?|record|reference|document|article|book|work"
    "|publication|full|names?|statements?|list|local|internal|permanent|effective|display|marc|field|dc|dcterms"
    "|contributor|description|identifier|subject|relation|iso|uri|original|the|of|[aet]|haupt"
)
# Words that make a column something else: `Journal title`, `Author address`, `Suggested class`.
_OTHER = re.compile(
    "second(ary)?|tertiary|quaternary|quinary|alternat\\w+|index|sort\\w*|short\\w*|abbrev\\w*|uniform|foreign"
    "|translat\\w+|journal|periodical|source|series|conference|host|first|last|group|address(es)?|e?mail|id"
    "|affiliations?|type|status|count|length|date|url|link|parent|broader|related|caption|label|origin|prefix"
    "|suffix|scheme|suggest\\w+|predicted|proposed|old|former|previous|supplied|temporary|patron|user|job"
)
# Added to the rank of a header that holds more words than a name: neutral ones, or any.
NEAR, LOOSE = 100, 1000

# The role and the rank that go with each header, by its key.
HeaderWords = Mapping[str, tuple[str, int]]


class Claim(NamedTuple):
    rank: int
    role: str


def key(header: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", header.casefold().replace("(s)", "")))


def _header_words(headers: Mapping[str, str]) -> HeaderWords:
    found = {}
    for role, names in headers.items():
        for rank, name in enumerate(map(key, names.split(","))):
            # Any other identifier is the source's own, and a DOI is not always there.
            found[name] = role, 5 * NEAR if name == "doi" else rank
            if role in NOTATIONS:
                for word in _AROUND_NOTATION.split():
                    found[name + word] = found[word + name] = role, rank
    return found


ITEM_WORDS = _header_words(_ITEM_HEADERS)
SCHEME_WORDS = _header_words(_SCHEME_HEADERS)


def claim(header: str, words: HeaderWords) -> Claim:
    """The role that a header asks for; of two headers, the one with the lower rank has the better claim."""
    if len(header) >= 80:
        return Claim(0, "")
    if found := words.get(key(header)):
        return Claim(found[1], found[0])
    spaced = re.sub(r"\[.*\]|\(s\)|(?<=[a-z])(?=[A-Z][a-z])", " ", header.replace("#", " number "))
    parts = [key(part) for part in re.findall(r"[^\W_]+", spaced)]
    claims = []
    for first in range(len(parts)):
        for stop in range(first + 1, len(parts) + 1):
            name, rest = "".join(parts[first:stop]), parts[:first] + parts[stop:]
            found = words.get(name) or words.get(name.removesuffix("s"))
            if found and not any(map(_OTHER.fullmatch, rest)):
                distance = NEAR if all(map(_NEUTRAL.fullmatch, rest)) else LOOSE
                # In `dc.subject.mesh` and `dc.identifier.isbn`, the last word tells most.
                claims.append((distance, -stop, first, Claim(distance + found[1], found[0])))
    return min(claims)[-1] if claims else Claim(0, "")


def recognised(cells: Iterable[str], words: HeaderWords) -> int:
    """How many roles a row would fill if it were the header."""
    claims = (claim(cell, words) for cell in cells if cell.count(" ") < 8 and cell)
    return len({role for rank, role in claims if role and rank < LOOSE})
