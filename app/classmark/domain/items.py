"""The three things that can be classified: documents, terms and occurrences."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import lru_cache

from classmark.domain.headings import Heading
from classmark.domain.terms import Term as Term


# Each of a book's many occurrences asks for the body, and would copy the whole of it.
@lru_cache(maxsize=64)
def _joined(title: str, text: str) -> str:
    return f"{title} {text}"


@dataclass(frozen=True, slots=True)
class Document:
    """A catalogue record or an abstract."""

    source_id: str = ""
    title: str = ""
    subtitle: str = ""
    authors: tuple[str, ...] = ()
    edition: str = ""
    year: str = ""
    language: str = ""
    series: str = ""
    isbns: tuple[str, ...] = ()
    text: str = ""
    # The primary heading comes first; subdivisions follow their heading after "--".
    subjects: tuple[str, ...] = ()
    # (system, value as found), the system being nlm, ddc, lcc, rvk or bk.
    notations: tuple[tuple[str, str], ...] = ()
    # The record as its file had it, for write-back. A case-base loads it only for an export.
    original: bytes = field(default=b"", compare=False, repr=False)
    # Unique among all items of a case-base, and never reused; 0 until stored.
    id: int = 0
    # The code of the catalogue whose identifier `source_id` is: MARC's 003.
    source: str = ""
    # Where a record that was looked up, or a reference, came from, in words for the screen.
    supplier: str = ""
    # What it files under: "person", "body" or "meeting", whose name is the first of `authors`; "title" for an
    # edited work; empty where the record does not say.
    main_entry: str = ""
    # The persons and bodies that it is about, and its geographic headings.
    about: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    serial: bool = False
    # A whole call number that another library gave it, such as "WL 356 C244 2020".
    supplied_call_number: str = ""
    # The MeSH that it came with, and the MeSH that a curator saved. Both also stand in `subjects`.
    headings: tuple[Heading, ...] = ()
    accepted_headings: tuple[Heading, ...] = ()
    # Where each page of a full text starts in `body`, and the number that the first of them bears.
    page_starts: tuple[int, ...] = ()
    first_page: int = 0

    def page_at(self, offset: int) -> int:
        """The page on which this place in the body stands; 0 where that is unknown."""
        return max(self.first_page + bisect_right(self.page_starts, offset) - 1, 0) if self.page_starts else 0

    @property
    def body(self) -> str:
        """The text that occurrences point into, laid out as PubTator counts it."""
        return _joined(self.title, self.text) if self.title and self.text else self.title or self.text

    @property
    def name(self) -> str:
        """What to call it on screen, even when it has no title."""
        title = f"{self.title} : {self.subtitle}" if self.subtitle else self.title
        notations = ", ".join(f"{system.upper()} {value}" for system, value in self.notations)
        isbn = f"ISBN {self.isbns[0]}" if self.isbns else ""
        return title or self.text[:120] or notations or isbn or self.source_id

    @property
    def public_id(self) -> str:
        """Its id in suggestion and decision files."""
        return self.source_id or f"#{self.id}"


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A term at `start:end` of a document's body."""

    document: Document
    start: int
    end: int
    # The id of its term, or 0 where it is grouped with nothing.
    term: int = 0
    id: int = 0

    @property
    def name(self) -> str:
        return self.document.body[self.start : self.end]

    @property
    def public_id(self) -> str:
        return f"{self.document.public_id}:{self.start}-{self.end}"


Item = Document | Term | Occurrence
