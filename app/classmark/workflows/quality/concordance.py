"""The concordance that the cases have taught: which classes go with another system's notation."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from classmark.casebase import curation
from classmark.casebase.store import unpack
from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import SYSTEMS
from classmark.domain.scheme import Scheme
from classmark.formats.csv_file import write_csv
from classmark.workflows.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Pairing:
    system: str
    notation: str
    class_id: str
    caption: str
    cases: int
    # Of the cases with this notation.
    share: float


@dataclass(frozen=True, slots=True)
class Concordance:
    """Needs no case-base once it is learnt."""

    captions: dict[str, str]
    # System -> notation -> the number of cases with each combination of classes.
    counts: dict[str, dict[str, Counter[tuple[str, ...]]]]

    def pairings(self, system: str | None = None) -> list[Pairing]:
        """By notation in shelf order, the commonest class first."""
        return [
            pairing
            for name, notations in self.counts.items()
            if system in (None, name)
            for notation in sorted(notations, key=SYSTEMS[name].shelf_key)
            for pairing in self._pairings(name, notation, notations[notation])
        ]

    def look_up(self, system: str, value: str) -> list[Pairing]:
        """The classes of a notation with those under it; failing that, of the nearest broader notation."""
        parser, known = SYSTEMS[system], self.counts.get(system, {})
        notation = parser.parse(value) or value.strip().upper()
        under = defaultdict(list)
        line = (notation, *reversed(parser.ancestors(notation)))
        for other in (other for other in known if other[:1] == notation[:1]):
            for broader in {other, *parser.ancestors(other)}.intersection(line):
                under[broader].append(other)
        for broader in filter(under.__contains__, line):
            together: Counter[tuple[str, ...]] = Counter()
            for other in under[broader]:
                together.update(known[other])
            return self._pairings(system, broader, together)
        if not parser.parse(value):
            raise ClassmarkError(f"“{value}” is no {system.upper()} notation.")
        return []

    def _pairings(self, system: str, notation: str, cases: Counter[tuple[str, ...]]) -> list[Pairing]:
        counts: Counter[str] = Counter()
        for classes, count in cases.items():
            for class_id in classes:
                counts[class_id] += count
        total = cases.total()
        return [Pairing(system, notation, c, self.captions[c], n, n / total) for c, n in counts.most_common()]


@cache
def _clean(notation: str) -> tuple[str, str | None]:
    system, _, value = notation.partition(" ")
    return system, SYSTEMS[system].parse(value)


def learn_concordance(workspace: Workspace, scheme: str | None) -> Concordance:
    """From imported and reviewed cases: an unreviewed one would only repeat what was suggested."""
    target: Scheme = workspace.scheme(scheme)
    counts: dict[str, dict[str, Counter[tuple[str, ...]]]] = {name: defaultdict(Counter) for name in SYSTEMS}
    used: set[str] = set()
    for (notations, packed), count in Counter(
        curation.notations_with_classes(workspace.base, target.name)
    ).items():
        classes = unpack(packed)
        used.update(classes)
        for system, notation in set(map(_clean, unpack(notations))):
            if notation:
                counts[system][notation][classes] += count
    _clean.cache_clear()
    captions = {class_id: target.caption(class_id) for class_id in used}
    return Concordance(captions, {name: dict(found) for name, found in counts.items() if found})


def write_concordance(workspace: Workspace, pairings: Iterable[Pairing], output: Path) -> int:
    workspace.refuse_input(output)
    rows = (
        (p.system.upper(), p.notation, p.class_id, p.caption, p.cases, round(p.share, 4)) for p in pairings
    )
    return write_csv(output, ("system", "notation", "class", "label", "cases", "share"), rows)
