"""The concordance that the cases have taught: which classes go with another system's notation."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from classmark.casebase import curation
from classmark.casebase.store import unpack
from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import SYSTEMS
from classmark.formats.csv_file import write_csv
from classmark.workflows.workspace import Workspace


class Pairing(NamedTuple):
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
    # For each system, the number of `cases` with a `notation` and a combination of `classes`.
    counts: dict[str, pd.DataFrame]

    def pairings(self, system: str | None = None) -> list[Pairing]:
        """By notation in shelf order, the commonest class first."""
        chosen = [name for name in self.counts if system in (None, name)]
        return [pairing for name in chosen for pairing in self._pairings(name, self.counts[name])]

    def look_up(self, system: str, value: str) -> list[Pairing]:
        """The classes of a notation with those under it; failing that, of the nearest broader notation."""
        parser = SYSTEMS[system]
        notation = parser.parse(value) or value.strip().upper()
        if (counts := self.counts.get(system)) is not None:
            near = counts[counts.notation.str.startswith(notation[:1])]
            lines = {other: {other, *parser.ancestors(other)} for other in near.notation.unique()}
            for broader in (notation, *reversed(parser.ancestors(notation))):
                if under := [other for other, line in lines.items() if broader in line]:
                    return self._pairings(system, near[near.notation.isin(under)].assign(notation=broader))
        if not parser.parse(value):
            raise ClassmarkError(f"“{value}” is no {system.upper()} notation.")
        return []

    def _pairings(self, system: str, counts: pd.DataFrame) -> list[Pairing]:
        totals = counts.groupby("notation").cases.sum()
        pairs = counts.explode("classes").groupby(["notation", "classes"], as_index=False).cases.sum()
        pairs = pairs.assign(
            share=pairs.cases / pairs.notation.map(totals),
            shelf=pairs.notation.map(SYSTEMS[system].shelf_key),
        ).sort_values(["shelf", "notation", "cases"], ascending=[True, True, False])
        rows = pairs.drop(columns="shelf").itertuples(index=False)
        return [Pairing(system, notation, c, self.captions[c], n, share) for notation, c, n, share in rows]


def learn_concordance(workspace: Workspace, scheme: str | None) -> Concordance:
    """From imported and reviewed cases: an unreviewed one would only repeat what was suggested."""
    target = workspace.scheme(scheme)

    @cache
    def clean(notation: str) -> tuple[str, str | None]:
        system, _, value = notation.partition(" ")
        return system, SYSTEMS[system].parse(value)

    alike = Counter(curation.notations_with_classes(workspace.base, target.name))
    counts = pd.DataFrame(
        [
            (system, notation, unpack(classes), cases)
            for (notations, classes), cases in alike.items()
            for system, notation in set(map(clean, unpack(notations)))
            if notation
        ],
        columns=["system", "notation", "classes", "cases"],
    )
    captions = {class_id: target.caption(class_id) for class_id in counts.classes.explode().unique()}
    by_system = dict(iter(counts.groupby("system")))
    return Concordance(captions, {name: by_system[name] for name in SYSTEMS if name in by_system})


def write_concordance(workspace: Workspace, pairings: Iterable[Pairing], output: Path) -> int:
    rows = (
        (p.system.upper(), p.notation, p.class_id, p.caption, p.cases, round(p.share, 4)) for p in pairings
    )
    return write_csv(
        workspace.output(output), ("system", "notation", "class", "label", "cases", "share"), rows
    )
