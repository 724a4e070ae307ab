"""Other vocabularies that entries link to, and how their concepts are addressed."""

import re

from classmark.domain.terms import Link, Term

MESH = "MeSH"
# The scheme that "Start from MeSH" fills.
MESH_SCHEME = "mesh"
_MESH_ADDRESS = "http://id.nlm.nih.gov/mesh/"
# Descriptors begin with D and supplementary concepts with C. A UMLS concept has C and seven digits.
_MESH_ID = re.compile(
    r"(?:https?://id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?|(?i:mesh):\s?)?([CD]\d{6}(?:\d{3})?)(?:\.html)?"
)
_GLOBAL_ID = re.compile(r"cm-[0-9a-f]{16}|(?:UMLS:)?C\d{7}|[A-Za-z]+:\d{4,}")
_ADDRESS = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`]+")


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def mesh_id(text: str) -> str:
    """The id in `D009203`, `MESH:D009203` or MeSH's address for it; empty for anything else."""
    found = _MESH_ID.fullmatch(text)
    return found[1] if found else ""


def is_global(concept: str) -> bool:
    """Whether an id means one concept in any file: an address, or ours, MeSH's, UMLS's or OBO's."""
    return bool(is_address(concept) or mesh_id(concept) or _GLOBAL_ID.fullmatch(concept))


def link_to(target: str, vocabulary: str = "", label: str = "") -> Link:
    """A link from an id or an address as a file gives it."""
    if (found := mesh_id(target)) and (target != found or vocabulary.casefold() in ("", MESH_SCHEME)):
        return Link(MESH, found, label)
    return Link(vocabulary, target, label)


def address(link: Link) -> str:
    """Empty where the vocabulary has no addresses."""
    if link.vocabulary == MESH and mesh_id(link.id):
        return _MESH_ADDRESS + link.id
    return link.id if is_address(link.id) else ""


def links_of(term: Term, vocabulary: str) -> list[Link]:
    """An entry whose own concept id is MeSH's is linked by it."""
    links = [link for link in term.details.links if link.vocabulary == vocabulary]
    if not links and vocabulary == MESH and (found := mesh_id(term.source_id)):
        return [Link(MESH, found)]
    return links


def link_text(link: Link) -> str:
    """`MeSH: D009203 (Myocardial Infarction)`, for a cell or a note."""
    named = f"{link.vocabulary}: {link.id}" if link.vocabulary else link.id
    return f"{named} ({link.label})" if link.label else named


def link_from(text: str) -> Link:
    vocabulary, _, rest = text.partition(": ") if ": " in text.partition(" (")[0] else ("", "", text)
    target, _, label = rest.partition(" (") if rest.endswith(")") else (rest, "", "")
    return link_to(target, vocabulary, label[:-1])
