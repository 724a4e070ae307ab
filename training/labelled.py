"""What the training scripts share: the labelled parts of the public sets, and homes with less knowledge."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classmark.casebase import standings, termbase
from classmark.domain.cases import Case
from classmark.domain.items import Item, Occurrence
from classmark.domain.places import data_folder
from classmark.domain.scheme import Scheme
from classmark.engine.consulting import Consultation
from classmark.engine.model import Model, Trainer
from classmark.engine.profile import Profile
from classmark.engine.ranker import Signals
from classmark.engine.state import State
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.schemes import load_scheme

INSTALLED = data_folder()
Situations = Iterator[tuple[str, Signals]]


class Labelled(NamedTuple):
    scheme: Scheme
    cases: list[Case]
    # Those without a class too.
    occurrences: list[Occurrence]


def labelled(folder: Path, built_in: str = "") -> Labelled:
    """A set's answers, in gold.csv, are never read."""
    name = built_in or "set"
    with tempfile.TemporaryDirectory() as scratch, opened(Path(scratch, "set.classmark"), True) as workspace:
        if not built_in:
            load_scheme(workspace, name, folder / "classes.csv")
        import_files(workspace, [*folder.glob("train.csv"), *folder.glob("corpus.pubtator")], name)
        base = workspace.base
        return Labelled(workspace.scheme(name), standings.cases(base, name), termbase.occurrences(base))


@contextmanager
def knowing(*names: str) -> Iterator[None]:
    """Within it, only these parts of the installed knowledge are there."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "knowledge").mkdir()
        (INSTALLED / "cache").mkdir(exist_ok=True)
        Path(home, "cache").symlink_to(INSTALLED / "cache")
        for name in names:
            if not (parts := list(INSTALLED.glob(f"knowledge/{name}*"))):
                raise SystemExit(f"Install {name} first.")
            for part in parts:
                Path(home, "knowledge", part.name).symlink_to(part)
        os.environ["CLASSMARK_HOME"] = home
        try:
            yield
        finally:
            os.environ["CLASSMARK_HOME"] = str(INSTALLED)


class Library:
    """A case-base with some cases, whose engine is asked about others."""

    def __init__(self, profile: Profile, cases: Sequence[Case]) -> None:
        self._state = State.of(profile, cases)
        self._model: Model | None = None

    def ask(self, asked: Sequence[Case], items: Sequence[Item] = ()) -> Signals:
        """`items` are the asked cases' items as they are to be shown."""
        state, items = self._state, items or [case.item for case in asked]
        if state.meet(items) or not self._model:
            whole = Model(state.cases, state.rows, state.cases.alive)
            self._model = Trainer(whole, state.profile.linears).fit(whole.allowed)

        def marked(part: slice, found: Consultation) -> Signals:
            ids, signals = [*state.classes.ids, ""], found.signals
            rows = zip(asked[part], signals.candidates.tolist(), strict=True)
            right = [[ids[number] in case.classes for number in row] for case, row in rows]
            return replace(signals, values=signals.values.astype(np.float16), right=np.array(right))

        return Signals.joined(list(state.ask(self._model, items, marked)))
