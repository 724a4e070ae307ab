"""SRU, by which one library's program searches another's catalogue: the request, and the reply."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from lxml import etree

from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Document
from classmark.domain.reading import Entry
from classmark.formats import originals
from classmark.formats.marc import marcxml
from classmark.formats.marc.class_fields import ClassField
from classmark.formats.marc.reading import entry_of
from classmark.formats.originals import Syntax
from classmark.formats.records import BadRecordError

MOST_RECORDS = 20
# The diagnostics that a wrong setting causes, by their numbers in the standard.
_SETTING_OF_DIAGNOSTIC = {"5": "SRU version", "15": "index names", "16": "index names", "66": "record schema"}
# Catalogues leak control characters into XML, which forbids them.
_CONTROLS = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True, slots=True)
class Catalogue:
    """An SRU server, with the names that it has for MARCXML and for its indexes."""

    name: str
    address: str
    version: str = "1.1"
    schema: str = "marcxml"
    isbn_index: str = "bath.isbn"
    title_index: str = "dc.title"
    author_index: str = "dc.creator"
    # Whether look-ups ask it.
    used: bool = True


class BadReplyError(ClassmarkError):
    """Its message completes a sentence that begins with the catalogue's name."""


def _clause(index: str, term: str) -> str:
    escaped = re.sub(r'["\\*?^]', r"\\\g<0>", " ".join(term.split()))
    return f'{index}="{escaped}"'


def isbn_query(catalogue: Catalogue, forms: Sequence[str]) -> str:
    return " or ".join(_clause(catalogue.isbn_index, form) for form in forms)


def title_query(catalogue: Catalogue, title: str, author: str = "") -> str:
    query = _clause(catalogue.title_index, title)
    return f"{query} and {_clause(catalogue.author_index, author)}" if author else query


def request_address(catalogue: Catalogue, query: str) -> str:
    parameters = {
        "version": catalogue.version,
        "operation": "searchRetrieve",
        "query": query,
        "recordSchema": catalogue.schema,
        "startRecord": 1,
        "maximumRecords": MOST_RECORDS,
    }
    # An address may bring parameters of its own, such as an access token.
    joiner = "&" if "?" in catalogue.address else "?"
    return catalogue.address + joiner + urlencode(parameters, quote_via=quote, errors="replace")


def documents_in(reply: bytes) -> list[Document]:
    """The bibliographic records of a reply, each with its MARCXML as the original."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(_CONTROLS.sub(b" ", reply).lstrip(), parser)
    except etree.XMLSyntaxError:
        raise BadReplyError("sent a reply that is broken or no SRU") from None
    if root.tag.rpartition("}")[2] != "searchRetrieveResponse" or root.getroottree().docinfo.doctype:
        raise BadReplyError("sent a reply that is no SRU; check its address")
    holders = root.findall("{*}records/{*}record/{*}recordData")
    documents, readable = [], False
    for position, holder in enumerate(holders, 1):
        # A record is packed as XML or as a string.
        raw = etree.tostring(holder[0], encoding=str, with_tail=False) if len(holder) else holder.text or ""
        with suppress(BadRecordError):
            record = marcxml.parse(packed := raw.strip().encode())
            readable = readable or bool(record.leader)
            # No field is set apart as the class: another library's number is evidence, not a decision.
            entry = entry_of(position, record, ClassField(), originals.pack(Syntax.MARCXML, packed))
            if isinstance(entry, Entry) and isinstance(entry.item, Document) and entry.item.title:
                documents.append(entry.item)
    if not documents and (diagnostic := root.find(".//{*}diagnostic")) is not None:
        _refuse(diagnostic)
    elif holders and not documents and not readable:
        raise BadReplyError("sent records that are not MARCXML; check its record schema")
    return documents


def _refuse(diagnostic: etree._Element) -> None:
    number = diagnostic.findtext("{*}uri", "").strip().rpartition("/")[2]
    # "First record position out of range" is how some servers say that nothing was found.
    if number == "61":
        return
    message = " ".join(diagnostic.findtext("{*}message", "").split())[:120].rstrip(".")
    advice = f"; check its {_SETTING_OF_DIAGNOSTIC[number]}" if number in _SETTING_OF_DIAGNOSTIC else ""
    raise BadReplyError(f"refused the search ({message or 'diagnostic ' + number[:8]}){advice}")
