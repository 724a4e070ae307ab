"""A call number's parts, a library's way of making them, and the number for a book on a given shelf."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import count
from string import ascii_lowercase

from classmark.domain import cutters, table_g
from classmark.domain.identity import is_copy
from classmark.domain.items import Document
from classmark.domain.notations import nlm

_MARK = re.compile(r"(\.?[A-Z]{1,3}\d+|[A-Z]{3,8})([A-Za-z0-9]*)")
_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)")
_DATE = re.compile(rf"{_YEAR.pattern}[a-z]{{0,2}}")
# NLM writes these without their space. The first two kinds have a title mark in place of a cutter.
_BY_TITLE_MARK = ("W 1", "ZW 1", "W 3")
_UNSPACED = (*_BY_TITLE_MARK, "W 2")


@dataclass(frozen=True, slots=True)
class CallNumber:
    class_id: str
    # A Table G code.
    place: str = ""
    cutter: str = ""
    work_mark: str = ""
    year: str = ""
    # A volume or copy, or whatever else follows.
    rest: str = ""
    # A collection, such as Ref.
    prefix: str = ""

    @property
    def class_part(self) -> str:
        # After a prefix, `W1` alone would be taken for a cutter.
        unspaced = self.class_id in _UNSPACED and not self.prefix
        written = self.class_id.replace(" ", "") if unspaced else self.class_id
        return f"{written} {self.place}".strip()

    @property
    def item_part(self) -> str:
        return " ".join(filter(None, (self.cutter + self.work_mark, self.year, self.rest)))

    def __str__(self) -> str:
        return " ".join(filter(None, (self.prefix, self.class_part, self.item_part)))


@lru_cache(maxsize=10_000)
def _spelling(class_id: str) -> re.Pattern[str]:
    spaced = r"[\s/']*".join("[.,]" if c == "." else re.escape(c) for c in class_id.replace(" ", ""))
    return re.compile(rf"(?<![A-Z\d])(?i:{spaced})(?!\.?\d)")


@lru_cache(maxsize=50_000)
def parts_of(call_number: str, class_id: str) -> CallNumber | None:
    """However the class is spaced or cased there; None if it is a call number of another class."""
    found = _spelling(class_id).search(call_number) if call_number else None
    if not class_id or not found:
        return None
    words = call_number[found.end() :].split()
    place = cutter = work_mark = year = ""
    if words and class_id not in _BY_TITLE_MARK and table_g.CODE.fullmatch(words[0].lstrip(".")):
        place = words.pop(0).lstrip(".")
    if words and (mark := _MARK.fullmatch(words[0])):
        cutter, work_mark = mark.groups()
        del words[0]
    if words and _DATE.fullmatch(words[0]):
        year = words.pop(0)
    prefix = call_number[: found.start()].strip()
    return CallNumber(class_id, place, cutter, work_mark, year, " ".join(words), prefix)


class Cutter(StrEnum):
    # M85
    TABLE = "table"
    # MUL, as many hospital libraries have it.
    LETTERS = "letters"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Policy:
    """What follows the class. The defaults are NLM's practice."""

    cutter: Cutter = Cutter.TABLE
    work_mark: bool = True
    year: bool = True
    # Whether classes that take a Table G code get one.
    place: bool = True
    prefix: str = ""

    @property
    def class_only(self) -> bool:
        return self.cutter is Cutter.NONE and not self.year

    def allows(self, number: CallNumber) -> bool:
        """Whether the number looks like one of the library's own."""
        dated = self.year and not nlm.is_serial_form(number.class_id)
        alike = (_style(number), bool(number.year), number.prefix) == (self.cutter, dated, self.prefix)
        return alike and (self.work_mark or not number.work_mark) and (self.place or not number.place)


def _style(number: CallNumber) -> Cutter:
    return Cutter.NONE if not number.cutter else Cutter.LETTERS if number.cutter.isalpha() else Cutter.TABLE


CLASS_ONLY = Policy(Cutter.NONE, work_mark=False, year=False, place=False)


