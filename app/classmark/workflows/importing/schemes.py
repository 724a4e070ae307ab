"""Which scheme a file goes to when none is named, in the window and on the command line alike."""

from collections.abc import Sequence
from functools import cache

from classmark.casebase.items import family
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document
from classmark.domain.notations import SYSTEMS
from classmark.domain.reading import Entry, Skipped
from classmark.domain.scheme import Kind, Scheme, notation_of
from classmark.formats.marc.class_fields import is_nlm
from classmark.formats.originals import Syntax
from classmark.workflows.workspace import Workspace
from classmark.workflows.workspace.known_schemes import BUILT_IN, DEFAULT_SCHEME, built_in

# How many of a file's first entries are judged.
SAMPLE = 200
# What a scheme is called that a file's own classes make up.
_OWN = {Kind.DOCUMENTS: "local", Kind.TERMS: "terms"}
_FOR_ABSTRACTS = DEFAULT_SCHEME | {Kind.DOCUMENTS: "mesh-diseases"}


def class_values(entry: Entry | Skipped) -> list[str]:
    if isinstance(entry, Skipped):
        return []
    return [*entry.classes, *(value for span in entry.spans for value in span.classes)]


def are_abstracts(entries: Sequence[Entry | Skipped]) -> bool:
    """As against catalogue records."""
    found = [entry.item for entry in entries if isinstance(entry, Entry)]
    plain = [item for item in found if isinstance(item, Document) and not item.notations and not item.isbns]
    return len(plain) == len(found) and sum(bool(document.text) for document in plain) > len(found) / 2


def _marc_with_nlm_numbers(entries: Sequence[Entry | Skipped]) -> bool:
    """Such a field can hold more accession numbers than classes, and those make no scheme."""
    return any(
        family(entry.item.original) is Syntax.MARC and any(map(is_nlm, entry.classes))
        for entry in entries
        if isinstance(entry, Entry) and isinstance(entry.item, Document)
    )


class SchemeChoice:
    """The schemes that a case-base has, and those that it could take. Without a workspace, for a new one."""

    def __init__(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        self.stored = workspace.schemes.names() if workspace else []
        self.kinds: dict[str, Kind | None] = {**dict.fromkeys(SYSTEMS, Kind.DOCUMENTS), **BUILT_IN}
        self.kinds |= {name: workspace.schemes.row(name).kind for name in self.stored} if workspace else {}
        self.scheme = cache(self._scheme)

    def _scheme(self, name: str) -> Scheme:
        if self._workspace and name in self.stored:
            return self._workspace.scheme(name)
        return built_in(name) if name in BUILT_IN else Scheme(name, notation=name if name in SYSTEMS else "")

    def fitting(self, kind: Kind, entries: Sequence[Entry | Skipped]) -> list[str]:
        """The case-base's own first. Unclassified documents fit any: a terminologist's abstracts are such."""
        any_kind = kind is Kind.DOCUMENTS and not any(map(class_values, entries))
        names = dict.fromkeys([*self.stored, *BUILT_IN, *SYSTEMS])
        return [name for name in names if any_kind or self.kinds[name] in (None, kind)]

    def for_abstracts(self, kind: Kind) -> str:
        """The scheme for abstracts themselves, or for the terms in them."""
        own = [name for name in self.stored if self.kinds[name] is kind and name != HEADINGS]
        return [*own, _FOR_ABSTRACTS[kind]][0]

    def likeliest(self, kind: Kind, entries: Sequence[Entry | Skipped], current: str = "") -> str:
        """`current` is the scheme that the curator is working in."""
        values = [value for entry in entries for value in class_values(entry)]
        names = sorted(self.fitting(kind, entries), key=lambda name: (name != current, name == HEADINGS))
        own = [name for name in names if name in self.stored]
        if not values:
            return own[0] if own else (_FOR_ABSTRACTS if are_abstracts(entries) else DEFAULT_SCHEME)[kind]
        free = [name for name in own if not self.scheme(name).notation and name not in (*BUILT_IN, HEADINGS)]
        if free[:1] == [current] and not self.scheme(current).classes:
            return current

        def takes(name: str, listed: bool) -> bool:
            """Catalogues also have marks such as "Online", so a scheme in use is given up less easily."""
            scheme = self.scheme(name)
            found = [class_id for class_id in map(scheme.resolve, values) if class_id]
            count = sum(c in scheme.classes for c in found) if listed else len(found) * bool(scheme.notation)
            return count >= len(values) / (5 if name in own else 2)

        if listing := next((name for name in names if takes(name, listed=True)), None):
            return listing
        # 44.85 is a BK class as it stands, and a DDC number only once it is mended.
        names.sort(key=lambda name: (name not in own, name not in ("nlm", notation_of(values))))
        fallback = ["nlm"] if _marc_with_nlm_numbers(entries) else [*free, _OWN[kind]]
        return next((name for name in names if takes(name, listed=False)), fallback[0])
