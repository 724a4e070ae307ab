"""MeSH's descriptor XML: its records, and the file as a term list or a scheme."""

from collections.abc import Iterator
from dataclasses import replace
from sys import intern
from typing import NamedTuple
from xml.etree.ElementTree import Element

from classmark.domain.reading import Reading, ReadOptions, Skipped
from classmark.domain.scheme import SchemeClass
from classmark.formats import concepts, xml_records
from classmark.formats.concepts import Concept
from classmark.formats.records import each
from classmark.formats.source import Source
from classmark.formats.xml_records import text_of, texts


class Descriptor(NamedTuple):
    id: str
    name: str
    trees: list[str]
    # The heading first.
    terms: list[str]
    scope_note: str
    class_number: str
    # Each as its id, a space and its name.
    qualifiers: list[str]

    @classmethod
    def of(cls, record: Element) -> "Descriptor":
        # Direct paths only: a record also nests the ids and names of related descriptors.
        name = text_of(record.find("DescriptorName/String"))
        allowed = record.iterfind("AllowableQualifiersList/*/QualifierReferredTo")
        return cls(
            text_of(record.find("DescriptorUI")),
            name,
            texts(record, "TreeNumberList/TreeNumber"),
            [name, *texts(record, "ConceptList/Concept/TermList/Term/String")],
            text_of(record.find("ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")),
            text_of(record.find("NLMClassificationNumber")),
            [intern(f"{q.findtext('QualifierUI')} {q.findtext('QualifierName/String')}") for q in allowed],
        )


def recognise(source: Source) -> bool:
    return xml_records.has_element(source, "DescriptorRecordSet|DescriptorRecord")


def _concept(position: int, fragment: str) -> Concept:
    """With its tree numbers as its classes."""
    found = Descriptor.of(xml_records.parse(fragment))
    labels = [("en", term) for term in found.terms if term]
    return Concept(position, found.id, labels, classes=tuple(found.trees), definition=found.scope_note)


def _descriptors(source: Source) -> Iterator[Concept | Skipped]:
    return each(xml_records.fragments(source, "DescriptorRecord", "UI"), _concept)


def read(source: Source, options: ReadOptions) -> Reading:
    """A descriptor's classes are the trees that it stands in, such as C14."""
    found = list(_descriptors(source))
    trees: dict[str, str] = {}
    for index, concept in enumerate(found):
        if isinstance(concept, Concept) and concept.labels:
            tops = tuple(dict.fromkeys(number.partition(".")[0] for number in concept.classes))
            for top in tops:
                trees[top] = concept.labels[0][1] if top in concept.classes else trees.get(top, "")
            found[index] = replace(concept, classes=tops)
    classes = [SchemeClass(top, label) for top, label in sorted(trees.items())]
    return concepts.as_reading("MeSH XML", found, options, classes)


def read_scheme(source: Source) -> list[SchemeClass]:
    """A class for each tree number."""
    places: list[Concept | Skipped] = []
    for concept in _descriptors(source):
        if isinstance(concept, Skipped):
            places.append(concept)
        else:
            places += [replace(concept, id=at, parents=(at.rpartition(".")[0],)) for at in concept.classes]
    return concepts.as_scheme(places, source.name)
