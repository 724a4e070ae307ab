"""The built-in guide to the NLM Classification: a model-written description of each class."""

from functools import cache
from typing import NamedTuple

from classmark.domain.places import resource


class Entry(NamedTuple):
    id: str
    # Its subject, in a few words that read by themselves.
    topic: str
    # MeSH headings, heading/qualifier pairs, LC subject headings and title words, the most typical first.
    terms: tuple[str, ...]
    german: tuple[str, ...]
    # The numbers that such books usually get in the two other systems.
    lcc: tuple[str, ...]
    ddc: tuple[str, ...]
    table_g: bool
    # Whether a general medical library has many books in it.
    common: bool

    @property
    def description(self) -> str:
        """What the encoder reads."""
        return f"{self.topic}. {'; '.join(self.terms + self.german)}"


@cache
def open_guide() -> dict[str, Entry]:
    """In shelf order."""
    entries = {}
    for line in resource("schemes", "nlm-guide.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        class_id, topic, *lists, table_g, common = line.split("\t")
        terms, german, lcc, ddc = (tuple(cell.split(";")) if cell else () for cell in lists)
        entries[class_id] = Entry(class_id, topic, terms, german, lcc, ddc, table_g == "yes", common == "yes")
    return entries


def takes_place(class_id: str) -> bool:
    """Whether the number is divided by place, with a notation from Table G."""
    entry = open_guide().get(class_id)
    return bool(entry and entry.table_g)


def general_twin(class_id: str) -> str:
    """The number beside a Table G number for works about no one place, if it has one."""
    twin = class_id + ("1" if "." in class_id else ".1")
    return twin if takes_place(class_id) and twin in open_guide() and not takes_place(twin) else ""
