"""What the review screen shows of a record's headings."""

from dataclasses import dataclass
from functools import reduce

from classmark.casebase import standings
from classmark.domain.headings import HEADINGS, Heading
from classmark.domain.items import Document
from classmark.domain.suggestions import Doubt
from classmark.workflows.headings.choosing import added, find
from classmark.workflows.headings.current import descriptors, updated
from classmark.workflows.headings.qualifiers import QUALIFIERS
from classmark.workflows.review.suggesting import Grounds, grounds
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.heading_scheme import HeadingScheme

_SUGGESTED = 25
# Beyond those that would be assigned.
_MORE = 8
# Below this confidence a heading only fills the list.
_LEAST = 0.01
_FOUND = 40


@dataclass(frozen=True, slots=True)
class Option:
    """A heading that can be ticked."""

    heading: Heading
    # None unless it was suggested.
    confidence: float | None = None
    # Whether it would be assigned unasked.
    recommended: bool = False
    # Whether the record came with it.
    supplied: bool = False
    # Whether the installed MeSH has it.
    listed: bool = True
    # The entry term by which a search found it.
    term: str = ""


@dataclass(frozen=True, slots=True)
class HeadingList:
    # Those that were accepted before, or else the record's own.
    ticked: tuple[Heading, ...]
    # The ticked headings, then the suggestions.
    options: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Descriptor:
    """What MeSH says of a heading, and why it is suggested."""

    heading: Heading
    scope_note: str
    entry_terms: tuple[str, ...]
    # For each place in the tree, its number and the headings above it, broadest first.
    places: tuple[tuple[str, tuple[Heading, ...]], ...]
    narrower: tuple[Heading, ...]
    grounds: Grounds


def _heading(scheme: HeadingScheme, descriptor: str) -> Heading:
    is_type = descriptor in scheme.publication_types
    return Heading(scheme.label(descriptor) or descriptor, descriptor, publication_type=is_type)


def heading_list(workspace: Workspace, document: Document) -> HeadingList | None:
    """None until MeSH is installed. The document need not be stored."""
    scheme = descriptors(workspace)
    if scheme.mesh is None:
        return None
    own = updated(scheme, document.headings)
    # A table may have given the scheme its descriptor ids as classes, and the record none.
    standing = standings.load(workspace.base, HEADINGS, [document.id]).get(document.id)
    classes = [_heading(scheme, descriptor) for descriptor in standing.classes] if standing else []
    ticked = (
        updated(scheme, document.accepted_headings) or own or reduce(added, classes, tuple[Heading, ...]())
    )
    rejected = standings.rejected(workspace.base, HEADINGS, [document.id])
    advice = workspace.engine(HEADINGS).suggest([document], _SUGGESTED, rejected)[0]
    found = [] if advice.doubt is Doubt.NOTHING_SIMILAR else list(advice.suggestions)
    suggested = {suggestion.class_id: suggestion for suggestion in found}
    likely = [suggestion for suggestion in found if suggestion.selected or suggestion.confidence >= _LEAST]
    shown = likely[: sum(suggestion.selected for suggestion in found) + _MORE]
    headings = list(ticked)
    for heading in (*own, *(_heading(scheme, suggestion.class_id) for suggestion in shown)):
        if not find(tuple(headings), heading):
            headings.append(heading)

    def option(heading: Heading) -> Option:
        suggestion = suggested.get(heading.id)
        confidence, selected = (suggestion.confidence, suggestion.selected) if suggestion else (None, False)
        return Option(heading, confidence, selected, bool(find(own, heading)), heading.id in scheme.numbers)

    return HeadingList(ticked, tuple(map(option, headings)))


def search_headings(workspace: Workspace, query: str, types: bool = False) -> tuple[Option, ...]:
    """By id, heading or entry term. Publication types are few, and are all listed before a word is typed."""
    scheme, query = descriptors(workspace), query.strip()
    if scheme.mesh is None:
        return ()
    if not query:
        listed = sorted(scheme.publication_types, key=scheme.label) if types else ()
        return tuple(Option(_heading(scheme, descriptor)) for descriptor in listed)
    found = [descriptor for descriptor in scheme.find(query, _FOUND, types) if descriptor in scheme.numbers]
    return tuple(Option(_heading(scheme, each), term=scheme.term_for(each, query)) for each in found)


def qualifiers_for(workspace: Workspace, heading: Heading) -> tuple[str, ...]:
    """Those that MeSH allows with it, and those that it has."""
    scheme = descriptors(workspace)
    mesh, number = scheme.mesh, scheme.numbers.get(heading.id)
    allowed: tuple[str, ...] = QUALIFIERS
    if heading.publication_type:
        allowed = ()
    elif mesh and number is not None and mesh.has_qualifiers:
        allowed = tuple(qualifier.name for qualifier in mesh.qualifiers(number))
    return tuple(sorted({*allowed, *heading.qualifiers}))


def describe(workspace: Workspace, document: Document, heading: Heading) -> Descriptor | None:
    """None for a heading that the installed MeSH lacks."""
    scheme = descriptors(workspace)
    mesh, number = scheme.mesh, scheme.numbers.get(heading.id)
    if mesh is None or number is None:
        return None
    at = {tree: above for above in mesh.broader.row(number) for tree in mesh.tree_numbers(above)}

    def path(tree: str) -> tuple[Heading, ...]:
        steps = [tree[:end] for end, mark in enumerate(tree) if mark == "."]
        return tuple(_heading(scheme, scheme.ids[at[step]]) for step in steps if step in at)

    below = [_heading(scheme, scheme.ids[child]) for child in mesh.children(number)]
    return Descriptor(
        heading,
        mesh.scope_note(number),
        tuple(mesh.entry_terms(number)[1:]),
        tuple((tree, path(tree)) for tree in mesh.tree_numbers(number)),
        tuple(sorted(below, key=str)),
        grounds(workspace, HEADINGS, document, heading.id),
    )
