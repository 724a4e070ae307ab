"""PubMed's "Abstract (text)", which is prose."""

import re
from collections.abc import Iterator

from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading, ReadOptions
from classmark.formats import originals
from classmark.formats.records import BadRecordError, blank, blocks, each
from classmark.formats.source import Source, tidy
from classmark.formats.values import year_in

_PROSE_END = re.compile(r"^PMID: (\d+)", re.MULTILINE)
_NOT_ABSTRACT = re.compile(
    r"Author information:|Collaborators:|Comment (?:in|on)|Erratum (?:in|for)|Update (?:in|of)|Copyright|©"
    r"|Conflict of interest|DOI:|PMC?ID:|\[Article in"
)


def is_prose(source: Source) -> bool:
    return bool(re.match(r"\s*\d+\. \S", source.opening) and _PROSE_END.search(source.opening))


def _prose_records(source: Source) -> Iterator[list[str]]:
    """Paragraphs from a numbered citation to the PMID; notices can follow that."""
    paragraphs: list[str] = []
    for lines in blocks(source, blank):
        if paragraphs or re.match(r"\d+\. ", lines[0]):
            paragraphs.append("\n".join(lines))
            if _PROSE_END.search(paragraphs[-1]):
                yield paragraphs
                paragraphs = []
    if paragraphs:
        yield paragraphs


def _prose_entry(position: int, paragraphs: list[str]) -> Entry:
    pmid = _PROSE_END.search(paragraphs[-1])
    citation, *rest = [tidy(part) for part in paragraphs if not _NOT_ABSTRACT.match(part)]
    if pmid is None or not rest:
        raise BadRecordError("The record has no title or no PMID; the file may be cut off.")
    authors = re.sub(r"\(\d+\)", "", "".join(rest[1:2])).rstrip(".").split(", ")
    document = Document(
        pmid[1],
        rest[0],
        authors=tuple(filter(None, authors)),
        year=year_in(citation),
        text=" ".join(rest[2:]),
        original=originals.pack(originals.Syntax.DETAILS, f"N1  - {citation.partition(' ')[2]}".encode()),
    )
    return Entry(position, document)


def read_prose(source: Source, options: ReadOptions) -> Reading:
    note = "PubMed's abstract text has no MeSH headings. To get them, save the search in PubMed format."
    return Reading("PubMed abstracts", each(_prose_records(source), _prose_entry), notes=[note])
