"""PICA+ as K10plus gives it: plain, normalised, as XML, or downloaded from WinIBW."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading, ReadOptions
from classmark.formats import originals, xml_records
from classmark.formats.records import PROCESS, BadRecordError, blank, blocks, each
from classmark.formats.source import Source, tidy
from classmark.formats.values import isbns_in, year_in
from classmark.formats.writing import Output, replacing_text
from classmark.formats.xml_records import text_of

TAGS = {"nlm": "045C", "ddc": "045F", "lcc": "045A", "rvk": "045R", "bk": "045Q"}
_FIELD = re.compile(r"([012]\d\d[A-Z@])(?:/\d{2,3})? ([$ƒ\x1f])(.*)", re.DOTALL)
_CLASS_FIELD = re.compile(r"([012]\d\d[A-Za-z@])(?:/\d+)? *\$? *(\w?)")
# WinIBW runs a link's text on after its number, which has nine or ten places; the check digit tells.
_PPN_LENGTHS = (10, 9)
_AFTER_HEADING = re.compile(r" ; ID: .*| \*[^*]*\*|\$.*")

Subfields = list[tuple[str, str]]
Fields = defaultdict[str, list[Subfields]]


def recognise(source: Source) -> bool:
    mark = r"(?:^|[\x1d\x1e])(?:003@|021A) [$ƒ\x1f]|<[\w:]+ (?:tag|id)=.(?:003@|021A)"
    return re.search(mark, source.opening, re.MULTILINE) is not None


def _plain(fragment: str) -> list[str]:
    """A record of PICA XML or the DNB's PPXML, as the lines of plain PICA."""
    return [
        f"{tag} " + "".join(f"${p.get('code') or p.get('id')}{text_of(p).replace('$', '$$')}" for p in field)
        for field in xml_records.parse(fragment).iter()
        if len(tag := field.get("tag") or field.get("id", "")) == 4
    ]


def _records(source: Source) -> Iterator[list[str] | str]:
    if xml_records.is_xml(source):
        yield from xml_records.fragments(source, "record", "subf")
    elif "\x1e" in source.opening:
        for line in source.lines():
            yield from (part.strip("\n\x1e").split("\x1e") for part in line.split("\x1d") if part.strip())
    elif re.search("^SET: ", source.opening, re.MULTILINE):
        yield from blocks(source, lambda line: line.startswith("SET: "))
    else:
        yield from blocks(source, blank)


def is_ppn(identifier: str) -> bool:
    return re.fullmatch("[0-9]{8,9}[0-9X]", identifier) is not None


def _checks(ppn: str) -> bool:
    check = -sum(int(digit) * weight for weight, digit in enumerate(reversed(ppn[:-1]), 2)) % 11
    return ppn[-1] == "0123456789X"[check]


def _link_text(link: str) -> str:
    for length in _PPN_LENGTHS:
        ppn, text = link[:length], link[length:]
        # By chance one short number in eleven checks as a long one, which would cut a BK number.
        if is_ppn(ppn) and _checks(ppn) and not re.match(r"\d\.\d\d", text):
            return text
    return ""


def _fields(lines: list[str]) -> Fields:
    fields: Fields = defaultdict(list)
    for found in filter(None, map(_FIELD.match, lines)):
        tag, mark, body = found.groups()
        parts = body.replace("$$", "\0").split("$") if mark == "$" else body.split(mark)
        fields[tag].append([(part[0], part[1:].replace("\0", "$")) for part in parts if part])
    return fields


def _values(field: Subfields, codes: str) -> list[str]:
    # @ marks where filing starts.
    return [tidy(re.sub(r"(?<![^\s'’])@", "", value)) for code, value in field if code in codes]


def _linked(field: Subfields) -> str:
    """The text of the authority record that a field links to."""
    return next(iter(_values(field, "8")), "") or _link_text(next(iter(_values(field, "9")), ""))


def _notations(field: Subfields, code: str = "") -> list[str]:
    found = _values(field, code or "a") or [re.split("[:$]", _linked(field))[0].strip()]
    return list(filter(None, found))


def _name(field: Subfields) -> str:
    parts = _values(field, "aAP") + _values(field, "dD")
    return ", ".join(parts) or _AFTER_HEADING.sub("", _linked(field))


def _subject(field: Subfields) -> str:
    return "--".join(_values(field, "asx")) or _AFTER_HEADING.sub("", _linked(field))


