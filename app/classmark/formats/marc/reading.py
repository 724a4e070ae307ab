"""MARC records as documents."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.domain.reading import Entry, Reading, ReadOptions, Skipped
from classmark.formats import originals
from classmark.formats.marc import class_fields, transcribed
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.record import DELIMITER, Field, Record
from classmark.formats.marc.syntaxes import NAMES, SYNTAXES, syntax_of
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError, SetAside, each
from classmark.formats.source import Source, tidy
from classmark.formats.values import isbns_in, year_in

_NAME_TAGS = ("100", "110", "111", "700", "710")
_SUBJECT_TAGS = ("650", "689", "651", "600", "610", "630", "653", "655")
_DESCRIBING_TAGS = ("008", "020", "041", "200", "245", "250", "260", "264", "440", "490", "505", "520", "830")
_LINKING_TAGS = ("001", "003", "004", "035", "880", "883", "999")
_TAGS = {*_DESCRIBING_TAGS, *_LINKING_TAGS, *_NAME_TAGS, *_SUBJECT_TAGS, *class_fields.NOTATION_TAGS}
_MAIN_ENTRIES = {"100": "person", "110": "body", "111": "meeting", "245": "title"}
_DESCRIPTOR = re.compile(r"D\d{6}(?:\d{3})?(?!\d)")
_NOTES = (("520", "ab"), ("505", "at"))
_PLACE = f"{DELIMITER}z"
_WORD = re.compile(r"\w")
_SAMPLE = 1000
# Marks around an article that filing skips.
_NON_FILING = ("\x98", "\x9c", "<<", ">>")

Fields = defaultdict[str, list[Field]]


@dataclass(frozen=True, slots=True)
class _Holdings(SetAside):
    # The numbers by which it may name its bibliographic record.
    owners: tuple[str, ...]


# Headings, places and series repeat from record to record.
@lru_cache(maxsize=2048)
def _bare(text: str) -> str:
    """Without the punctuation that ISBD puts before the next subfield."""
    if not text.isascii() or "<<" in text:
        for mark in _NON_FILING:
            text = text.replace(mark, "")
    text = tidy(text).rstrip(" /:;=,")
    # A full stop after an initial, an abbreviation or in an ellipsis belongs to the text.
    return text[:-1] if text[-1:] == "." and text[-4:-1].isalnum() and len(text) > 3 else text


def _first(fields: Fields, tags: tuple[str, ...], codes: str) -> str:
    for tag in tags:
        if tag in fields:
            for field in fields[tag]:
                if values := field.values(codes):
                    return _bare(" ".join(values))
    return ""


def _subjects(fields: Fields) -> tuple[list[str], list[Heading], list[str]]:
    """All subjects, those of them that are MeSH, and the places that they name."""
    # MeSH leads, and its primary heading leads MeSH.
    topical = sorted(fields["650"], key=lambda field: (field.body[1:2] != "2", field.body[:1] != "1"))
    subjects, mesh = [], []
    places: list[str] = []
    for field in topical + [field for tag in _SUBJECT_TAGS[1:] if tag in fields for field in fields[tag]]:
        tag, body, _ = field
        subjects.append(_bare("--".join(field.values("axyzv"))))
        if tag == "651" or _PLACE in body or (tag == "689" and f"{DELIMITER}Dg" in body):
            places += map(_bare, field.values("az" if tag in ("651", "689") else "z"))
        is_mesh = body[1:2] == "2" or (body[1:2] == "7" and f"{DELIMITER}2mesh" in body.lower())
        if is_mesh and tag in ("650", "651", "655") and (name := _bare(" ".join(field.values("a")))):
            found = _DESCRIPTOR.search(body)
            qualifiers, primary = tuple(map(_bare, field.values("x"))), tag == "650" and body[0] == "1"
            mesh.append(Heading(name, found[0] if found else "", qualifiers, primary, tag == "655"))
    return subjects, mesh, places


def _in_own_script(fields: Fields) -> None:
    """Where a title or name was never romanised, the 880 that is linked to it has it."""
    for field in fields["880"]:
        tag = "".join(field.values("6"))[:3]
        if tag in ("100", "110", "245") and not _WORD.search(_first(fields, (tag,), "a")):
            fields[tag] = [field]


def _by_tag(fields: list[Field]) -> Fields:
    by_tag: Fields = defaultdict(list)
    for field in fields:
        by_tag[field.tag].append(field)
    return by_tag


def _koha_number(fields: Fields) -> str:
    """Koha's own number, beside which 001 and 003 are those of whoever supplied the record."""
    for field in fields["999"]:
        if (number := field.values("c")) and number == field.values("d"):
            return number[0]
    return ""


def _control(fields: Fields, tag: str) -> str:
    return fields[tag][0].body.strip() if tag in fields else ""


def _names(fields: Fields, tags: tuple[str, ...]) -> tuple[str, ...]:
    names = [_bare(" ".join(field.values("ab"))) for tag in tags if tag in fields for field in fields[tag]]
    return tuple(dict.fromkeys(filter(None, names)))


def _with_cutter(supplied: list[Field]) -> str:
    """The class that stands before a cutter, and the cutter: a second $a is another class."""
    for field in supplied:
        before, _, after = field.body.partition(f"{DELIMITER}b")
        if after:
            return tidy(f"{before.rpartition(f'{DELIMITER}a')[2]} {after.partition(DELIMITER)[0]}")
    return ""


