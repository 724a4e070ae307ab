"""Phrases about terms that several panels use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication

from classmark.domain.scheme import Scheme

if TYPE_CHECKING:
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
