"""NLM's Table G: the codes that arrange some classes by place."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from classmark.domain.items import Document
from classmark.domain.places import resource

# A region's letter, a country's or state's, and digits. `.1` and `.2` add a county and a city.
CODE = re.compile(r"[ADFGHJKLMP][A-Z]\d{1,2}(?:\.[12])?")


@dataclass(frozen=True, slots=True)
class Place:
    code: str
    name: str
    # Seen on NLM's pages or in its records, or given by the library. The others are from memory.
    confirmed: bool


@lru_cache(maxsize=20_000)
def _folded(name: str) -> str:
    """Alike for `Africa, Eastern` and `Eastern Africa`."""
    return " ".join(reversed(unicodedata.normalize("NFC", name).casefold().strip(" .").split(", ")))


@cache
def _built_in() -> tuple[tuple[Place, tuple[str, ...]], ...]:
    lines = resource("shelving", "table-g.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    return tuple(
        (Place(code, names.split(" | ")[0], confirmed == "yes"), tuple(names.split(" | ")))
        for code, confirmed, names in rows
    )


class TableG:
    def __init__(self, corrections: Mapping[str, str] | None = None) -> None:
        """`corrections` are the library's own codes by place. One holds for the place's other names too."""
        own = {_folded(name): Place(code, name, True) for name, code in (corrections or {}).items()}
        self._by_name = {
            _folded(name): own.get(_folded(place.name), place)
            for place, names in _built_in()
            for name in names
        } | own
        self.places = sorted(set(self._by_name.values()), key=lambda place: (place.code, place.name))

    def of_code(self, code: str) -> Place | None:
        return max((p for p in self.places if p.code == code), key=lambda p: p.confirmed, default=None)

    def place_of(self, document: Document) -> Place | None:
        """The first geographic heading that the table has."""
        return next(filter(None, map(self._by_name.get, _candidates(document))), None)


def _candidates(document: Document) -> Iterator[str]:
    for heading in document.places:
        yield _folded(heading)
        # `Leeds (England)` lies in its qualifier; `Germany (West)` is a part of its name.
        name, _, qualifier = heading.rstrip(").").partition(" (")
        yield from map(_folded, [*qualifier.split(", "), name])
    # A table does not mark its geographic headings, but such a heading is a place's name and no more.
    for subject in document.subjects:
        yield from map(_folded, subject.split("--"))


@cache
def _uncorrected() -> TableG:
    return TableG()


def place_of(document: Document) -> str:
    """The built-in code for the document's place; empty if it has none."""
    place = _uncorrected().place_of(document)
    return place.code if place else ""
