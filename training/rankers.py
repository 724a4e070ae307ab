"""Train a shipped ranker in resources/rankers. Install the schedule, MeSH, the encoder and Wikipedia first.

    python training/rankers.py documents ../shared/data/sets [--work FOLDER] [--validate]

`nlm`, `headings` and `terms` are the others. Only labelled parts are read, and none of OHSUMED.
With --work, the signals are kept in a folder, and taken from it if they are there. With --validate nothing is
saved: a fifth of each situation is held out, and scored by this ranker and by scikit-learn's boosted trees.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classmark.domain.places import resource
from classmark.engine.arrays import Array, slices
from classmark.engine.ranker import Ranker, Scale, Signals, Training
from document_situations import document_situations, heading_situations
from term_situations import term_situations

SITUATIONS = {"documents": document_situations, "headings": heading_situations, "terms": term_situations}


class Recipe(NamedTuple):
    kind: str
    training: Training
    # A signal may only raise a score if the right candidates stand out in it by so much of its deviation.
    telling: float = 0.6
    # The names of the situations that it learns from.
    names: str = ""


RECIPES = {
    "documents": Recipe("documents", Training(30_000, 0.004, 0.0003), names="(?!nlm)"),
    # Few records have NLM classes, and users' records can match the guide far better than these do. So this
    # ranker is held back the more, and it learns from `bk` what many cases are worth.
    "nlm": Recipe("documents", Training(5_000, 0.003, 0.012), 0.35, "nlm|bk 0 None"),
    "headings": Recipe("headings", Training(6_000, 0.004, 0.003)),
    "terms": Recipe("terms", Training(14_000, 0.004, 0.0005)),
}
# The boosted trees see one wrong candidate in so many, weighted up, which keeps their table in memory.
SAMPLED = 8

Named = list[tuple[str, Signals]]
Probabilities = Callable[[Signals], Array]


def gathered(ranker: str, sets: Path, work: Path | None) -> Named:
    if work and (files := sorted(work.glob(f"{ranker} *.npz"))):
        loaded = ((path.stem.split(" ", 2)[2], dict(np.load(path))) for path in files)
        return [(name, Signals(**a | {"names": tuple(a["names"].tolist())})) for name, a in loaded]
    found = []
    for name, signals in SITUATIONS[ranker](sets):
        print(f"{name}: {len(signals):,} items", file=sys.stderr)
        found.append((name, signals))
    for number, (name, signals) in enumerate(found if work else ()):
        np.savez(work / f"{ranker} {number:03} {name}.npz", **asdict(signals))
    return found


def scales(situations: list[Signals], telling: float) -> dict[str, Scale]:
    seen = defaultdict(list)
    for signals in situations:
        sample = signals[:50]
        present, values = sample.candidates >= 0, sample.values.astype(np.float32)
        # How far each right candidate stands above the others of its item.
        usual = (values * present[..., None]).sum(1, keepdims=True) / present.sum(1).clip(1)[:, None, None]
        margins = np.where(sample.right[..., None], values - usual, np.nan)
        for name, *columns in zip(signals.names, values[present].T, margins[present].T, strict=True):
            seen[name].append(np.stack(columns))
    found = {}
    for name, parts in seen.items():
        values, margins = np.hstack(parts)
        deviation = values.std() + 0.1
        found[name] = Scale(values.mean(), deviation, np.nanmean(margins) > telling * deviation)
    return found


def trained(situations: list[Signals], recipe: Recipe) -> Ranker:
    # A small situation comes up less often, or the network would learn it by heart.
    turns = [len(signals) ** 0.75 for signals in situations]
    return Ranker.untrained(scales(situations, recipe.telling)).trained(situations, recipe.training, turns)


def boosted(situations: list[Signals], names: tuple[str, ...]) -> Probabilities:
    from sklearn.ensemble import HistGradientBoostingClassifier

    def table(signals: Signals) -> Array:
        whole = np.zeros((*signals.candidates.shape, len(names)), np.float32)
        whole[..., [names.index(name) for name in signals.names]] = signals.values
        return whole

    chance, rows, right = np.random.default_rng(0), [], []
    for signals in situations:
        kept = (signals.candidates >= 0) & (
            signals.right | (chance.integers(SAMPLED, size=signals.right.shape) == 0)
        )
        rows.append(table(signals)[kept])
        right += signals.right[kept].tolist()
    trees = HistGradientBoostingClassifier(max_iter=200, early_stopping=False)
    trees.fit(np.concatenate(rows), right, np.where(right, 1, SAMPLED))
    return lambda s: (
        trees.predict_proba(np.vstack(table(s)))[:, 1].reshape(s.right.shape) * (s.candidates >= 0)
    )


def report(who: str, probabilities: Probabilities, situations: Named) -> None:
    outcomes = defaultdict(list)
    for name, signals in situations:
        chances = np.concatenate([probabilities(signals[part]) for part in slices(len(signals), 500)])
        right = np.take_along_axis(signals.right, np.argsort(-chances, 1), 1)
        rows = np.column_stack([right[:, 0], right[:, :5].any(1), right.any(1), chances.max(1)])
        for key in (re.sub(r" fold\d", "", name), "all"):
            outcomes[key].append(rows)
    print(f"{who}: rank 1, within 5, among the candidates, mean confidence")
    for name, parts in sorted(outcomes.items()):
        print(f"  {name}:", *(f"{share:.1f}" for share in 100 * np.concatenate(parts).mean(0)))


def held_out(situations: Named) -> tuple[list[Signals], Named]:
    """Where the same records come in several situations, a whole fold of them is left out of all."""
    kept, tested = [], []
    for name, signals in situations:
        cut = (0 if "fold0" in name else len(signals)) if "fold" in name else len(signals) * 4 // 5
        kept += [signals[:cut]] * (cut > 0)
        tested += [(name, signals[cut:])] * (cut < len(signals))
    return kept, tested


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranker", choices=RECIPES)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.ranker]
    found = gathered(recipe.kind, arguments.sets, arguments.work)
    situations = [one for one in found if re.match(recipe.names, one[0])]
    if arguments.validate:
        kept, tested = held_out(situations)
        ranker = trained(kept, recipe)
        report("the network", ranker.probabilities, tested)
        report("boosted trees", boosted(kept, ranker.names), tested)
    else:
        ranker = trained([signals for _, signals in situations], recipe)
        np.savez_compressed(resource("rankers", f"{arguments.ranker}.npz"), **ranker.arrays)


if __name__ == "__main__":
    main()
