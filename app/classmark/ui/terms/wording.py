"""Phrases about terms that several panels use."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication

from classmark.domain.designations import best_first, definition_of, is_main
from classmark.domain.scheme import Scheme
from classmark.domain.terms import Term
from classmark.domain.vocabularies import is_address, link_text
from classmark.terms.designations import whole
from classmark.workflows.terms.entries import Entry


def class_names(scheme: Scheme, classes: Iterable[str]) -> str:
    return " + ".join(scheme.caption(class_id) or class_id for class_id in classes)


def usage_text(entry: Entry) -> str:
    if not entry.uses:
        return QCoreApplication.translate("terms", "In no abstract")
    if len(entry.uses) == 1:
        return QCoreApplication.translate("terms", "1 occurrence")
    if entry.documents == 1:
        return QCoreApplication.translate("terms", "{0:,} occurrences in 1 abstract").format(len(entry.uses))
    text = QCoreApplication.translate("terms", "{0:,} occurrences in {1:,} abstracts")
    return text.format(len(entry.uses), entry.documents)


def senses_text(entry: Entry, scheme: Scheme) -> str:
    """Its classes; where it has several senses, each in turn."""
    names = [class_names(scheme, classes) for classes, _ in entry.senses.most_common()]
    if len(names) < 2:
        return "".join(names)
    return QCoreApplication.translate("terms", "{0} senses: {1}").format(len(names), "; ".join(names))


def synonyms_text(term: Term) -> str:
    """Its other designations, with what sets each apart."""
    names = []
    for one in sorted(
        best_first(whole(term).details.designations), key=lambda one: not is_main(term, one.language)
    ):
        marks = (one.language * (not is_main(term, one.language)), one.status * one.status.discouraged)
        if any(marks) or one.text != term.preferred:
            names.append(f"{one.text} ({', '.join(filter(None, marks))})" if any(marks) else one.text)
    return QCoreApplication.translate("terms", "also {0}").format(", ".join(names)) if names else ""


def record_text(term: Term) -> str:
    """Its links, its definition and its note, in one line."""
    links = [link_text(link) for link in term.details.links if link.id and not is_address(link.id)]
    definition = definition_of(term) or next(iter(term.details.definitions), None)
    return "  ·  ".join(
        filter(None, (*links, definition.text if definition else "", " ".join(term.note.split())))
    )
