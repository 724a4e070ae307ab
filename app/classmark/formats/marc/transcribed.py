"""MARC in JSON and as lines of text. Neither is written, so each record is kept as MARCXML."""

import json
import re
from collections.abc import Iterator
from typing import Any

from classmark.formats.marc import marcxml
from classmark.formats.marc.record import Field, Record, data_field
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError, blank, blocks
from classmark.formats.source import NOT_TEXT, Source

_LEADER = re.compile(r"(?:LDR|LEADER|000)[ \t:]+(.*)|(\d{5}[a-z]{2}.{17})\s*$")
_FIELD = re.compile(r"(\d{3})[ \t:]?(.*)")
# Indicators, and the mark that opens each subfield.
_DATA = re.compile(r"([\d#\\_ \t]{0,8}?)([$|‡ǂ†_])(?=[a-z\d])")
_JSON = re.compile(r'\s*[\[{].*?"fields"\s*:\s*\[\s*\{\s*"\w{3}"\s*:', re.DOTALL)
_BLANKS = str.maketrans("^\\#_", "    ")


def is_json(source: Source) -> bool:
    return _JSON.match(source.opening) is not None


def is_lines(source: Source) -> bool:
    tags = re.findall(r"^(?:\d{3}|LDR|LEADER)(?=[ \t:])", source.opening[:8000], re.MULTILINE)
    title = re.search(r"^245[\d#\\_ \t:]{1,9}[$|‡ǂ†_][a6]", source.opening, re.MULTILINE)
    return len(set(tags)) > 1 and title is not None


def json_records(source: Source) -> Iterator[Any]:
    """From an array, an envelope, or a record a line. What is no JSON comes as None."""
    by_line = re.match(r"\s*\{.*\}[ \t]*\n\s*\{", source.opening)
    for text in source.lines() if by_line else [source.whole().decode(source.encoding, "replace")]:
        found: list[Any] = []
        decoder = json.JSONDecoder(object_hook=lambda part, to=found: to.append(part) or part)  # type: ignore[misc]
        rest = text.strip("\ufeff \r\n")
        try:
            while rest:
                rest = rest[decoder.raw_decode(rest)[1] :].lstrip()
        except (ValueError, RecursionError):
            found.append(None)
        yield from (part for part in found if part is None or "fields" in part)


def from_json(record: Any) -> bytes:
    try:
        fields = [
            Field(tag, body.replace("^", " "))
            if isinstance(body, str)
            else data_field(
                tag,
                (body.get("ind1") or " ") + (body.get("ind2") or " "),
                [pair for subfield in body["subfields"] for pair in subfield.items()],
            )
            for field in record["fields"]
            for tag, body in field.items()
        ]
        return marcxml.write(Record(Syntax.MARC, record.get("leader", "").replace("^", " "), fields))
    except (TypeError, AttributeError, KeyError, UnicodeError):
        raise BadRecordError("The record's JSON is damaged, or the file is cut off.") from None


def line_records(source: Source) -> Iterator[list[str]]:
    return blocks(source, _LEADER.match, blank)


def from_lines(lines: list[str]) -> bytes:
    record = Record(Syntax.MARC, "", [])
    # An indented line continues the one above.
    for line in re.sub(r"\n\s+", " ", NOT_TEXT.sub("", "\n".join(lines)).replace("\xa0", " ")).split("\n"):
        if leader := _LEADER.match(line):
            record.leader = (leader[1] or leader[2]).translate(_BLANKS)
        elif not (field := _FIELD.match(line)):
            raise BadRecordError(f"“{line[:40]}” is no MARC field.")
        elif field[1] < "010":
            body = field[2].lstrip()
            record.fields.append(Field(field[1], body if field[1] < "006" else body.translate(_BLANKS)))
        elif data := _DATA.match(field[2]):
            indicators = data[1].strip() if len(data[1].strip()) == 2 else data[1].replace("\t", " ")
            parts = re.split(f"{re.escape(data[2])}([a-z\\d])", field[2][data.end(1) :])[1:]
            subfields = [(code, value.strip()) for code, value in zip(parts[::2], parts[1::2], strict=True)]
            record.fields.append(data_field(field[1], indicators.translate(_BLANKS).ljust(2)[:2], subfields))
        else:
            raise BadRecordError(f"“{line[:40]}” has no subfields.")
    return marcxml.write(record)
