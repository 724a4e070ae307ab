"""Which fields hold notations, and which of them holds the library's own class."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import nlm
from classmark.formats.marc.record import Field, Record
from classmark.formats.records import PROCESS

_SYSTEM_OF_TAG = {"060": "nlm", "050": "lcc", "082": "ddc"}
_SYSTEM_OF_SOURCE = {"nlm": "nlm", "rvk": "rvk", "bcl": "bk", "bkl": "bk", "ddc": "ddc", "lcc": "lcc"}
TAG_OF_SYSTEM = {system: tag for tag, system in _SYSTEM_OF_TAG.items()}
NOTATION_TAGS = {*_SYSTEM_OF_TAG, "084"}
# Where libraries keep their call numbers; 952 is Koha's and 949 Sirsi's.
LOCAL = ("096", "852", "952$o", "099", "090", "949$a")
CHOICES = (*LOCAL, "060", "050", "082", "rvk", "bk")
# $a holds the class and $b the rest.
WITH_ITEM_NUMBER = ("050", "060", "082", "090", "092", "096")
_IN_LOCAL_FIELD = re.compile(r", field (\d{3})(?: ([a-z0-9]))?$")
# A quick test that most call numbers of other systems fail.
_NLM_LETTERS = re.compile(r"[Qq][S-Zs-z]|[Ww]")
_NAME = re.compile(r"(\d{3}) *\$? *([a-z0-9]?)")


def system_of(field: Field) -> str:
    if field.tag == "084":
        return _SYSTEM_OF_SOURCE.get("".join(field.values("2")[:1]).casefold(), "")
    return _SYSTEM_OF_TAG.get(field.tag, "")


def links_of(field: Field) -> set[str]:
    return {link for link in field.values("8") if link.endswith("\\p")}


def own_provenance(record: Record) -> list[Field]:
    """The 883 fields that an earlier export added."""
    return [
        field
        for field in record.fields
        if field.tag == "883" and any(process.startswith(PROCESS) for process in field.values("a"))
    ]


@dataclass(frozen=True, slots=True)
class ClassField:
    """A tag, perhaps with a subfield, or a notation system wherever it stands."""

    tag: str = ""
    code: str = ""
    system: str = ""

    @classmethod
    def named(cls, name: str) -> Self:
        name = name.strip().casefold()
        if name in _SYSTEM_OF_SOURCE or name == "bk":
            system = _SYSTEM_OF_SOURCE.get(name, name)
            return cls(TAG_OF_SYSTEM.get(system, ""), "", system)
        found = _NAME.fullmatch(name)
        if found is None or found[1] < "010":
            raise ClassmarkError(f"“{name}” is no MARC data field; name one such as 096, 852$h or rvk.")
        return cls(found[1], found[2], _SYSTEM_OF_TAG.get(found[1], ""))

    def __str__(self) -> str:
        return f"{self.tag}${self.code}" if self.code else self.tag or self.system

    def holds(self, field: Field) -> bool:
        return field.tag == self.tag or (field.tag == "084" and "" != self.system == system_of(field))

    @property
    def is_local(self) -> bool:
        """Whether the field is the library's own to fill. MARC defines no link to an 883 for these."""
        return self.tag == "852" or self.tag.startswith(("09", "9"))

    def values(self, field: Field) -> list[str]:
        """Whole call numbers, also where only the class's subfield is named."""
        if field.tag == "852" and self.code in ("", "h"):
            return [" ".join(field.values("khim") if field.values("h") else field.values("j"))]
        if self.code not in ("", "a"):
            return field.values(self.code)
        if field.tag == "099":
            # Each $a is one line of the spine label.
            return [" ".join(field.values("a"))]
        values: list[str] = []
        for code, value in field.subfields():
            if code == "a":
                values.append(value.strip())
            elif code == "b" and values and field.tag in WITH_ITEM_NUMBER:
                values[-1] += f" {value}"
        return values


def local_field_of(provenance: Field) -> ClassField | None:
    """The local field that one of our 883s names, since it cannot link to it."""
    found = _IN_LOCAL_FIELD.search("".join(provenance.values("a")))
    return ClassField(found[1], found[2] or "") if found else None


def own_class(record: Record, class_field: ClassField) -> tuple[list[str], list[Field], bool]:
    """The values that give a record's class, the fields that may be its features, and if it is unreviewed."""
    holders = [f for f in record.fields if f.tag in (class_field.tag, "084") and class_field.holds(f)]
    kept = [field for field in record.fields if field not in holders] if holders else record.fields
    if not (provenance := own_provenance(record)):
        return [value for field in holders for value in class_field.values(field)], kept, False
    by_link = {link: mark for mark in provenance for link in links_of(mark)}
    marks = {field: by_link[link] for field in record.fields for link in links_of(field) if link in by_link}
    # Headings that a person has checked describe the book like any others.
    kept = [f for f in kept if f not in marks or (f.tag.startswith("6") and marks[f].body[:1] != "0")]
    local = [mark for mark in provenance if (named := local_field_of(mark)) and named.tag == class_field.tag]
    # What had no room in an item field went to 060.
    ours = [
        f
        for f in marks
        if f in holders or (class_field.is_local and f.tag == "060" and (local or not holders))
    ]
    values = [
        value for field in (holders if local or not ours else ()) for value in class_field.values(field)
    ]
    values += [v for f in ours for v in (class_field if f in holders else ClassField(f.tag)).values(f)]
    return values, kept, any(mark.body[:1] == "0" for mark in (*local, *map(marks.__getitem__, ours)))


def is_nlm(value: str) -> bool:
    parsed = nlm.parse(value) if _NLM_LETTERS.search(value) else None
    return parsed is not None and nlm.is_schedule(parsed.partition(" ")[0])


def _exported_to(record: Record) -> list[ClassField]:
    if not (provenance := own_provenance(record)):
        return []
    links = {link for mark in provenance for link in links_of(mark)}
    in_060 = [ClassField.named("060") for f in record.fields if f.tag == "060" and links & links_of(f)]
    return [*filter(None, map(local_field_of, provenance)), *in_060][:1]


def default_class_field(sample: Iterable[Record]) -> ClassField:
    """The local field that most often holds an NLM number, unless that is rare beside 060."""
    supplied = ClassField.named("060")
    local = [ClassField.named(name) for name in LOCAL]
    by_tag = {choice.tag: choice for choice in (*local, supplied)}
    counts: Counter[ClassField] = Counter()
    exported: Counter[ClassField] = Counter()
    size = 0
    for record in sample:
        size += 1
        exported.update(_exported_to(record))
        held = [(choice, field) for field in record.fields if (choice := by_tag.get(field.tag))]
        counts.update({choice for choice, field in held if any(map(is_nlm, choice.values(field)))})
    # In a file that Classmark wrote, the field that it filled is newer than any other.
    if exported.total() * 2 > size:
        return max(exported, key=lambda field: (field.is_local, exported[field]))
    best = max(local, key=counts.__getitem__)
    return best if counts[best] * 4 > counts[supplied] else supplied
