"""What TBX-Basic allows, and how Classmark says in it what it has no category for."""

import re
from xml.etree.ElementTree import Element

# An entry's id must be an XML name. Any other id is spelt as one after this prefix.
_SPELT_PREFIX = "cm."
_XML_NAME = re.compile("[A-Za-z_][A-Za-z0-9._-]*")
_SPELT = re.compile("_([0-9a-f]{1,5})_")
# Begins the id of an element that is Classmark's own. No spelt id begins so.
OWN_ID = "cm._x"
# A note `name: value` has the length of the name at the end of its id.
NAMED_NOTE = re.compile(re.escape(OWN_ID) + r"\d+\.(\d{1,7})")
# TBX-Basic has one kind of reference between entries, so its text tells a broader concept.
BROADER = "broader concept: "
LINK = "link"
WEB_ADDRESS = re.compile(r"https?://(?:[^\s%#\[\]]|%[0-9A-Fa-f]{2})+(?:#[^\s%#\[\]]*)?")

_TYPES: dict[str, set[str | None]] = {
    "admin": {"customerSubset", "projectSubset", "source"},
    "descrip": {"context", "definition", "subjectField"},
    "termNote": {"grammaticalGender", "geographicalUsage", "termLocation", "partOfSpeech", "termType"},
    "ref": {"relatedConcept", "relatedTerm"},
    "xref": {"externalCrossReference", "xGraphic"},
    "transac": {"transactionType"},
    "transacNote": {"responsibility"},
    "note": {None},
    "date": {None},
}
_REMARKS = {"note", "ref", "xref"}
# Each group's first element, and those that may follow it.
_GROUPS = {
    "transacGrp": ("transac", {"transacNote", "date", *_REMARKS}),
    "adminGrp": ("admin", _REMARKS),
    "descripGrp": ("descrip", {"admin", "adminGrp", "transacGrp", *_REMARKS}),
}


def xml_id(concept: str) -> str:
    if _XML_NAME.fullmatch(concept) and not concept.startswith(_SPELT_PREFIX):
        return concept
    return _SPELT_PREFIX + re.sub("[^A-Za-z0-9.-]", lambda found: f"_{ord(found[0]):x}_", concept)


def concept_id(name: str) -> str:
    if not name.startswith(_SPELT_PREFIX):
        return name
    spelt = _SPELT.sub(lambda found: chr(int(found[1], 16)), name.removeprefix(_SPELT_PREFIX))
    return spelt.encode(errors="replace").decode()


def is_xml_name(name: str) -> bool:
    return _XML_NAME.fullmatch(name) is not None


def allows(element: Element, of_a_term: bool) -> bool:
    """Whether the element can stand as it is in an entry or, `of_a_term`, beside a term."""
    misplaced = {"transac", "transacNote", "date", *([] if of_a_term else ["termNote"])}
    return element.tag not in misplaced and _sound(element)


def _sound(element: Element) -> bool:
    if element.tag in _GROUPS:
        first, rest = _GROUPS[element.tag]
        tags = [child.tag for child in element]
        return tags[:1] == [first] and set(tags[1:]) <= rest and all(map(_sound, element))
    if element.tag == "xref" and not WEB_ADDRESS.fullmatch(element.get("target", "")):
        return False
    if element.tag == "date" and not is_date((element.text or "").strip()):
        return False
    return element.get("type") in _TYPES.get(element.tag, ()) and not len(element)


def is_date(text: str) -> bool:
    return re.fullmatch(r"[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])", text) is not None
