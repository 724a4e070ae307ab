"""MultiTerm's XML export, which is TBX under other names."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from classmark.domain.languages import language_code
from classmark.domain.reading import Skipped
from classmark.formats import tbx, xml_records
from classmark.formats.concepts import Concept
from classmark.formats.records import each
from classmark.formats.source import Source
from classmark.formats.xml_records import text_of


def recognise(source: Source) -> bool:
    return xml_records.has_element(source, "mtf")


def _as_tbx(entry: Element) -> Element:
    for number in entry.findall("concept"):
        entry.set("id", text_of(number))
        entry.remove(number)
    for section in entry.findall("languageGrp"):
        for language in section.findall("language"):
            code, dash, region = language.get("lang", "").partition("-")
            section.set("xml:lang", code.lower() + dash + region or language_code(language.get("type", "")))
            section.remove(language)
    for group in entry.iter("transacGrp"):
        for transaction in group.findall("transac"):
            SubElement(group, "transacNote", type="responsibility").text = transaction.text
            transaction.text, transaction.attrib = transaction.get("type"), {"type": "transactionType"}
    return entry


def concepts(source: Source) -> Iterator[Concept | Skipped]:
    targets = tbx.Targets(source)
    fragments = xml_records.fragments(source, "conceptGrp", "language")
    return each(fragments, lambda at, xml: tbx.concept(at, _as_tbx(xml_records.parse(xml)), targets))
