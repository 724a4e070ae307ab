"""How right bulk acceptance, the audit and learning are on the public sets.

python tests/benchmarks/curation_accuracy.py bulk bk ohsumed-single
python tests/benchmarks/curation_accuracy.py audit bk
python tests/benchmarks/curation_accuracy.py replay nlm
python tests/benchmarks/curation_accuracy.py instructive ohsumed-single
"""

import random
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

from measuring import SETS, rows_of, write_rows

from classmark.domain.cases import Action, Decision
from classmark.evaluation.instructive import instructive_order
from classmark.workflows.importing import import_files
from classmark.workflows.quality.auditing import run_audit
from classmark.workflows.review import suggesting
from classmark.workflows.review.bulk import plan_bulk
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import opened
from classmark.workflows.workspace.schemes import load_scheme


def answers(rows):
    return {row["id"]: tuple(row["class"].split(" | ")) for row in rows}


@contextmanager
def case_base(name, *tables):
    with (
        tempfile.TemporaryDirectory() as folder,
        opened(Path(folder, "set.classmark"), create=True) as workspace,
    ):
        load_scheme(workspace, name, SETS / name / "classes.csv")
        for number, rows in enumerate(tables):
            import_files(workspace, [write_rows(Path(folder, f"{number}.csv"), rows)])
        yield workspace


def queue_of(workspace):
    ids = suggesting.waiting(workspace, None)
    found = suggesting.load_items(workspace, ids)
    return {item: found[item].public_id for item in ids}


def bulk(name):
    gold = answers(rows_of(name, "gold"))
    with case_base(name, rows_of(name, "train"), rows_of(name, "test")) as workspace:
        names, plan = queue_of(workspace), plan_bulk(workspace, None)
    for precision in (0.9, 0.95):
        offer = plan.offer(precision)
        if offer.problem:
            print(f"{name} at {precision:.0%}: {offer.problem}")
            continue
        count = len(offer.proposals)
        wrong = sum(not set(p.classes) <= set(gold[names[p.item]]) for p in offer.proposals)
        print(
            f"{name} at {precision:.0%}: precision {1 - wrong / count:.1%},"
            f" coverage {count / len(names):.1%},"
            f" {wrong} errors, {offer.expected_errors:.0f} expected {offer.error_range}"
        )


def swapped(name, near, seed=1):
    """The training rows with 5% of their classes swapped: for any class in use, or for a sibling."""
    rows, chance = rows_of(name, "train"), random.Random(seed)
    parents = {row["id"]: row.get("parent", row["id"].split()[0]) for row in rows_of(name, "classes")}
    pools = defaultdict(list)
    for class_id in sorted({row["class"] for row in rows}):
        pools[parents.get(class_id) if near else ""].append(class_id)
    options = [(row, pools[parents.get(row["class"]) if near else ""]) for row in rows]
    chosen = chance.sample([option for option in options if len(option[1]) > 1], len(rows) // 20)
    for row, pool in chosen:
        row["class"] = chance.choice([class_id for class_id in pool if class_id != row["class"]])
    return rows, {row["id"] for row, _ in chosen}


def audit(name):
    for near in (False, True):
        rows, wrong = swapped(name, near)
        with case_base(name, rows) as workspace:
            result = run_audit(workspace, None)
        first = {finding.item.public_id for finding in result.ranked[: len(rows) // 10]}
        raised = {finding.item.public_id for finding in result.findings}
        print(
            f"{name}, {len(wrong)} swaps {'between siblings' if near else 'at random'}:"
            f" {len(first & wrong) / len(wrong):.1%} in the first 10%;"
            f" {len(raised)} raised, which hold {len(raised & wrong) / len(wrong):.1%}"
        )


def replay(name):
    gold = answers(rows_of(name, "gold"))
    with case_base(name, rows_of(name, "train"), rows_of(name, "test")) as workspace:
        names = queue_of(workspace)
        ids = random.Random(0).sample(list(names), len(names))

        def right(item, advice):
            return any(s.class_id in gold[names[item.id]] for s in advice.suggestions[:1])

        fixed = [right(*advised) for advised in suggesting.advise(workspace, None, ids)]
        learning = []
        for item in ids:
            learning += [right(*advised) for advised in suggesting.advise(workspace, None, [item])]
            decide(workspace, None, [Decision(item, Action.ACCEPT, gold[names[item]])])
    quarters = [(len(ids) * n // 4, len(ids) * (n + 1) // 4) for n in range(4)]
    for start, end in (*quarters, (0, len(ids))):
        print(
            f"{name}, items {start + 1} to {end}: {fmean(learning[start:end]):.1%} right as it learns,"
            f" {fmean(fixed[start:end]):.1%} without learning"
        )


def instructive(name, start=100, rounds=5, size=100):
    """Training rows only: a quarter is tested, and the rest is the queue."""
    reached = defaultdict(list)
    for seed in range(3):
        rows = rows_of(name, "train")
        random.Random(seed).shuffle(rows)
        rows, truth = rows[:4000], answers(rows)
        tested = {row["id"] for row in rows[-len(rows) // 4 :]}
        for order in ("arrival", "instructive"):
            with case_base(name, rows[:start], [row | {"class": ""} for row in rows[start:]]) as workspace:
                names = queue_of(workspace)
                for _ in range(rounds):
                    ids = [item for item in suggesting.waiting(workspace, None) if names[item] not in tested]
                    if order == "instructive":
                        ids = instructive_order({i.id: a for i, a in suggesting.advise(workspace, None, ids)})
                    decide(workspace, None, [Decision(i, Action.ACCEPT, truth[names[i]]) for i in ids[:size]])
                advised = suggesting.advise(workspace, None, [i for i in names if names[i] in tested])
                reached[order].append(
                    fmean(a.suggestions[0].class_id in truth[i.public_id] for i, a in advised)
                )
    for order, figures in reached.items():
        print(f"{name}, {start} cases and {rounds * size} decisions, {order} order: {fmean(figures):.1%}")


if __name__ == "__main__":
    for set_name in sys.argv[2:]:
        {"bulk": bulk, "audit": audit, "replay": replay, "instructive": instructive}[sys.argv[1]](set_name)
