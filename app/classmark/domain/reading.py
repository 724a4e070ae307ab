"""What a file of items yields, whatever its format."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from classmark.domain.items import Document, Term
from classmark.domain.scheme import Kind, SchemeClass


@dataclass(frozen=True, slots=True)
class Span:
    """An annotation that a file brings, as offsets into its document's body."""

    start: int
    end: int
    classes: tuple[str, ...] = ()
    concept: str = ""
    unreviewed: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """One record that was read."""

    # Its line or row in a text or table, else its number in the file; from 1.
    position: int
    item: Document | Term
    # As found: the scheme decides which of them are classes.
    classes: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()
    # What had to be mended, as sentences.
    repairs: tuple[str, ...] = ()
    # Its classes were accepted in bulk, and come back in one of our own exports.
    unreviewed: bool = False
    # What looks damaged and could not be mended, as sentences.
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Skipped:
    """One record or annotation that could not be read."""

    position: int
    reason: str
    # A table's row, packed as in `Document.original`, so that an export of every row can hold it.
    original: bytes = field(default=b"", compare=False, repr=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    # The column or field that holds the library's own class; empty for the format's default.
    class_field: str = ""
    # Corrections to how a table's columns are understood: header -> role ("" ignores the column).
    roles: Mapping[str, str] = field(default_factory=dict)
    # The target scheme's notation system, which tells a record's default class field.
    notation: str = ""
    # Take the file as plain text or a list of terms, however structured it looks.
    plain: bool = False
    # Filters for terminologies; empty keeps all.
    languages: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reading:
    """An opened file. `entries` streams, and can be walked once."""

    format: str
    entries: Iterator[Entry | Skipped]
    # TERMS for term lists and annotated text: their classes are classes of terms.
    kind: Kind = Kind.DOCUMENTS
    # A table's headers in order, each with its role ("" where it is only carried along).
    columns: tuple[tuple[str, str], ...] = ()
    # Where the classes came from, and the other fields that could be chosen.
    class_field: str = ""
    class_fields: tuple[str, ...] = ()
    # Classes that the file defines for its own entries, as an ontology does.
    scheme_classes: tuple[SchemeClass, ...] = ()
    # Sentences about the whole file. A reader may add to them until `entries` ends.
    notes: list[str] = field(default_factory=list)
