"""Text with no markup: abstracts, or a bare list of terms or of ISBNs."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from classmark.domain.items import Document, Term
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.domain.scheme import Kind
from classmark.formats.columns import key
from classmark.formats.records import blank, blocks
from classmark.formats.source import Source, tidy
from classmark.formats.values import isbns_in

_LONGEST_TITLE = 300
_LONGEST_WRAPPED_LINE = 120
_ISBN_LINE = re.compile(r"(?i)(?:isbn:?)?\s*(?:(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX])?\s*")
_BULLET = re.compile(r"^\s*(?:[-*•–]|\d{1,5}[.)])\s+")


def _heads(line: str, lines: list[str]) -> bool:
    """Whether the line can be the title of the text in `lines`."""
    return len(line) <= _LONGEST_TITLE and 1.2 * len(line) < sum(map(len, lines))


def document_of(lines: list[str], identifier: str = "") -> Document:
    """The first line is the title unless it runs on into the second."""
    first, *rest = lines
    widest = max(map(len, lines))
    wrapped = widest <= _LONGEST_WRAPPED_LINE and len(first) > 0.8 * widest and not first.endswith(".")
    runs_on = bool(rest) and bool(rest[0].strip()) and (wrapped or rest[0].lstrip()[:1].islower())
    if runs_on or not _heads(first, rest):
        return Document(identifier, text=tidy(" ".join(lines)))
    return Document(identifier, tidy(first), text=tidy(" ".join(rest)))


def _abstracts(source: Source) -> Iterator[list[str]]:
    """Blank lines part abstracts; without any, each long line is one. A title stays with its text."""
    lines = source.opening.strip().split("\n")
    by_line = all(map(str.strip, lines)) and sum(map(len, lines)) > _LONGEST_WRAPPED_LINE * len(lines)
    title = ""
    for block in blocks(source, (lambda line: True) if by_line else blank):
        if title and _heads(title, block):
            yield [title, "", *block]
            title = ""
            continue
        if title:
            yield [title]
        title = block[0] if len(block) == 1 and len(block[0]) <= _LONGEST_TITLE else ""
        if not title:
            yield block
    if title:
        yield [title]


def _is_term_list(source: Source) -> bool:
    lines = [line.split() for line in source.opening.split("\n") if line.strip()]
    termlike = sum(len(words) <= 6 and not words[-1].endswith((".", ",", ";")) for words in lines)
    return len(lines) > 1 and termlike >= 0.8 * len(lines)


def is_isbn_list(source: Source) -> bool:
    lines = [line for line in source.opening.split("\n") if line.strip()]
    return bool(lines) and sum(map(bool, map(_ISBN_LINE.fullmatch, lines))) > 0.8 * len(lines)


def read_isbns(source: Source, options: ReadOptions) -> Reading:
    entries = (
        Entry(number, Document(isbns=isbns))
        if (isbns := isbns_in([line]))
        else Skipped(number, f"“{tidy(line)[:40]}” is no ISBN.")
        for number, line in enumerate(source.lines(), 1)
        if line.strip() and key(line) != "isbn"
    )
    return Reading("list of ISBNs", entries)


def read(source: Source, options: ReadOptions) -> Reading:
    if _is_term_list(source):
        lines = enumerate(source.lines(), 1)
        terms = (Entry(number, Term(tidy(_BULLET.sub("", line)))) for number, line in lines if line.strip())
        return Reading("list of terms", terms, Kind.TERMS, notes=["Each line was taken as one term."])

    def entries() -> Iterator[Entry | Skipped]:
        abstracts = _abstracts(source)
        first = list(islice(abstracts, 2))
        identifier = source.name.partition(".")[0] if len(first) == 1 else ""
        for position, lines in enumerate(chain(first, abstracts), 1):
            yield Entry(position, document_of(lines, identifier))

    return Reading("plain text", entries())
