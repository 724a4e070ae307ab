"""Reading TBX, in its editions of 2008 and 2019, with data categories as attributes or as tags."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from xml.etree.ElementTree import Element

from classmark.domain.designations import best_first, usage_named
from classmark.domain.languages import language_code
from classmark.domain.reading import Skipped
from classmark.domain.terms import Designation, Details, Field, Link, Passage
from classmark.domain.vocabularies import link_from, link_to
from classmark.formats import tbx_basic, xml_records
from classmark.formats.concepts import Concept
from classmark.formats.records import BadRecordError, each
from classmark.formats.source import Source, tidy
from classmark.formats.termbase import UNREVIEWED_NOTE
from classmark.formats.values import listed
from classmark.formats.writing import xml_text
from classmark.formats.xml_records import text_of

# The names that tools and their users give to each data category, in lower case and without spaces.
_NAMES = {
    "definition": "definition def",
    "definition source": "sourceofdefinition definitionsource",
    "context": "context contextsentence examplesentence kontext",
    "context source": "contextsource sourceofcontext",
    "source": "source quelle",
    "status": "administrativestatus normativeauthorization status usagestatus termstatus usage",
    "type": "termtype type",
    "part of speech": "partofspeech pos wordclass wortart",
    "class": "subjectfield subject domain fachgebiet sachgebiet",
    "broader": "broaderconcept broaderconceptgeneric broaderconceptpartitive superordinateconcept"
    " superordinateconceptgeneric superordinateconceptpartitive oberbegriff",
    "related": "relatedconcept crossreference seealso",
    "link": "externalcrossreference",
    "note": "note",
}
_CATEGORIES = {name: category for category, names in _NAMES.items() for name in names.split()}
_LANGUAGES = ("langSet", "langSec", "languageGrp")
_TERMS = ("tig", "ntig", "termSec", "termGrp")
_ENTRIES = "termEntry|conceptEntry"
_ID = re.compile(r"""\sid=["']([^"']+)""")


def recognise(source: Source) -> bool:
    return xml_records.has_element(source, "martif|tbx|TBX")


def concepts(source: Source) -> Iterator[Concept | Skipped]:
    targets = Targets(source)
    fragments = xml_records.fragments(source, _ENTRIES, "lang")
    return each(fragments, lambda position, xml: concept(position, xml_records.parse(xml), targets))


class Targets:
    """What references in a file point to. Each kind costs a pass, made only if an entry needs it."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def entries(self) -> Mapping[str, str]:
        """For the id of any element, that of the entry that holds it."""
        inside = map(_ID.findall, xml_records.fragments(self._source, _ENTRIES, "lang"))
        return {name: ids[0] for ids in inside for name in ids}

    @cached_property
    def people(self) -> Mapping[str, str]:
        """The back matter's description of each person, as XML."""
        found = {}
        for fragment in xml_records.fragments(self._source, "refObject", "item"):
            try:
                person = xml_records.parse(fragment)
            except BadRecordError:
                continue
            found[person.get("id", "")] = "".join(map(_as_xml, person.iter("item")))
        return found


def _name(element: Element) -> str:
    return element.get("type") or element.tag.rpartition(":")[2]


def _category(element: Element) -> str:
    return _CATEGORIES.get(re.sub("[^a-z]", "", _name(element).lower()), "")


def _as_xml(element: Element) -> str:
    kept = [name for name in ("type", "target") if name in element.attrib]
    attributes = "".join(f' {name}="{xml_text(element.attrib[name])}"' for name in kept)
    content = "".join(map(_as_xml, element)) if element.tag.endswith("Grp") else xml_text(text_of(element))
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"


@dataclass(slots=True)
class _Level:
    """What is said of an entry, of one of its languages or of one term."""

    targets: Targets
    language: str = ""
    of_a_term: bool = False
    passages: dict[str, list[Passage]] = field(default_factory=lambda: {"definition": [], "context": []})
    values: dict[str, list[str]] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    # The date and the person of each transaction.
    work: list[tuple[str, str]] = field(default_factory=list)

    def first(self, category: str) -> str:
        return self.values.get(category, [""])[0]

    def read(self, elements: Iterable[Element]) -> None:
        for element in elements:
            if element.tag == "transacGrp":
                self._transaction(element)
            elif element.tag.endswith(("Grp", "List")) and len(element):
                self._group(element)
            elif not self._understood(element):
                self._keep(element)

    def _group(self, group: Element) -> None:
        head, *rest = group
        if (category := _category(head)) in self.passages and self._understood(head):
            sources = (part for part in rest if _category(next(iter(part), part)) == "source")
            if (source := next(sources, None)) is not None and len(source) < 2:
                self.passages[category][-1] = replace(self.passages[category][-1], source=text_of(source))
                rest.remove(source)
            self.read(rest)
        elif not category and tbx_basic.allows(group, self.of_a_term):
            self._keep(group, _name(head), "; ".join(map(text_of, group)))
        else:
            self.read(group)

    def _transaction(self, group: Element) -> None:
        kind = next(iter(group), group)
        date = text_of(group.find("date"))[:10]
        person = next((text_of(part) for part in group if _name(part) == "responsibility"), "")
        self.work.append((date, person))
        if not group.get("id", "").startswith(tbx_basic.OWN_ID):
            self._keep(group, text_of(kind), ", ".join(filter(None, map(text_of, group[1:]))))

    def _understood(self, element: Element) -> bool:
        category, text, target = _category(element), text_of(element), element.get("target", "")
        whole_entry = not self.language and not self.of_a_term
        if named := tbx_basic.NAMED_NOTE.fullmatch(element.get("id", "")):
            note, length = element.text or "", int(named[1])
            name, value = note[:length], tidy(note[length + 1 :])
            if name == tbx_basic.LINK and whole_entry:
                self.links.append(link_from(value))
            else:
                self.fields.append(Field(name, value, element.get("xml:lang", self.language)))
        elif category in self.passages and text:
            self.passages[category].append(Passage(text, "", element.get("xml:lang", self.language)))
        elif (
            category.endswith(" source")
            and (own := self.passages[category.split()[0]])
            and not own[-1].source
        ):
            own[-1] = replace(own[-1], source=text)
        elif category in ("broader", "related") and whole_entry and (text or target):
            if text.startswith(tbx_basic.BROADER):
                category, text = "broader", text.removeprefix(tbx_basic.BROADER)
            entry = tbx_basic.concept_id(self.targets.entries.get(target, target)) if target else text
            self.values.setdefault(category, []).append(entry)
        elif category == "link" and whole_entry and target:
            vocabulary, _, label = text.partition(": ")
            self.links.append(link_to(target, vocabulary, label))
        elif category == "class" and text:
            self.values.setdefault(category, []).extend(listed(text))
        elif category == "note" and whole_entry and (text == UNREVIEWED_NOTE or not self.first("note")):
            self.values["unreviewed" if text == UNREVIEWED_NOTE else "note"] = [text]
        elif category in ("status", "type", "part of speech") and self.of_a_term:
            # Old termbases mark the preferred term by the type `entryTerm`.
            category = "status" if usage_named(text) else category
            if self.first(category) or (category == "status" and not usage_named(text)):
                return False
            self.values[category] = [text]
        else:
            return False
        return True

    def _keep(self, element: Element, name: str = "", value: str = "") -> None:
        as_it_came = ""
        if tbx_basic.allows(element, self.of_a_term):
            people = (part.get("target") for part in element.iter("transacNote"))
            as_it_came = _as_xml(element) + "".join(
                f'<refObject id="{xml_text(person)}">{self.targets.people[person]}</refObject>'
                for person in people
                if person and self.targets.people.get(person)
            )
        if not name:
            name, value = _name(element), text_of(element)
            if (target := element.get("target", value)) != value:
                value = f"{value} ({target})".lstrip()
        if value or as_it_came:
            self.fields.append(Field(name, value, element.get("xml:lang", self.language), as_it_came))


def _unqualified(parts: Iterable[Passage]) -> tuple[Passage, ...]:
    """A context is in the language of its designation."""
    return tuple(replace(part, language="") for part in parts)


def _designation(section: Element, language: str, targets: Targets, entry: _Level) -> Designation:
    parts = [inner for part in section for inner in (part if part.tag == "termGrp" else [part])]
    level = _Level(targets, language, of_a_term=True)
    level.read(part for part in parts if part.tag != "term")
    _hand_up(level, entry)
    return Designation(
        text_of(section.find(".//term")),
        language,
        usage_named(level.first("status")),
        level.first("type"),
        level.first("part of speech"),
        _unqualified(level.passages["context"]),
        tuple(replace(own, language="") if own.language == language else own for own in level.fields),
    )


def _hand_up(level: _Level, entry: _Level) -> None:
    """Definitions and subject fields belong to the concept, wherever they stand."""
    entry.passages["definition"] += level.passages["definition"]
    entry.values.setdefault("class", []).extend(level.values.get("class", ()))


def _with_contexts(designations: list[Designation], level: _Level) -> None:
    """A context that stands above the terms goes to the best of them, in English if it can."""
    english = [d for d in designations if language_code(d.language) == "en"]
    for best in best_first(english or designations)[:1]:
        contexts = best.contexts + _unqualified(level.passages["context"])
        designations[designations.index(best)] = replace(best, contexts=contexts)


def concept(position: int, element: Element, targets: Targets) -> Concept:
    entry = _Level(targets)
    entry.read(part for part in element if part.tag not in _LANGUAGES)
    designations: list[Designation] = []
    for section in (part for part in element if part.tag in _LANGUAGES):
        level = _Level(targets, language := section.get("xml:lang", ""))
        level.read(part for part in section if part.tag not in _TERMS)
        _hand_up(level, entry)
        entry.fields += level.fields
        own = [_designation(part, language, targets, entry) for part in section if part.tag in _TERMS]
        own = [designation for designation in own if designation.text]
        _with_contexts(own, level)
        designations += own
    _with_contexts(designations, entry)
    date, curator = max(reversed(entry.work), key=lambda work: work[0], default=("", ""))
    broader, related, classes = (
        tuple(dict.fromkeys(filter(None, entry.values.get(name, ()))))
        for name in ("broader", "related", "class")
    )
    details = Details(
        *(tuple(designations), tuple(entry.passages["definition"]), broader, related),
        *(tuple(dict.fromkeys(entry.links)), tuple(entry.fields), curator, date),
    )
    return Concept.of(
        *(position, tbx_basic.concept_id(element.get("id", "")), details),
        classes=classes,
        note=entry.first("note"),
        unreviewed="unreviewed" in entry.values,
    )
