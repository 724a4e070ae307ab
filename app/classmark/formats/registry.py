"""Which format a file is in, told by its content. A new format is one module and one row here.

The modules are light; each imports its library only when a file needs it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import Reading, ReadOptions, Skipped
from classmark.domain.scheme import SchemeClass
from classmark.formats import (
    annif,
    bibtex,
    concepts,
    csv_file,
    mesh,
    multiterm,
    obo,
    pica,
    plain_text,
    pubmed,
    pubtator,
    record_xml,
    skos,
    standoff,
    table_items,
    table_scheme,
    tagged,
    tbx,
    text_files,
    umls,
    unsupported,
    xlsx,
)
from classmark.formats.columns import ITEM_WORDS, SCHEME_WORDS, HeaderWords
from classmark.formats.marc import reading as marc
from classmark.formats.records import checked
from classmark.formats.roles import guess_roles
from classmark.formats.source import Source
from classmark.formats.table import Table

Recognise = Callable[[Source], object]
Concepts = Callable[[Source], Iterable[concepts.Concept | Skipped]]


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    recognise: Recognise
    read: Callable[[Source, ReadOptions], Reading]
    read_scheme: Callable[[Source], list[SchemeClass]] | None = None


def _scheme_of(found: Concepts) -> Callable[[Source], list[SchemeClass]]:
    return lambda source: concepts.as_scheme(found(source), source.name)


def _terminology(name: str, recognise: Recognise, found: Concepts, tree: bool = False) -> Format:
    read = concepts.hierarchy_as_reading if tree else concepts.as_reading
    return Format(
        name, recognise, lambda source, options: read(name, found(source), options), _scheme_of(found)
    )


# The first that recognises a file reads it. Tables and plain text have no mark, and come after these.
FORMATS = (
    Format("MARC", marc.file_of, marc.read),
    _terminology("TBX", tbx.recognise, tbx.concepts),
    _terminology("MultiTerm", multiterm.recognise, multiterm.concepts),
    Format("MeSH XML", mesh.recognise, mesh.read, mesh.read_scheme),
    Format("SKOS", skos.recognise, skos.read, _scheme_of(skos.concepts)),
    Format("PICA+", pica.recognise, pica.read),
    Format("BioC", standoff.is_bioc, standoff.read_bioc),
    Format("XML records", record_xml.schema_of, record_xml.read),
    Format("tagged references", tagged.dialect_of, tagged.read),
    Format("BibTeX", bibtex.recognise, bibtex.read),
    Format("brat", standoff.is_brat, standoff.read_brat),
    Format("PubMed abstracts", pubmed.is_prose, pubmed.read_prose),
    Format("PubTator", pubtator.recognise, pubtator.read),
    Format("UMLS", umls.is_concepts, umls.read),
    Format("UMLS semantic types", umls.is_types, umls.types_as_reading, umls.read_types),
    _terminology("OBO", obo.recognise, obo.concepts, tree=True),
    _terminology("Annif vocabulary", annif.is_vocabulary, annif.concepts, tree=True),
    Format("Annif corpus", annif.is_corpus, annif.read_corpus),
    Format("a list of ISBNs", plain_text.is_isbn_list, plain_text.read_isbns),
)


def _format_of(source: Source) -> Format | None:
    """None for a table or plain text."""
    if text_files.is_full_text(source):
        return Format("a full text", text_files.is_full_text, text_files.read_full_text)
    if xlsx.recognise(source):
        return None
    refusal = unsupported.by_signature(source)
    if not refusal:
        if found := next((format for format in FORMATS if format.recognise(source)), None):
            return found
        refusal = unsupported.by_text(source)
    if refusal:
        raise ClassmarkError(refusal)
    return None


def _table(source: Source, words: HeaderWords) -> Table:
    return (xlsx.open_table if xlsx.recognise(source) else csv_file.open_table)(source, words)


def _refuse_unless_plain(source: Source) -> None:
    if format := _format_of(source):
        raise ClassmarkError(f"{source.name} is {format.name}; import it by itself.")
    unsupported.refuse_structure(source)


def _read(path: Path, options: ReadOptions) -> Reading:
    if path.is_dir():
        release = next(iter(sorted([*path.glob("MRCONSO.RRF*"), *path.glob("META/MRCONSO.RRF*")])), None)
        if release is None:
            return text_files.read_folder(path, options, _refuse_unless_plain)
        path = release
    source = Source(path)
    if options.plain and not (unsupported.by_signature(source) or text_files.is_full_text(source)):
        return plain_text.read(source, options)
    if format := _format_of(source):
        return format.read(source, options)
    if xlsx.recognise(source) or options.roles or csv_file.is_table(source, ITEM_WORDS):
        return table_items.read(_table(source, ITEM_WORDS), options)
    unsupported.refuse_structure(source)
    return plain_text.read(source, options)


def read(path: Path, options: ReadOptions | None = None) -> Reading:
    """The items in a file, or in a folder of texts."""
    reading = _read(path, options or ReadOptions())
    return replace(reading, entries=map(checked, reading.entries))


def read_table(path: Path, words: HeaderWords = ITEM_WORDS) -> Table:
    """The rows of a CSV, TSV or XLSX file, under the row that holds most of `words`."""
    source = Source(path)
    if format := _format_of(source):
        raise ClassmarkError(f"{source.name} is {format.name}, not a table.")
    return _table(source, words)


def is_scheme_table(path: Path, options: ReadOptions) -> bool:
    """Whether the file is a table of classes with their captions, and not one of items."""
    if path.is_dir() or options.class_field or options.roles:
        return False
    source = Source(path)
    if _format_of(source) or not (xlsx.recognise(source) or csv_file.is_table(source, SCHEME_WORDS)):
        return False
    headers = _table(source, SCHEME_WORDS).headers
    of_items = table_items.CONTENT.intersection(guess_roles(headers, ITEM_WORDS))
    return not of_items and {"id", "label"} <= set(guess_roles(headers, SCHEME_WORDS))


def read_scheme(path: Path) -> list[SchemeClass]:
    source = Source(path)
    format = _format_of(source)
    if format is None:
        classes = table_scheme.read_scheme(_table(source, SCHEME_WORDS))
    elif format.read_scheme:
        classes = format.read_scheme(source)
    else:
        raise ClassmarkError(f"{source.name} is {format.name}, which holds no scheme; import it instead.")
    if not classes:
        raise ClassmarkError(f"{source.name} holds no classes.")
    return classes
