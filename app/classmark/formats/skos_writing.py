"""Writing SKOS. A designation with more to it than its label says is a SKOS-XL label as well."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from rdflib import BNode, Graph, Literal, Node, URIRef

from classmark.domain.designations import DEFAULT_LANGUAGE, best_first, designations_of, main_language
from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.domain.terms import Designation, Field, Link, Passage
from classmark.domain.vocabularies import address, is_address, link_text
from classmark.formats import skos
from classmark.formats.records import PROCESS
from classmark.formats.skos import COLUMN, DCT, OWN, RDF, RDFS, SKOS, XL, ref
from classmark.formats.tbx_basic import xml_id
from classmark.formats.termbase import TermRecord
from classmark.formats.writing import NOT_IN_XML, Output, replacing

_LANGUAGE_TAG = re.compile("[A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*")
_NOT_IN_URI = re.compile(r'[\s<>"{}|\\^`]')
_PREFIXES = {"skosxl": XL, "classmark": OWN, "column": COLUMN}


def checked_base(base: str) -> str:
    """The base URI, ending so that an id can follow."""
    if base and not is_address(base):
        raise ClassmarkError(f"“{base}” is no base URI; one looks like https://example.org/terms/.")
    return base if not base or base.endswith(("/", "#", ":")) else base + (":" if base[0] == "u" else "/")


def write_skos(path: Output, records: Iterable[TermRecord], scheme: Scheme, base: str = "") -> None:
    """Terms and classes as two concept schemes; Turtle unless the file is named .rdf."""
    graph = _Writer(list(records), scheme, checked_base(base)).graph
    with replacing(path) as beside, beside.open("wb") as file:
        graph.serialize(file, "xml" if path.suffix.lower() == ".rdf" else "turtle", encoding="utf-8")


def _literal(text: str, language: str = "") -> Literal:
    tag = language.replace("_", "-")
    return Literal(NOT_IN_XML.sub(" ", text), lang=tag if _LANGUAGE_TAG.fullmatch(tag) else None)


def _column(name: str) -> URIRef:
    """RDF/XML needs a property to end in an XML name, so other characters are spelt as in a TBX id."""
    return ref(COLUMN, xml_id(name))


class _Writer:
    def __init__(self, records: Sequence[TermRecord], scheme: Scheme, base: str) -> None:
        self.graph = Graph()
        for prefix, namespace in _PREFIXES.items():
            self.graph.bind(prefix, namespace)
        own = f"urn:classmark:{quote(scheme.name, safe='')}"
        self._term_base, self._class_base = (
            (base, base + "classes/") if base else (f"{own}:terms:", f"{own}:classes:")
        )
        self._entries = {record.id: self._entry_uri(record) for record in records}
        terms = self._scheme(self._term_base, "Terms")
        self.graph.add((terms, ref(DCT, "type"), ref(OWN, "termbase")))
        for record in records:
            top = not any(other in self._entries for other in record.term.details.broader)
            self._entry(self._concept(self._entries[record.id], record.id, terms, top), record)
        self._classes(scheme, {name for record in records for name in record.classes})

    def _entry_uri(self, record: TermRecord) -> URIRef:
        kept = (own.value for own in record.term.details.fields if own.name == skos.URI_FIELD)
        return _uri(self._term_base, next(filter(is_address, kept), record.id))

    def _class_uri(self, name: str) -> URIRef:
        """In a thesaurus, a broader entry is the class too."""
        return self._entries.get(name) or _uri(self._class_base, name)

    def _say(self, node: Node, name: URIRef, text: str, language: str = "") -> None:
        if text:
            self.graph.add((node, name, _literal(text, language)))

    def _remark(self, statement: tuple[Node, URIRef, Node], source: str, label: str = "") -> None:
        """Makes the statement, and says in a statement about it where it is from."""
        self.graph.add(statement)
        if source or label:
            self.graph.add((about := BNode(), ref(RDF, "type"), ref(RDF, "Statement")))
            for part, node in zip(("subject", "predicate", "object"), statement, strict=True):
                self.graph.add((about, ref(RDF, part), node))
            self._say(about, ref(DCT, "source"), source)
            self._say(about, ref(RDFS, "label"), label)

    def _passage(self, node: Node, name: str, passage: Passage, language: str) -> None:
        self._remark((node, ref(SKOS, name), _literal(passage.text, language)), passage.source)

    def _scheme(self, base: str, title: str) -> URIRef:
        node = URIRef(base.removesuffix(":"))
        self.graph.add((node, ref(RDF, "type"), ref(SKOS, "ConceptScheme")))
        self._say(node, ref(DCT, "title"), title)
        self._say(node, ref(DCT, "creator"), PROCESS)
        return node

    def _concept(self, node: URIRef, name: str, scheme: URIRef, top: bool) -> URIRef:
        self.graph.add((node, ref(RDF, "type"), ref(SKOS, "Concept")))
        self.graph.add((node, ref(SKOS, "inScheme"), scheme))
        self._say(node, ref(SKOS, "notation"), name if str(node) != name else "")
        if top:
            self.graph.add((node, ref(SKOS, "topConceptOf"), scheme))
            self.graph.add((scheme, ref(SKOS, "hasTopConcept"), node))
        return node

    def _entry(self, node: URIRef, record: TermRecord) -> None:
        term, details = record.term, record.term.details
        self._designations(node, designations_of(term), main_language(term))
        for definition in details.definitions:
            self._passage(node, "definition", definition, definition.language)
        if main_language(term) != DEFAULT_LANGUAGE:
            self._say(node, ref(OWN, "language"), main_language(term))
        self._say(node, ref(SKOS, "note"), term.note)
        self._say(node, ref(DCT, "contributor"), details.curator)
        self._say(node, ref(DCT, "modified"), details.date)
        self._say(node, ref(SKOS, "editorialNote"), record.caveat)
        for name in record.classes:
            self.graph.add((node, ref(DCT, "subject"), self._class_uri(name)))
        for relation, others in (("broader", details.broader), ("related", details.related)):
            for other in others:
                target = self._entries.get(other) or _uri(self._term_base, other)
                self.graph.add((node, ref(SKOS, relation), target))
                if other not in self._entries and str(target) != other:
                    self._say(target, ref(SKOS, "notation"), other)
                elif relation == "broader" and other in self._entries:
                    self.graph.add((target, ref(SKOS, "narrower"), node))
        for link in details.links:
            self._link(node, link)
        self._fields(
            node, (own for own in details.fields if (own.name, own.value) != (skos.URI_FIELD, str(node)))
        )

    def _designations(self, node: URIRef, designations: Sequence[Designation], main: str) -> None:
        named: set[str] = set()
        labelled: set[Literal] = set()
        ranked = best_first(designations)
        for number, one in enumerate(ranked, 1):
            language = one.language or main
            form = _literal(one.text, language)
            # SKOS allows one preferred label a language, and one kind of label for each spelling.
            kind = "hiddenLabel" if one.status.discouraged else "altLabel"
            kind = (
                kind if language.lower() in named or (one.status.discouraged and number > 1) else "prefLabel"
            )
            if form not in labelled:
                self.graph.add((node, ref(SKOS, kind), form))
            for context in one.contexts:
                self._passage(node, "example", context, language)
            plain = Designation(one.text, one.language, skos.LABELS[kind])
            if (
                one != plain
                or sum(other.text == one.text and other.language == one.language for other in ranked) > 1
            ):
                label = URIRef(f"{node}{'-' if '#' in node else '#'}label-{number:04}")
                self.graph.add((node, ref(XL, kind), label))
                self._label(label, form, one)
            named.add(language.lower())
            labelled.add(form)

    def _label(self, label: URIRef, form: Literal, designation: Designation) -> None:
        self.graph.add((label, ref(RDF, "type"), ref(XL, "Label")))
        self.graph.add((label, ref(XL, "literalForm"), form))
        self._say(label, ref(OWN, "status"), designation.status or skos.UNSTATED)
        self._say(label, ref(OWN, "termType"), designation.type)
        self._say(label, ref(OWN, "partOfSpeech"), designation.part_of_speech)
        for context in designation.contexts:
            self._passage(label, "example", context, form.language or "")
        self._fields(label, designation.fields)

    def _link(self, node: URIRef, link: Link) -> None:
        # One statement has room for one caption, so a second link to the same address goes as text.
        if (target := address(link)) and (node, ref(SKOS, "exactMatch"), URIRef(target)) not in self.graph:
            self._remark((node, ref(SKOS, "exactMatch"), URIRef(target)), link.vocabulary, link.label)
        elif link.id:
            self._say(node, ref(OWN, "link"), link_text(link))

    def _fields(self, node: Node, fields: Iterable[Field]) -> None:
        for own in fields:
            # What was kept may have been damaged on its way through a spreadsheet.
            with suppress(ValueError, TypeError, KeyError):
                self._restore(node, [json.loads(own.rdf)])
                continue
            self._say(node, _column(own.name), own.value, own.language)

    def _restore(self, node: Node, statements: Any) -> None:
        for name, described in statements:
            value: Node
            if isinstance(described, dict):
                text = NOT_IN_XML.sub(" ", described["value"])
                value = Literal(text, described["language"], described["type"], normalize=False)
            elif isinstance(described, list):
                self._restore(value := BNode(), described)
            else:
                value = URIRef(_NOT_IN_URI.sub(lambda found: quote(found[0]), described))
            self.graph.add((node, URIRef(name), value))

    def _classes(self, scheme: Scheme, used: set[str]) -> None:
        parents = {entry.id: [entry.parent] for entry in scheme.classes.values() if entry.parent}
        for name in skos.with_ancestors(used, parents) - self._entries.keys():
            entry = scheme.classes.get(name, SchemeClass(name))
            whole = self._scheme(self._class_base, scheme.name)
            node = self._concept(self._class_uri(name), name, whole, top=not entry.parent)
            self._say(node, ref(SKOS, "prefLabel"), entry.label or name)
            if entry.parent:
                self.graph.add((node, ref(SKOS, "broader"), self._class_uri(entry.parent)))


def _uri(base: str, name: str) -> URIRef:
    return URIRef(name if is_address(name) else base + quote(name, safe=""))
