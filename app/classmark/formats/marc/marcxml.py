"""MARCXML, also inside OAI-PMH and SRU responses."""

import re
from collections.abc import Container, Iterator

from classmark.formats import xml_records
from classmark.formats.marc.record import Field, Record, data_field
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError
from classmark.formats.source import Source
from classmark.formats.writing import xml_text

HEAD = b'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">\n'
TAIL = b"</collection>\n"
_PARTS = "leader|controlfield|datafield"


def recognise(source: Source) -> bool:
    return xml_records.has_element(source, _PARTS) and not re.search("tag=.003@|picaXML", source.opening)


def split(source: Source) -> Iterator[bytes]:
    return (fragment.encode() for fragment in xml_records.fragments(source, "record", _PARTS))


def parse(raw: bytes, wanted: Container[str] | None = None) -> Record:
    element = xml_records.parse(raw.decode())
    record = Record(Syntax.MARCXML, element.findtext("leader") or "", [])
    for child in element:
        tag = child.get("tag")
        if tag is None or (wanted is not None and tag not in wanted):
            continue
        if child.tag == "controlfield":
            record.fields.append(Field(tag, child.text or ""))
        else:
            indicators = (child.get("ind1") or " ")[0] + (child.get("ind2") or " ")[0]
            subfields = [(part.get("code") or " ", part.text or "") for part in child]
            record.fields.append(data_field(tag, indicators, subfields))
    if element.find("datafield") is None:
        raise BadRecordError("The record has no MARC fields.")
    return record


def write(record: Record) -> bytes:
    leader = record.leader if record.syntax == Syntax.MARCXML and record.leader else record.unicode_leader
    lines = ["<record>", f"  <leader>{xml_text(leader)}</leader>"]
    for field in record.fields:
        tag = xml_text(field.tag)
        if field.is_control:
            lines.append(f'  <controlfield tag="{tag}">{xml_text(field.body)}</controlfield>')
            continue
        first, second = map(xml_text, field.body[:2].ljust(2))
        lines.append(f'  <datafield tag="{tag}" ind1="{first}" ind2="{second}">')
        lines += [
            f'    <subfield code="{xml_text(code)}">{xml_text(value)}</subfield>'
            for code, value in field.subfields()
        ]
        lines.append("  </datafield>")
    return "\n".join([*lines, "</record>\n"]).encode()