def _document(kept: list[Field], leader: str, original: bytes) -> Document:
    fields = _by_tag(kept)
    if "880" in fields:
        _in_own_script(fields)
    subjects, mesh, places = _subjects(fields)
    koha = _koha_number(fields) if "999" in fields else ""
    fixed = fields["008"][0].body if fields["008"] else ""
    language = fixed[35:38]
    notes = [note for tag, codes in _NOTES if tag in fields for f in fields[tag] for note in f.values(codes)]
    notations = [
        (system, tidy(value))
        for field in kept
        if field.tag in class_fields.NOTATION_TAGS and (system := class_fields.system_of(field))
        for value in field.values("a")
    ]
    return Document(
        source_id=koha or _control(fields, "001") or _first(fields, ("035",), "a"),
        title=_first(fields, ("245",), "anp") or _first(fields, ("245",), "k"),
        subtitle=_first(fields, ("245",), "b"),
        authors=_names(fields, _NAME_TAGS),
        edition=_first(fields, ("250",), "a"),
        year=year_in(fixed[7:11]) or year_in(_first(fields, ("264", "260"), "c")),
        language=language if language.isalpha() else _first(fields, ("041",), "a")[:3],
        series=_first(fields, ("490", "440", "830"), "a"),
        isbns=isbns_in([isbn for field in fields["020"] for isbn in field.values("a")]),
        text=tidy(" ".join(notes)),
        subjects=tuple(dict.fromkeys(filter(None, subjects))),
        notations=tuple(dict.fromkeys(notations)),
        original=original,
        source="" if koha else _control(fields, "003"),
        main_entry=_MAIN_ENTRIES[next(filter(fields.get, _MAIN_ENTRIES), "245")],
        about=_names(fields, ("600", "610")) if "600" in fields or "610" in fields else (),
        places=tuple(dict.fromkeys(filter(None, places))) if places else (),
        serial=leader[7:8] == "s",
        supplied_call_number=_with_cutter(fields["060"]),
        headings=tuple(mesh),
    )


def entry_of(
    position: int, record: Record, class_field: ClassField, original: bytes = b""
) -> Entry | SetAside:
    values, kept, unreviewed = class_fields.own_class(record, class_field)
    classes = tuple(dict.fromkeys(filter(None, map(tidy, values))))
    document = _document(kept, record.leader, original)
    entry = Entry(position, document, classes, (), tuple(record.repairs), unreviewed)
    if not document.title and any(field.tag == "200" for field in kept):
        return SetAside(position, "The record is UNIMARC; convert the file to MARC 21.", entry)
    if record.leader[5:6] == "d":
        return SetAside(position, "Its leader marks the record as deleted.", entry)
    if record.leader[6:7] == "z":
        return SetAside(position, "It is an authority record.", entry)
    if record.leader[6:7] in ("u", "v", "x", "y"):
        owners = tuple(field.body.strip() for field in record.fields if field.tag in ("001", "004"))
        return _Holdings(position, "It is a holdings record.", entry, owners)
    return entry


def _with_holdings(entries: Iterator[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    """A record that has no class takes the call number of the first holdings record that follows it."""
    waiting: Entry | None = None
    for entry in entries:
        if waiting:
            if isinstance(entry, _Holdings) and waiting.item.source_id in entry.owners:
                waiting = replace(waiting, classes=entry.entry.classes)
            yield waiting
            waiting = None
        if isinstance(entry, Entry) and not entry.classes:
            waiting = entry
        else:
            yield entry
    if waiting:
        yield waiting


@dataclass(frozen=True, slots=True)
class _File:
    format: str
    # The syntax in which its records are kept, how they are found, and how each gets into that syntax.
    syntax: Syntax
    split: Callable[[Source], Iterable[Any]]
    raw: Callable[[Any], bytes] = bytes


def file_of(source: Source) -> _File | None:
    if name := syntax_of(source):
        return _File(NAMES[name], name, SYNTAXES[name].split)
    if transcribed.is_json(source):
        return _File("MARC in JSON", Syntax.MARCXML, transcribed.json_records, transcribed.from_json)
    if transcribed.is_lines(source):
        return _File("MARC lines", Syntax.MARCXML, transcribed.line_records, transcribed.from_lines)
    return None


def _sample(source: Source, file: _File) -> Iterator[Record]:
    wanted = {"883", *(name[:3] for name in class_fields.CHOICES)}
    for found in islice(file.split(source), _SAMPLE):
        with suppress(BadRecordError):
            yield SYNTAXES[file.syntax].parse(file.raw(found), wanted)


def read(source: Source, options: ReadOptions) -> Reading:
    file = file_of(source)
    assert file is not None
    syntax = SYNTAXES[file.syntax]
    if options.class_field or options.notation not in ("", "nlm"):
        class_field = ClassField.named(options.class_field or options.notation)
    else:
        class_field = class_fields.default_class_field(_sample(source, file))
    wanted = {*_TAGS, class_field.tag}

    def entry(position: int, found: Any) -> Entry | Skipped:
        raw = file.raw(found)
        return entry_of(position, syntax.parse(raw, wanted), class_field, originals.pack(file.syntax, raw))

    return Reading(
        file.format,
        _with_holdings(each(file.split(source), entry)),
        class_field=str(class_field),
        class_fields=tuple(dict.fromkeys([*class_fields.CHOICES, str(class_field)])),
    )