def _heading(field: Subfields) -> Heading:
    name = next(iter(_values(field, "a")), "") or _subject(field)
    found = re.search(r"D\d{6,9}", " ".join(_values(field, "07")))
    genre = "655" in _values(field, "N")
    return Heading(name, found[0] if found else "", tuple(_values(field, "x")), publication_type=genre)


def entry_of(position: int, record: list[str] | str, tag: str, code: str) -> Entry:
    lines = _plain(record) if isinstance(record, str) else record
    fields = _fields(lines)
    if not fields:
        raise BadRecordError("The record has no PICA+ fields.")

    if len(fields["003@"]) > 1:
        raise BadRecordError("Several records run together here; a blank line must part them.")

    def first(tags: str, codes: str) -> str:
        found = (value for tag in tags.split() for field in fields[tag] for value in _values(field, codes))
        return next(found, "")

    def among(tags: str) -> list[Subfields]:
        return [field for tag in tags.split() for field in fields[tag]]

    holders = fields.pop(tag, [])
    unreviewed = any(("A", f"{PROCESS} unreviewed") in field for field in holders)
    classes = [value for field in holders for value in _notations(field, code)]
    mesh = among("044C")
    # $N is the MARC tag that a heading had; a linked GND record's type starts with T and this letter.
    subjects = among("044C 041A 044K 044L 044A")
    kinds = [({*_values(f, "NS"), *(v[1:2] for v in _values(f, "7") if v[:1] == "T")}, f) for f in subjects]
    main_entry = "person" if fields["028A"] else "body" if fields["029A"] else "title"
    authors = among("028A 028B 028C 029A" if fields["028A"] else "029A 028B 028C")
    document = Document(
        source_id=first("003@", "0"),
        title=first("021A 036C", "a"),
        subtitle=first("021A", "d"),
        authors=tuple(dict.fromkeys(filter(None, map(_name, authors)))),
        edition=first("032@", "a"),
        year=year_in(first("011@", "a")),
        language=first("010@", "a"),
        series=first("036E", "a"),
        isbns=isbns_in(value for field in fields["004A"] for value in _values(field, "0A")),
        text=" ".join(value for field in fields["047I"] for value in _values(field, "a")),
        subjects=tuple(dict.fromkeys(filter(None, map(_subject, subjects)))),
        notations=tuple(
            dict.fromkeys(
                (system, value)
                for system, name in TAGS.items()
                for field in fields[name]
                for value in _notations(field)
            )
        ),
        original=originals.pack(originals.Syntax.PICA, "\n".join(lines).encode()),
        main_entry=main_entry,
        about=tuple(_name(field) for kind, field in kinds if kind & {"600", "610", "p", "b"}),
        places=tuple(_subject(field).partition("--")[0] for kind, field in kinds if kind & {"651", "g"}),
        serial=first("002@", "0")[1:2] in ("b", "d"),
        headings=tuple(heading for heading in map(_heading, mesh) if heading.name),
    )
    return Entry(position, document, tuple(dict.fromkeys(classes)), unreviewed=unreviewed)


def read(source: Source, options: ReadOptions) -> Reading:
    name = options.class_field.strip() or options.notation or "nlm"
    found = _CLASS_FIELD.fullmatch(TAGS.get(name.casefold(), name))
    if found is None:
        raise ClassmarkError(f"“{name}” is no PICA+ field; name one such as 045C or 209A$a.")
    tag, code = found[1].upper(), found[2]
    chosen = f"{tag}${code}" if code else tag
    return Reading(
        "PICA+",
        each(_records(source), lambda position, record: entry_of(position, record, tag, code)),
        class_field=chosen,
        class_fields=tuple(dict.fromkeys([*TAGS.values(), "145Z", "209A$a", chosen])),
    )


def k10plus_lines(ppn: str, classes: Sequence[str], notation: str) -> list[str]:
    """A record of PICA plain that holds only its PPN and its classes."""
    tag = "045Q/01" if notation == "bk" else TAGS[notation]
    fields = [("003@ $0", ppn), *((f"{tag} $a", name) for name in classes)]
    return [start + tidy(value).replace("$", "$$") for start, value in fields]


def write_k10plus(path: Output, records: Iterable[Sequence[str]]) -> None:
    with replacing_text(path) as file:
        for lines in records:
            file.write("\n".join([*lines, "\n"]))
