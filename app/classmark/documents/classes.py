"""The classes that can be suggested, numbered, with their captions and their places in the scheme."""

import re
from collections.abc import Iterable

import numpy as np

from classmark.documents.forms import FORMS
from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.domain.notations.nlm import form_of
from classmark.domain.notations.shelving import natural_key
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array

# Instructions to the cataloguer, which say nothing of the subject.
_INSTRUCTION = re.compile(
    r"\((Table G|Not Table G|Cutter |General|Used? )[^)]*\)|, A-Z|General coverage", re.I
)
_GENERAL = re.compile(r"\b(general|allgemein)", re.I)


def caption_document(scheme: Scheme, class_id: str) -> Document:
    """A class as if it were a record: its own caption as title, and the captions above it as text."""
    above = [part for ancestor in scheme.ancestors(class_id) for part in scheme.label(ancestor).split("--")]
    path = [*above, *scheme.label(class_id).split("--")]
    path = list(dict.fromkeys(filter(None, (_INSTRUCTION.sub("", part).strip() for part in path[::-1]))))
    if not scheme.label(class_id) or not path:
        return Document(text="\n".join(path))
    # "General works" under "Cardiovascular System" is about the cardiovascular system.
    own = path[1] if path[0].casefold() == "general works" and len(path) > 1 else path[0]
    note = scheme.classes[class_id].note if class_id in scheme.classes else ""
    subjects = (own, *filter(None, note.split(" | ")))
    return Document(title=own, subtitle="".join(path[1:2]), subjects=subjects, text="\n".join(path[1:]))


class Classes:
    """Each array has a value for each class."""

    def __init__(self, scheme: Scheme, ids: Iterable[str]) -> None:
        self.scheme = scheme
        self.ids: list[str] = []
        self.numbers: dict[str, int] = {}
        self._groups: dict[str, int] = {}
        self._rows: list[tuple[int, ...]] = []
        self._shelf_keys: list[str] = []
        self._shelf_key = SYSTEMS[scheme.notation].shelf_key if scheme.notation else natural_key
        self._parents = {entry.parent for entry in scheme.classes.values()}
        self._lay_out()
        self.number(ids)

    def __len__(self) -> int:
        return len(self.ids)

    def number(self, ids: Iterable[str]) -> list[int]:
        """Classes that are new get the next numbers."""
        known = len(self.ids)
        numbers = [self.numbers[c] if c in self.numbers else self._add(c) for c in ids]
        if len(self.ids) > known:
            self._lay_out()
        return numbers

    def _add(self, class_id: str) -> int:
        scheme = self.scheme
        # A class at the top is its own group, and a parent is in the group of its children.
        line = (*scheme.ancestors(class_id), class_id)
        levels = (line[0], line[min(1, len(line) - 1)], line[-2:][0])
        form = form_of(class_id) if scheme.notation == "nlm" else None
        label = scheme.label(class_id)
        self._rows.append(
            (
                *(self._groups.setdefault(level, len(self._groups)) for level in levels),
                *(len(line), scheme.offers(class_id), bool(label), class_id in self._parents),
                bool(_GENERAL.search(label.rpartition("--")[2])),
                list(FORMS).index(form) if form in FORMS else -1,
            )
        )
        self._shelf_keys.append(self._shelf_key(class_id))
        self.ids.append(class_id)
        return self.numbers.setdefault(class_id, len(self.numbers))

    def _lay_out(self) -> None:
        table = np.array(self._rows, np.int32).reshape(-1, 9).T.copy()
        # By level: the class's main group, the group under that, and its parent.
        self.groups: Array = table[:3]
        self.depth, offered, self.captioned, self.has_children, self.general, self.form = table[3:]
        self.offered: Array = offered > 0
        self.shelf_place = np.argsort(sorted(range(len(self.ids)), key=self._shelf_keys.__getitem__))
