"""The column `details`: a document's fields that follow `id`, as JSON, so a new one needs no migration."""

import json
from dataclasses import fields
from functools import lru_cache
from itertools import dropwhile
from operator import attrgetter
from typing import Any

from classmark.casebase.layout import SEPARATOR
from classmark.domain.headings import Heading
from classmark.domain.items import Document

_NAMES = [field.name for field in dropwhile(lambda field: field.name != "id", fields(Document))][1:]
_values_of = attrgetter(*_NAMES)


def _packed_heading(h: Heading) -> str:
    return SEPARATOR.join((h.name, h.id, "P" * h.primary + "T" * h.publication_type, *h.qualifiers))


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_packed_heading).encode


@lru_cache(50_000)
def _heading(packed: str) -> Heading:
    name, descriptor, marks, *qualifiers = packed.split(SEPARATOR)
    return Heading(name, descriptor, tuple(qualifiers), "P" in marks, "T" in marks)


def pack_details(document: Document) -> str:
    if not any(values := _values_of(document)):
        return ""
    return _encode({name: value for name, value in zip(_NAMES, values, strict=True) if value})


def unpack_details(column: str) -> dict[str, Any]:
    details: dict[str, Any] = json.loads(column) if column else {}
    for name, value in details.items():
        if isinstance(value, list):
            details[name] = tuple(map(_heading, value) if name.endswith("headings") else value)
    return details
