"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from classmark.domain.reading import Entry, Reading, ReadOptions
from classmark.formats.citations import Layout, document_of
from classmark.formats.records import BadRecordError, each
from classmark.formats.source import NOT_TEXT, Source, tidy
from classmark.formats.values import keywords

_LAYOUT = Layout(
    """kind: @kind; id: pmid, unique-id; key: @key; title: title; subtitle: subtitle; authors: author;
    editors: editor; edition: edition; year: year, date; language: language, langid; series: series;
    isbn: isbn; text: abstract; subjects: author_keywords + keywords + keywords-plus; volume: volume;
    journal: journal, journaltitle, booktitle; issue: number; pages: pages; doi: doi; issn: issn;
    publisher: publisher; address: affiliation; notes: note"""
)


def recognise(source: Source) -> bool:
    return re.search(r"^\s*@[A-Za-z]+ ?[{(][^\n=]*,\s*[\w-]+\s*=", source.opening, re.MULTILINE) is not None


def _blocks(source: Source) -> Iterator[Any]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = parse_string(NOT_TEXT.sub("", source.whole().decode(source.encoding, "replace")))
    strings = {string.key: string.value for string in library.strings}
    for block in library.blocks:
        # A key or a field that comes twice is no reason to lose a record.
        sound = getattr(block, "ignore_error_block", None) or block
        for field in getattr(sound, "fields", ()):
            field.value = strings.get(field.value, field.value)
        if isinstance(sound, model.Entry | model.ParsingFailedBlock):
            yield sound


def _plain(latex: str) -> str:
    if "\\" in latex:
        from pylatexenc.latex2text import LatexNodes2Text

        logging.getLogger("pylatexenc").setLevel(logging.ERROR)
        # Databases leave these two unescaped, and LaTeX would drop the rest of the line.
        escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)
        try:
            latex = LatexNodes2Text().latex_to_text(escaped)
        except Exception:  # it has no error of its own for broken LaTeX
            raise BadRecordError(f"“{latex[:40]}” holds LaTeX that cannot be read.") from None
    return tidy(latex.replace("{", "").replace("}", ""))


def _entry(position: int, block: Any, class_field: str) -> Entry:
    if not hasattr(block, "fields"):
        raise BadRecordError(f"The entry on line {block.start_line + 1} is damaged; a brace may be missing.")
    fields = {"@kind": [block.entry_type], "@key": [block.key]}
    for field in block.fields:
        name, text = field.key.lower(), re.sub(r'(?s)^"(.*)"$', r"\1", str(field.value))
        if name in _LAYOUT.places or name == class_field:
            parts = re.split(r"\s+and\s+(?![^{]*\}(?!$))", text) if name in ("author", "editor") else [text]
            found = list(map(_plain, parts))
            fields.setdefault(name, []).extend(keywords(found[0]) if "keywords" in name else found)
    classes = tuple(filter(None, fields.pop(class_field, ())))
    return Entry(position, document_of(_LAYOUT.values(lambda name: fields.get(name, ()))), classes)


def read(source: Source, options: ReadOptions) -> Reading:
    name = options.class_field.strip().lower()
    entries = each(_blocks(source), lambda position, block: _entry(position, block, name))
    return Reading("BibTeX", entries, class_field=name, class_fields=("keywords", "groups"))
