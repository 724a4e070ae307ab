"""Writing TBX-Basic. What it has no category for goes out as a note that begins with its name."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from xml.etree.ElementTree import Element, tostring

from classmark.domain.designations import designations_of, main_language
from classmark.domain.terms import Designation, Field, Link, Passage
from classmark.domain.vocabularies import address, link_text
from classmark.formats import tbx_basic, xml_records
from classmark.formats.records import PROCESS, BadRecordError
from classmark.formats.tbx_basic import OWN_ID, xml_id
from classmark.formats.termbase import TermRecord
from classmark.formats.writing import Output, replacing_text, xml_text
from classmark.formats.xml_records import text_of


def write_tbx(path: Output, records: Iterable[TermRecord]) -> None:
    writer = _Writer(list(records))
    with replacing_text(path) as file:
        file.writelines(f"{line}\n" for line in writer.lines())


def _element(tag: str, category: str, text: str, target: str = "") -> str:
    pointing = f' target="{xml_text(target)}"' if target else ""
    return f'<{tag} type="{category}"{pointing}>{xml_text(text)}</{tag}>'


def _passage(category: str, passage: Passage, language: str = "") -> str:
    own = f' xml:lang="{xml_text(language)}"' if language else ""
    text = f'<descrip type="{category}"{own}>{xml_text(passage.text)}</descrip>'
    if not passage.source:
        return text
    return f"<descripGrp>{text}{_element('admin', 'source', passage.source)}</descripGrp>"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


class _Writer:
    def __init__(self, records: Sequence[TermRecord]) -> None:
        self._records = records
        self._names = {record.id: record.term.preferred for record in records}
        self._numbers = count(1)
        # The people that transactions point to, who are described after the entries.
        self._people: dict[str, str] = {}

    def lines(self) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>'
        yield '<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2">'
        yield f"<tbxHeader><fileDesc><sourceDesc><p>Exported from {PROCESS}</p></sourceDesc></fileDesc>"
        yield "</tbxHeader>\n<text><body>"
        for record in self._records:
            yield f'<conceptEntry id="{xml_id(record.id)}">'
            yield from _indented(self._entry(record))
            yield "</conceptEntry>"
        yield "</body>"
        if self._people:
            yield '<back><refObjectSec type="respPerson">'
            yield from (f'<refObject id="{name}">{items}</refObject>' for name, items in self._people.items())
            yield "</refObjectSec></back>"
        yield "</text>\n</tbx>"

    def _entry(self, record: TermRecord) -> Iterator[str]:
        term, details = record.term, record.term.details
        languages: dict[str, list[Designation]] = {}
        for designation in designations_of(term):
            languages.setdefault(designation.language or main_language(term), []).append(designation)
        # A lone class with a semicolon would be read as two.
        for name in record.classes:
            yield _element("descrip", "subjectField", f"{name} |" if ";" in name else name)
        yield from (
            _passage("definition", p, p.language) for p in details.definitions if p.language not in languages
        )
        yield from (f"<note>{xml_text(note)}</note>" for note in (term.note, record.caveat) if note)
        for prefix, others in ((tbx_basic.BROADER, details.broader), ("", details.related)):
            for other in others:
                target = xml_id(other) if other in self._names else ""
                yield _element("ref", "relatedConcept", prefix + self._names.get(other, other), target)
        yield from (self._link(link) for link in details.links if link.id)
        kept = [self._field(own, own.language) for own in details.fields if own.language not in languages]
        yield from kept
        last = [f">{xml_text(value)}<" for value in (details.curator, details.date) if value]
        if last and not any(line.startswith("<transacGrp") and all(v in line for v in last) for line in kept):
            yield self._transaction(details.curator, details.date)
        for language, designations in languages.items():
            yield f'<langSec xml:lang="{xml_text(language)}">'
            yield from _indented(
                _passage("definition", p) for p in details.definitions if p.language == language
            )
            yield from _indented(self._field(own) for own in details.fields if own.language == language)
            for designation in designations:
                yield f"  <termSec><term>{xml_text(designation.text)}</term>"
                yield from _indented(_indented(self._about(designation)))
                yield "  </termSec>"
            yield "</langSec>"

    def _about(self, designation: Designation) -> Iterator[str]:
        stated = {
            "administrativeStatus": designation.status and f"{designation.status}Term-admn-sts",
            "termType": designation.type,
            "partOfSpeech": designation.part_of_speech,
        }
        yield from (_element("termNote", category, value) for category, value in stated.items() if value)
        kept = [self._field(own, own.language, of_a_term=True) for own in designation.fields]
        # The schema wants every termNote before all else.
        yield from sorted(kept, key=lambda line: not line.startswith("<termNote"))
        yield from (_passage("context", context) for context in designation.contexts)

    def _transaction(self, curator: str, date: str) -> str:
        parts = _element("transac", "transactionType", "modification")
        parts += _element("transacNote", "responsibility", curator) if curator else ""
        if date:
            parts += f"<date>{date}</date>" if tbx_basic.is_date(date) else f"<note>{xml_text(date)}</note>"
        return f'<transacGrp id="{OWN_ID}{next(self._numbers)}">{parts}</transacGrp>'

    def _link(self, link: Link) -> str:
        if not tbx_basic.WEB_ADDRESS.fullmatch(target := address(link)):
            return self._field(Field(tbx_basic.LINK, link_text(link)))
        text = f"{link.vocabulary}: {link.label}" if link.label else link.vocabulary
        return _element("xref", "externalCrossReference", text, target)

    def _field(self, own: Field, language: str = "", of_a_term: bool = False) -> str:
        if not language and (as_it_came := self._as_it_came(own.tbx, of_a_term)):
            return as_it_came
        attributes = f'id="{OWN_ID}{next(self._numbers)}.{len(own.name)}"'
        attributes += f' xml:lang="{xml_text(language)}"' if language else ""
        return f"<note {attributes}>{xml_text(own.name)}: {xml_text(own.value)}</note>"

    def _as_it_came(self, kept: str, of_a_term: bool) -> str:
        """Checked again, since it may have travelled in a spreadsheet."""
        try:
            element, *people = list(xml_records.parse(f"<kept>{kept}</kept>")) if kept else []
        except (BadRecordError, ValueError):
            return ""
        if not tbx_basic.allows(element, of_a_term):
            return ""
        for person in people:
            self._remember(person)
        for part in element.iter():
            target = part.get("target", "")
            if (
                part.tag != "xref"
                and target not in self._people
                and tbx_basic.concept_id(target) not in self._names
            ):
                part.attrib.pop("target", None)
        return tostring(element, encoding="unicode")

    def _remember(self, person: Element) -> None:
        name = person.get("id", "")
        if tbx_basic.is_xml_name(name) and name not in self._names and len(person):
            items = (_element("item", xml_text(item.get("type", "fn")), text_of(item)) for item in person)
            self._people.setdefault(name, "".join(items))