def guess_policy(shelf: Sequence[tuple[Document, CallNumber]]) -> Policy:
    """What most of a library's own call numbers do."""
    numbers = [number for _, number in shelf]
    authored = [number for document, number in shelf if number.cutter and cutters.author_entry(document)]
    books = [number for number in numbers if not nlm.is_serial_form(number.class_id)] or numbers
    style = Counter(map(_style, books)).most_common(1)[0][0]
    prefix, prefixed = Counter(number.prefix for number in books).most_common(1)[0]
    return Policy(
        style,
        # Only a book with an author has one, and a table's authors are often editors.
        work_mark=style is Cutter.TABLE and sum(bool(n.work_mark) for n in authored) * 4 >= len(authored),
        year=sum(bool(number.year) for number in books) * 2 > len(books),
        place=style is Cutter.TABLE or any(number.place for number in books),
        prefix=prefix if prefixed * 2 > len(books) else "",
    )


@dataclass(frozen=True, slots=True)
class _Filing:
    """How a book files in one class."""

    entry: str
    title: str
    # What orders the books that share a cutter; empty where the cutter is the title's.
    work: str
    by_subject: bool
    surnames: frozenset[str]

    @classmethod
    def of(cls, document: Document, class_id: str) -> "_Filing":
        title = cutters.filing_title(document)
        author = cutters.author_entry(document)
        # A serial files under its title, unless it is a body's own.
        if (
            author
            and class_id in _BY_TITLE_MARK
            and not cutters.is_body(document.authors[0], document.main_entry)
        ):
            author = ""
        subject = cutters.subject_entry(document, class_id)
        work = (author or title) if subject else title if author else ""
        surnames = frozenset(cutters.person(name).partition("\t")[0] for name in document.authors)
        return cls(subject or author or title, title, work, bool(subject), surnames)

    def is_edition_of(self, other: "_Filing") -> bool:
        same_maker = cutters.same_entry(self.entry, other.entry) or bool(self.surnames & other.surnames)
        return bool(self.title) and self.title == other.title and same_maker


class ClassShelf:
    """The books of one class, among which a new one must file."""

    def __init__(self, class_id: str, books: Iterable[tuple[Document | None, str]] = ()) -> None:
        self.class_id = class_id
        # By place and the cutter's first letter: only these compete for a cutter.
        self._runs: defaultdict[tuple[str, str], list[tuple[_Filing, CallNumber]]] = defaultdict(list)
        self._by_title: defaultdict[str, list[tuple[_Filing, CallNumber]]] = defaultdict(list)
        self._taken: dict[str, Document | None] = {}
        self._last: tuple[Document, _Filing] | None = None
        for document, call_number in books:
            self.add(document, call_number)

    def _filing(self, document: Document) -> _Filing:
        """A book is asked about several times running."""
        if not self._last or self._last[0] is not document:
            self._last = document, _Filing.of(document, self.class_id)
        return self._last[1]

    def add(self, document: Document | None, call_number: str) -> None:
        """Without its book, a number only counts as taken."""
        if number := parts_of(call_number, self.class_id):
            self._taken[_identity(number)] = document
            if number.cutter and document:
                book = self._filing(document), number
                self._runs[number.place, number.cutter.lstrip(".")[0]].append(book)
                self._by_title[book[0].title].append(book)

    def other_edition(self, document: Document) -> CallNumber | None:
        """The call number of the latest other edition."""
        filing = self._filing(document)
        editions = [n for other, n in self._by_title.get(filing.title, ()) if filing.is_edition_of(other)]
        return max(editions, key=lambda number: number.year, default=None)

    def new_number(self, document: Document, policy: Policy, place: str = "") -> CallNumber:
        filing = self._filing(document)
        dated = policy.year and not document.serial and not nlm.is_serial_form(self.class_id)
        number = CallNumber(self.class_id, place, year=_year(document) * dated, prefix=policy.prefix)
        if policy.class_only:
            return number
        if policy.cutter is Cutter.NONE:
            return self.unique(number, document)
        if edition := self.other_edition(document):
            marks = {
                "cutter": edition.cutter,
                "work_mark": edition.work_mark,
                "place": edition.place or place,
            }
            return self.unique(replace(number, **marks), document)
        if policy.cutter is Cutter.LETTERS:
            word = re.sub("[^a-z]", "", filing.entry).upper()
            options = [replace(number, cutter=word[:length]) for length in range(3, 7)]
            return self.unique(next((n for n in options if not self.has(n)), options[0]), document)
        by_title = self.class_id in _BY_TITLE_MARK
        cutter = cutters.title_mark(filing.entry) if by_title else cutters.cutter_of(filing.entry)
        run = self._runs.get((place, cutter[:1]), [])
        # A book that was cuttered for something else than its entry tells nothing of the order.
        ordered = [
            (f.entry, n.cutter.lstrip(".")) for f, n in run if cutters.cutter_of(f.entry)[:1] == cutter[0]
        ]
        cutter = cutters.fitted(cutter, filing.entry, ordered, (n.cutter.lstrip(".") for _, n in run))
        sharing = [(f.work, n.work_mark) for f, n in run if n.cutter.lstrip(".") == cutter]
        number = replace(number, cutter=cutter)
        # Without work marks, one is still the way to tell apart two books of one author and year.
        if cutter and ((policy.work_mark and not by_title) or self.has(number)):
            number = replace(number, work_mark=_work_mark(filing, sharing))
        return self.unique(number, document)

    def has(self, number: CallNumber) -> bool:
        return _identity(number) in self._taken

    def unique(self, number: CallNumber, document: Document) -> CallNumber:
        """The number itself if it is free, or else with a year, a letter after the year, or a number.

        A further copy of a book stands beside the first, as c.2.
        """
        if not self.has(number):
            return number

        def options() -> Iterator[CallNumber]:
            yield number
            if year := number.year[:4] or _year(document):
                yield from (replace(number, year=year + letter) for letter in ("", *ascii_lowercase))
            yield from (replace(number, rest=f"{number.rest} no.{n}".strip()) for n in count(2))

        def copies(first: CallNumber) -> Iterator[CallNumber]:
            yield first
            if (holder := self._taken[_identity(first)]) and is_copy(holder, document):
                yield from (replace(first, rest=f"{first.rest} c.{n}".strip()) for n in count(2))

        return next(option for first in options() for option in copies(first) if not self.has(option))


