"""A class and its provenance, put into a record with nothing else changed."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count

from classmark.domain.call_number import CallNumber, parts_of
from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import Scheme
from classmark.formats.marc import class_fields
from classmark.formats.marc.class_fields import ClassField, links_of
from classmark.formats.marc.record import Field, Record, data_field
from classmark.formats.records import PROCESS
from classmark.formats.source import tidy

# A second indicator of 4 says that the number was not assigned by NLM or LC.
_INDICATORS = {"060": " 4", "050": " 4", "082": "04"}
_SOURCE_CODES = {"bk": "bkl"}
_HOLDS_A_CLASS = re.compile(r"0(50|55|60|70|8[0246]|9\d)(\$a)?|852(\$[hj])?|952\$o|9(?!52)\d\d\$[a-z]")
# Where a system keeps the call number in its item field.
_ITEM_CODES = {"952": "o", "949": "a"}
_VOLUME_OR_COPY = re.compile(r"\s+((?:v|vol|c|copy|no|pt|bd)\.? ?\d.*)$", re.IGNORECASE)


class Method(StrEnum):
    """The first indicator of 883."""

    BULK = "0"
    REVIEWED = "1"
    TYPED = "2"


@dataclass(frozen=True, slots=True)
class Provenance:
    method: Method = Method.REVIEWED
    confidence: float | None = None
    # ISO 8601.
    time: str = ""
    agency: str = ""

    def field(self, process: str, link: str = "") -> Field:
        subfields = [
            ("8", link),
            ("a", process),
            ("c", "" if self.confidence is None else f"{self.confidence:.2f}"),
            ("d", self.time[:10].replace("-", "")),
            ("q", tidy(self.agency)),
        ]
        return filled_field("883", f"{self.method} ", subfields)


def filled_field(tag: str, indicators: str, subfields: Iterable[tuple[str, str]]) -> Field:
    return data_field(tag, indicators, [pair for pair in subfields if pair[1]])


def insert(record: Record, new: Field) -> None:
    """Before the first higher tag: the other fields keep their order, sorted or not."""
    higher = (at for at, field in enumerate(record.fields) if field.tag.isdigit() and field.tag > new.tag)
    record.fields.insert(next(higher, len(record.fields)), new)


def unused_link(record: Record) -> str:
    used = {re.split(r"[.\\]", link)[0].lstrip("0") for field in record.fields for link in field.values("8")}
    return next(f"{number}\\p" for number in count(1) if str(number) not in used)


def withdraw(record: Record, process: str) -> list[Field]:
    """Take out the 883s of an earlier export and the fields that they link to. Gives the 883s."""
    ours = [
        field
        for field in class_fields.own_provenance(record)
        if "".join(field.values("a")).partition(", field ")[0] == process
    ]
    links = {link for field in ours for link in links_of(field)}
    record.fields = [field for field in record.fields if field not in ours and not links & links_of(field)]
    return ours


def standard_field(scheme: Scheme) -> str:
    return class_fields.TAG_OF_SYSTEM.get(scheme.notation, "084")


class WriteBack:
    def __init__(self, scheme: Scheme, field: str = "") -> None:
        named = ClassField.named(field or standard_field(scheme))
        tag = named.tag or "084"
        self.field = ClassField(tag, named.code or _ITEM_CODES.get(tag, ""))
        if not _HOLDS_A_CLASS.fullmatch(str(self.field)):
            raise ClassmarkError(f"{self.field} holds no class; name a field such as 060, 096, 852 or 952$o.")
        self._scheme = scheme
        self._process = f"{PROCESS}: {tidy(scheme.name)}"

    def has_room(self, record: Record) -> bool:
        """An item is never invented: without branch and barcode it would be a phantom copy."""
        return not self.field.tag.startswith("9") or any(map(self.field.holds, record.fields))

    def apply(
        self,
        record: Record,
        classes: Sequence[str],
        call_number: str,
        provenance: Provenance | None,
        corrected: Collection[str] = (),
    ) -> None:
        """Without `provenance` the classes are the record's own, and only an earlier export is taken back.

        `corrected` are the classes with which the library's catalogue had the record.
        """
        earlier = withdraw(record, self._process)
        numbers = [parts_of(tidy(call_number), tidy(c)) or CallNumber(tidy(c)) for c in classes]
        if provenance is None or not numbers:
            if any(map(class_fields.local_field_of, earlier)) and self.field.is_local:
                self._fill_local(record, numbers)
            return
        if self.field.is_local and self.has_room(record):
            numbers = self._fill_local(record, numbers)
            insert(
                record, provenance.field(f"{self._process}, field {self.field.tag} {self.field.code}".strip())
            )
            provenance = replace(provenance, confidence=None)
        tag = standard_field(self._scheme) if self.field.is_local else self.field.tag
        if not self.field.is_local and corrected:
            record.fields = [field for field in record.fields if not self._is_corrected(field, corrected)]
        for number in numbers:
            link = unused_link(record)
            insert(
                record,
                filled_field(tag, _INDICATORS.get(tag, "  "), [("8", link), *self._values(tag, number)]),
            )
            insert(record, provenance.field(self._process, link))
            # A decision records the confidence of its first class only.
            provenance = replace(provenance, confidence=None)

    def put_back(self, record: Record, as_imported: Record | None) -> None:
        """Take out an earlier export. The library's own field gets the number that it had before."""
        fields = filter(self.field.holds, as_imported.fields if as_imported else ())
        before = [value for field in fields for value in map(tidy, self.field.values(field)) if value]
        if any(map(class_fields.local_field_of, withdraw(record, self._process))) and self.field.is_local:
            self._fill_local(record, [CallNumber(_VOLUME_OR_COPY.sub("", value)) for value in before[:1]])

    def _is_corrected(self, field: Field, corrected: Collection[str]) -> bool:
        """A number that NLM or LC assigned stays, whatever the library makes of it."""
        if not self.field.holds(field) or field.body[1:2] != "4":
            return False
        return all(self._scheme.resolve(value) in corrected for value in self.field.values(field))

    def _values(self, tag: str, number: CallNumber) -> list[tuple[str, str]]:
        if tag == "852":
            return [("k", number.prefix), ("h", number.class_part), ("i", number.item_part)]
        if tag in class_fields.WITH_ITEM_NUMBER:
            return [("a", f"{number.prefix} {number.class_part}".strip()), ("b", number.item_part)]
        if tag == "084":
            notation = self._scheme.notation
            return [
                ("a", str(number)),
                ("2", _SOURCE_CODES.get(notation, notation) or tidy(self._scheme.name)),
            ]
        return [("a", str(number))]

    def _fill_local(self, record: Record, numbers: list[CallNumber]) -> list[CallNumber]:
        """Change the library's own field where it stands. Gives the numbers for which it has no room."""
        tag, present = self.field.tag, list(filter(self.field.holds, record.fields))
        if tag.startswith("09"):
            # A confirmed number stays as it is written, and so does a series' number beside it.
            found = [tidy(value) for field in present for value in self.field.values(field)]
            classes = self._scheme.resolve_all(found)[0]
            written = {parts_of(value, class_id) for value in found for class_id in classes}
            if numbers and classes == tuple(number.class_id for number in numbers) and numbers[0] in written:
                return []
            # Such a field is the call number and little else; that little stays with the first.
            others = [pair for field in present[:1] for pair in field.subfields() if pair[0] not in "ab8"]
            record.fields = [field for field in record.fields if field not in present]
            for at, number in enumerate(numbers):
                indicators = present[0].body[:2] if present else "  "
                insert(record, filled_field(tag, indicators, self._values(tag, number) + others * (not at)))
            return []
        if not present and numbers:
            insert(record, filled_field(tag, self._shelving_scheme + " ", self._values(tag, numbers[0])))
        for field, number in self._copies(present, numbers[0] if numbers else None).items():
            record.fields[record.fields.index(field)] = self._changed(field, number)
        return numbers[1:]

    def on_spines(self, record: Record, number: CallNumber) -> list[CallNumber]:
        """What the record's volumes and copies will have, once the book has this number."""
        return list(self._copies(filter(self.field.holds, record.fields), number).values()) or [number]

    def _copies(self, present: Iterable[Field], number: CallNumber | None) -> dict[Field, CallNumber]:
        values = {field: tidy("".join(self.field.values(field)[:1])) for field in present}
        # A copy that stands under another class, in a branch or a special collection, is left there.
        lead = min(filter(None, values.values()), key=lambda v: not self._scheme.resolve(v), default="")
        copies = [
            field for field, value in values.items() if not value or self._kin(value) == self._kin(lead)
        ]
        return {
            field: self._for_copy(number, values[field], len(copies) > 1) if number else CallNumber("")
            for field in copies
        }

    @property
    def _shelving_scheme(self) -> str:
        """The first indicator of 852."""
        return {"lcc": "0", "ddc": "1", "nlm": "2"}.get(self._scheme.notation, "8")

    def _kin(self, call_number: str) -> str:
        return self._scheme.resolve(call_number) or _VOLUME_OR_COPY.sub("", call_number)

    def _for_copy(self, number: CallNumber, old: str, several: bool) -> CallNumber:
        """A copy keeps its volume and, among several, its collection."""
        volume, parts = _VOLUME_OR_COPY.search(old), parts_of(old, self._scheme.resolve(old) or "")
        if volume and (several or not number.rest):
            number = replace(number, rest=volume[1])
        return replace(number, prefix=parts.prefix) if several and parts else number

    def _changed(self, field: Field, number: CallNumber) -> Field:
        code, indicators = self.field.code, field.body[:2]
        new, codes = [(code, str(number))], code
        if field.tag == "852":
            indicators = self._shelving_scheme + indicators[1]
            if code == "j" or (field.values("j") and not field.values("h")):
                new, codes, indicators = [("j", str(number))], "j", field.body[:2]
            else:
                # $m is a suffix, which `number` has taken in.
                new, codes = self._values("852", number), "khim"
        old = field.subfields()
        at = next((at for at, pair in enumerate(old) if pair[0] in codes), len(old))
        changed = filled_field(
            field.tag, indicators, [*old[:at], *new, *(p for p in old[at:] if p[0] not in codes)]
        )
        return field if changed.body == field.body else changed
