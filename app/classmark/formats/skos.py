"""Reading SKOS and SKOS-XL, as Turtle or RDF/XML."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from classmark.domain.designations import best_first
from classmark.domain.errors import ClassmarkError
from classmark.domain.languages import language_code
from classmark.domain.reading import Reading, ReadOptions
from classmark.domain.terms import Designation, Details, Field, Link, Passage, Usage
from classmark.domain.vocabularies import is_address, link_from, link_to
from classmark.formats import limits, xml_records
from classmark.formats.concepts import Concept, as_reading, classes_among, hierarchy_as_reading
from classmark.formats.records import PROCESS
from classmark.formats.source import Source, tidy
from classmark.formats.tbx_basic import concept_id
from classmark.formats.termbase import UNREVIEWED_NOTE

if TYPE_CHECKING:
    from rdflib import Graph, Node, URIRef

SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
DCT = "http://purl.org/dc/terms/"
# Classmark's own properties, for what SKOS cannot say, and for the user's own columns.
OWN = "urn:classmark:property:"
COLUMN = "urn:classmark:column:"
# The field that keeps a concept's URI where its notation serves as its id.
URI_FIELD = "URI"
LABELS = {"prefLabel": Usage.PREFERRED, "altLabel": Usage.ADMITTED, "hiddenLabel": Usage.DEPRECATED}
UNSTATED = "unstated"

_TURTLE = re.compile(
    r"^[ \t]*(?:@prefix|@base|PREFIX|BASE)\s+\S{0,80}\s*<|^<[^<>\s]+>\s+(?:a\s|<http)", re.MULTILINE
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def recognise(source: Source) -> bool:
    if xml_records.is_xml(source):
        return xml_records.has_element(source, "RDF")
    return _TURTLE.search(source.opening) is not None


def _graph(source: Source) -> "Graph":
    from rdflib import Graph

    # rdflib logs a traceback for each literal that it cannot convert.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    data = source.whole()
    is_xml = xml_records.is_xml(source)
    if is_xml:
        xml_records.check_whole(data, source.name)
    else:
        data = data.decode(source.encoding, "replace").encode()
    try:
        return Graph().parse(data=data, format="xml" if is_xml else "turtle", publicID="urn:classmark:/")
    except RecursionError:
        raise ClassmarkError(f"{source.name} is nested too deeply to be read.") from None
    except Exception as error:  # rdflib's parsers fail with whatever the input provokes
        line = re.search(r"line (\d+)", str(error))
        place = f"; see line {line[1]}" if line else ""
        raise ClassmarkError(
            f"{source.name} is not valid {'RDF/XML' if is_xml else 'Turtle'}{place}."
        ) from None


def ref(namespace: str, name: str = "") -> "URIRef":
    from rdflib import URIRef

    return URIRef(namespace + name)


def _text(node: "Node | None") -> str:
    return "" if node is None else tidy(_SURROGATE.sub("\ufffd", str(node)))


def _language(node: "Node | None") -> str:
    return getattr(node, "language", "") or ""


class _Statements:
    """What is said of one node. Whatever nobody takes is kept as fields."""

    def __init__(self, graph: "Graph", node: "Node") -> None:
        self._graph = graph
        self._left: dict[str, list[Node]] = {}
        for name, value in sorted(
            graph.predicate_objects(node), key=lambda p: (str(p[0]), _language(p[1]), str(p[1]))
        ):
            self._left.setdefault(str(name), []).append(value)

    def take(
        self, name: str, only: Callable[["Node"], object] = lambda value: True, most: int | None = None
    ) -> list["Node"]:
        taken = [value for value in self._left.get(name, ()) if only(value)][:most]
        self._left[name] = [value for value in self._left.get(name, ()) if value not in taken]
        return taken

    def text(self, name: str) -> str:
        """The first that is a plain value."""
        return "".join(map(_text, self.take(name, lambda value: hasattr(value, "language"), 1)))

    def fields(self) -> tuple[Field, ...]:
        found = []
        for name, values in self._left.items():
            for value in values:
                if name.startswith(COLUMN):
                    found.append(Field(concept_id(name.removeprefix(COLUMN)), _text(value), _language(value)))
                else:
                    kept = [name, self._described(value, set())]
                    shown = " ".join(_values_in(kept[1]))
                    short = re.split("[#/:]", name.rstrip("#/"))[-1]
                    found.append(Field(short, shown, _language(value), rdf=json.dumps(kept)))
        return tuple(found)

    def _described(self, node: "Node", around: set["Node"]) -> Any:
        """A URI as a string, a literal as a mapping, and a blank node as the list of its statements."""
        from rdflib import BNode, Literal

        if isinstance(node, Literal):
            return {"value": str(node), "language": node.language, "type": node.datatype}
        if not isinstance(node, BNode):
            return str(node)
        if node in around or len(around) > limits.NESTING:
            return []
        around.add(node)
        pairs = sorted(self._graph.predicate_objects(node), key=lambda pair: str(pair[0]))
        return [[str(name), self._described(value, around)] for name, value in pairs]


def _values_in(described: Any) -> Iterator[str]:
    if isinstance(described, list):
        yield from (text for _, value in described for text in _values_in(value))
    else:
        yield _text(described["value"] if isinstance(described, dict) else described)


class _Thesaurus:
    def __init__(self, source: Source) -> None:
        self.graph = graph = _graph(source)
        kinds = (ref(SKOS, "ConceptScheme"), ref(SKOS, "Collection"))
        others = {node for kind in kinds for node in graph.subjects(ref(RDF, "type"), kind)}
        labelled = (node for space in (SKOS, XL) for node in graph.subjects(ref(space, "prefLabel")))
        self.nodes = sorted(
            {*graph.subjects(ref(RDF, "type"), ref(SKOS, "Concept")), *labelled} - others, key=str
        )
        if not self.nodes and (None, ref(RDF, "type"), ref(OWL, "Class")) in graph:
            raise ClassmarkError(
                f"{source.name} is an OWL ontology, which Classmark does not read. Convert it to SKOS or OBO,"
                " for example with Protégé or ROBOT."
            )
        if not self.nodes:
            raise ClassmarkError(f"{source.name} is RDF, but holds no SKOS concepts.")
        notations = {node: found for node in self.nodes if (found := self._notation(node))}
        uses = Counter(notations.values())
        # A concept's id is its notation if no other has it, else its identifier, else its URI.
        self.ids = {n: notations[n] if uses[notations.get(n, "")] == 1 else str(n) for n in self.nodes}
        self._our_schemes = [n for n in others if _text(graph.value(n, ref(DCT, "creator"))) == PROCESS]
        # A statement about a statement gives a definition its source.
        self._about = {
            tuple(graph.value(node, ref(RDF, part)) for part in ("subject", "predicate", "object")): node
            for node in graph.subjects(ref(RDF, "type"), ref(RDF, "Statement"))
        }

    def _notation(self, node: "Node") -> str:
        names = (ref(SKOS, "notation"), ref(DCT, "identifier"))
        return next((text for n in names for text in sorted(map(_text, self.graph.objects(node, n)))), "")

    def _named(self, nodes: Iterable["Node"]) -> tuple[str, ...]:
        return tuple(sorted({self.ids.get(node) or self._notation(node) or _text(node) for node in nodes}))

    def _remark(self, node: "Node", name: str, value: "Node", remark: str) -> str:
        statement = self._about.get((node, ref(name), value))
        return _text(self.graph.value(statement, ref(remark))) if statement else ""

    def _passages(self, node: "Node", said: _Statements, name: str) -> list[Passage]:
        """A note is a literal, or a node that has the literal as its value."""
        found = []
        for note in said.take(name):
            if (value := self.graph.value(note, ref(RDF, "value"))) is not None:
                source = _text(self.graph.value(note, ref(DCT, "source")))
            else:
                value, source = note, self._remark(node, name, note, DCT + "source")
            found.append(Passage(_text(value), source, _language(value)))
        return found

    def _label(self, node: "Node", status: Usage) -> Designation:
        said = _Statements(self.graph, node)
        said.take(RDF + "type", lambda kind: kind == ref(XL, "Label"))
        form = next(iter(said.take(XL + "literalForm")), None)
        stated = said.text(OWN + "status")
        status = next((usage for usage in Usage if stated == (usage or UNSTATED)), status)
        contexts = tuple(replace(p, language="") for p in self._passages(node, said, SKOS + "example"))
        kind, part = said.text(OWN + "termType"), said.text(OWN + "partOfSpeech")
        return Designation(_text(form), _language(form), status, kind, part, contexts, said.fields())

    def _designations(self, node: "Node", said: _Statements) -> list[Designation]:
        labels = [(label, status) for name, status in LABELS.items() for label in said.take(XL + name)]
        found = [self._label(*pair) for pair in sorted(labels, key=lambda pair: str(pair[0]))]
        described = {(d.text, d.language) for d in found}
        chosen = {
            (_text(label), _language(label)) for label in self.graph.objects(node, ref(SKOS, "prefLabel"))
        }
        for name, status in LABELS.items():
            plain = (Designation(_text(label), _language(label), status) for label in said.take(SKOS + name))
            found += [d for d in plain if (d.text, d.language) not in described]
        found = sorted((d for d in found if d.text), key=lambda d: (d.text, d.language) not in chosen)
        placed = {context.text for designation in found for context in designation.contexts}
        for example in self._passages(node, said, SKOS + "example"):
            alike = [d for d in found if language_code(d.language) == language_code(example.language or "en")]
            for best in best_first(alike or found)[: example.text not in placed]:
                contexts = (*best.contexts, replace(example, language=""))
                found[found.index(best)] = replace(best, contexts=contexts)
        return found

    def _links(self, node: "Node", said: _Statements) -> Iterator[Link]:
        name = SKOS + "exactMatch"
        for target in said.take(name):
            remarks = (
                self._remark(node, name, target, remark) for remark in (DCT + "source", RDFS + "label")
            )
            yield link_to(_text(target), *remarks)
        yield from (link_from(_text(value)) for value in said.take(OWN + "link"))

    def concept(self, position: int, node: "Node") -> Concept:
        graph, said, own_id = self.graph, _Statements(self.graph, node), self.ids[node]
        said.take(RDF + "type", lambda kind: kind == ref(SKOS, "Concept"))
        said.take(SKOS + "narrower", lambda other: other in self.ids)
        said.take(SKOS + "topConceptOf", lambda scheme: scheme in self._our_schemes)
        said.take(
            SKOS + "notation",
            lambda notation: _text(notation) == own_id and not getattr(notation, "datatype", ""),
        )
        ours = said.take(SKOS + "inScheme", lambda scheme: scheme in self._our_schemes)
        minted = (
            own_id == str(node)
            or not is_address(str(node))
            or any(str(node).startswith(str(s)) for s in ours)
        )
        unreviewed = said.take(SKOS + "editorialNote", lambda note: _text(note) == UNREVIEWED_NOTE)
        classes = self._named(said.take(DCT + "subject", lambda other: other in self.ids))
        language = said.text(OWN + "language")
        note = "".join(map(_text, said.take(SKOS + "note", lambda n: not _language(n), 1)))
        details = Details(
            tuple(self._designations(node, said)),
            tuple(self._passages(node, said, SKOS + "definition")),
            self._named([*said.take(SKOS + "broader"), *graph.subjects(ref(SKOS, "narrower"), node)]),
            self._named(said.take(SKOS + "related")),
            tuple(self._links(node, said)),
            curator=said.text(DCT + "contributor") if ours else "",
            date=said.text(DCT + "modified") if ours else "",
        )
        fields = (*([] if minted else [Field(URI_FIELD, str(node))]), *said.fields())
        concept = Concept.of(
            position, own_id, replace(details, fields=fields), language=language, classes=classes, note=note
        )
        notes = sorted(
            (f for f in fields if f.name in ("scopeNote", "note")), key=lambda f: f.language != "en"
        )
        return replace(
            concept,
            definition=concept.definition or (notes[0].value if notes else ""),
            cancelled=any(
                _text(value) in ("true", "1") for value in graph.objects(node, ref(OWL, "deprecated"))
            ),
            successors=self._named(n for n in graph.objects(node, ref(DCT, "isReplacedBy")) if n in self.ids),
            unreviewed=bool(unreviewed),
        )

    def concepts(self) -> list[Concept]:
        return [self.concept(position, node) for position, node in enumerate(self.nodes, 1)]

    def in_our_termbase(self) -> set[str]:
        """The ids of the entries, in a file that Classmark wrote."""
        termbases = [
            n for n in self._our_schemes if (n, ref(DCT, "type"), ref(OWN, "termbase")) in self.graph
        ]
        members = (node for n in termbases for node in self.graph.subjects(ref(SKOS, "inScheme"), n))
        return {self.ids[node] for node in members if node in self.ids}


def concepts(source: Source) -> list[Concept]:
    return _Thesaurus(source).concepts()


def with_ancestors(ids: Iterable[str], parents: Mapping[str, Iterable[str]]) -> set[str]:
    found, waiting = set(), list(ids)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += parents.get(name, ())
    return found


def read(source: Source, options: ReadOptions) -> Reading:
    thesaurus = _Thesaurus(source)
    found = thesaurus.concepts()
    entries = thesaurus.in_our_termbase() | {concept.id for concept in found if concept.classes}
    if not entries:
        return hierarchy_as_reading("SKOS", found, options)
    # A termbase, whose terms name their classes as their subjects.
    parents = {concept.id: concept.parents for concept in found}
    ids = with_ancestors((name for concept in found for name in concept.classes), parents)
    classes = classes_among([concept for concept in found if concept.id in ids], options.languages)
    terms = (concept for concept in found if concept.id in entries or concept.id not in ids)
    return as_reading("SKOS", terms, options, classes)