def bearing_on(book: Document, class_id: str, shelf: Iterable[tuple[int, str, str, str]]) -> Iterator[int]:
    """Of a class's (id, call number, title, language), those that may be its editions or rival its cutter."""
    filing = _Filing.of(book, class_id)
    initial = cutters.cutter_of(filing.entry)[:1]
    for item, call_number, title, language in shelf:
        number = parts_of(call_number, class_id)
        rival = number and number.cutter.lstrip(".")[:1] == initial
        if rival or cutters.without_article(title, language) == filing.title:
            yield item


def example(policy: Policy, notation: str) -> str:
    """The number of Müller's "Heart care in Germany"."""
    book = Document(title="Heart care in Germany", authors=("Müller, Jo",), year="2024")
    class_id = {"lcc": "RC681", "ddc": "616.12", "rvk": "YB 8000"}.get(notation, "WG 11")
    place = "GG4" if policy.place and notation == "nlm" else ""
    return str(ClassShelf(class_id).new_number(book, policy, place))


def _identity(number: CallNumber) -> str:
    return f"{number.prefix} {number.place} {number.item_part.lstrip('.')}".upper()


def _year(document: Document) -> str:
    """Or else the year in which its LC call number ends, as in a bare list of books to reclass."""
    old = (
        value.rpartition(" ")[2]
        for system, value in document.notations
        if system == "lcc" and value.count(" ") > 1
    )
    found = _YEAR.search(document.year) or next(filter(None, map(_YEAR.match, old)), None)
    return found[0] if found else ""


def _work_mark(filing: _Filing, sharing: Sequence[tuple[str, str]]) -> str:
    """The work's first letter, and more where the cutter's other (work, mark) pairs need it."""
    word = re.sub("[^a-z]", "", filing.work)
    marks = {mark.lower() for _, mark in sharing}
    alike = [(work, mark.lower()) for work, mark in sharing if mark[:1].lower() == word[:1]]
    if not alike:
        return word[:1].upper() if filing.by_subject else word[:1]
    options = [word[:1], word[:2], *(word[:1] + letter for letter in ascii_lowercase), word[:3], word[:4]]
    free = [option for option in options if option not in marks] if word else []
    fitting = (m for m in free if all((mark < m) == (work < filing.work) for work, mark in alike))
    mark = next(fitting, None) or next(iter(free), word[:1])
    return mark.upper() if filing.by_subject else mark
