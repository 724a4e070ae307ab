"""The situations in which the rankers of documents and of headings are trained.

Cases are hidden down to none, records are cut down to their titles, and knowledge is taken away, so that a
confidence holds in a new library as in a large one.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from classmark.documents.heading_profile import HeadingProfile
from classmark.documents.profile import DocumentProfile
from classmark.documents.works import work_key
from classmark.domain.cases import Case
from classmark.domain.headings import HEADINGS
from classmark.domain.items import Document
from classmark.domain.scheme import Scheme, SchemeClass
from classmark.engine.folds import fold_numbers, group_hashes
from classmark.knowledge.mesh import Mesh, open_mesh
from classmark.workflows.workspace.heading_scheme import heading_scheme
from classmark.workflows.workspace.known_schemes import built_in
from labelled import Library, Situations, knowing, labelled

ALL = ("nlm", "mesh", "encoder")
TITLE = Document(subtitle="subtitle")
# As a cataloguer might type a book in: with headings, but no summary and no number of another system.
TYPED = Document(subtitle="subtitle", subjects=("",), authors=("",), year="0")
# MeSH's check tags, which stand beside a subject as a rare second category does.
COMPANIONS = ("Infant, Newborn", "Aged", "Pregnancy")
# mesh_indexing.py has learnt from the articles before this one, so they are never asked about.
FIRST_UNSEEN = 9000


def _folds(cases: Sequence[Case]) -> list[tuple[list[Case], list[Case]]]:
    """For each fold, the other cases and its own, both shuffled."""
    cases = random.Random(0).sample(cases, len(cases))
    numbers = fold_numbers(group_hashes(work_key(c.item) or c.item.public_id for c in cases)).tolist()
    placed = list(zip(cases, numbers, strict=True))
    return [
        ([c for c, n in placed if n != fold], [c for c, n in placed if n == fold])
        for fold in sorted({*numbers})
    ]


def _asked(
    name: str, scheme: Scheme, cases: Sequence[Case], asked: Sequence[Case], likes: Sequence[Document] = ()
) -> Situations:
    profile = (HeadingProfile if scheme.name == HEADINGS else DocumentProfile)(scheme, len(cases))
    library = Library(profile, cases)
    yield f"{name} whole", library.ask(asked)
    for like in likes:
        items = profile.as_new([case.item for case in asked], [like])
        yield f"{name} {'titles' if like is TITLE else 'typed'}", library.ask(asked, items)


def _nlm(sets: Path) -> Situations:
    folds = _folds(labelled(sets / "nlm", "nlm").cases)
    for known, sizes in ((ALL, (0, 30, 250, None)), ((), (0, 100, None))):
        with knowing(*known):
            scheme = built_in("nlm")
            for fold, (others, own) in enumerate(folds):
                for size in sizes:
                    likes = [TITLE, TYPED] if size in (0, 250) else [TITLE]
                    yield from _asked(
                        f"nlm {len(known)} {size} fold{fold}", scheme, others[:size], own, likes
                    )
    with knowing("mesh", "wikipedia"):
        scheme = labelled(sets / "nlm").scheme
        for fold, (others, own) in enumerate(folds):
            yield from _asked(f"nlm loaded None fold{fold}", scheme, others, own)


def _catalogue(sets: Path) -> Situations:
    scheme, cases, _ = labelled(sets / "bk")
    folds = _folds(cases)
    for (others, own), known in zip(folds, ((), ("mesh", "wikipedia", "encoder")), strict=False):
        with knowing(*known):
            for part, size in enumerate((0, 30, 200, 1500)):
                yield from _asked(f"bk {len(known)} {size}", scheme, others[:size], own[part::7], [TITLE])
            yield from _asked(f"bk {len(known)} None", scheme, others, own, [TITLE])
    for known in ((), ("mesh", "wikipedia")):
        with knowing(*known):
            for others, own in folds[3:]:
                yield from _asked(f"bk {len(known)} None", scheme, others, own)
    with knowing():
        # Cases from a part of the scheme only, and a queue from all of it.
        others, own = folds[2]
        for field, _ in Counter(case.classes[0][:2] for case in others).most_common(6)[1::2]:
            kept, alike = (
                [c for c in part if c.classes[0].startswith(field)] for part in (others, own[300:])
            )
            yield from _asked(f"bk field {field}", scheme, kept, own[:300] + alike[:100])
        for class_id, _ in Counter(case.classes[0] for case in others).most_common(12)[5::3]:
            yield from _asked(
                f"bk class {class_id}", scheme, [c for c in others if class_id in c.classes][:60], own[:150]
            )
        scheme, cases, _ = labelled(sets / "bk-notations")
        others, own = _folds(cases)[3]
        for size, count in ((100, 400), (1500, 400), (None, 2500)):
            yield from _asked(f"notations 0 {size}", scheme, others[:size], own[:count])


def _categories(
    mesh: Mesh, cases: Sequence[Case], branch: str, several: bool, companions: Sequence[str]
) -> tuple[Scheme, list[Case]]:
    """Abstracts under those top headings of a branch of MeSH that their descriptors lie below."""
    trees = {mesh.ids[n]: mesh.tree_numbers(n) for n in range(len(mesh))}
    names = {
        t: name
        for name, own in zip(mesh.names, trees.values(), strict=True)
        for t in own
        if len(t) == 3 and t[0] == branch
    }
    tags = {mesh.ids[n]: name for n, name in zip(mesh.look_up(companions).tolist(), companions, strict=True)}
    found = []
    for case in cases:
        tops = Counter(
            top for d in case.classes for top in sorted({t[:3] for t in trees.get(d, ())}) if top in names
        )
        ranked = [top for top, count in tops.most_common() if several or count == max(tops.values())]
        if ranked and (several or len(ranked) == 1):
            found.append(Case(case.item, (*ranked, *(d for d in case.classes if d in tags))))
    # Companions have to be rare, or every abstract would take several classes.
    found = [case for case in found if not tags.keys() & case.classes or case.item.id % 3 == 0]
    return Scheme("categories", [SchemeClass(*pair) for pair in (names | tags).items()]), found


def _abstracts(sets: Path) -> Situations:
    cases, mesh = labelled(sets / "medline", HEADINGS).cases, open_mesh()
    tasks = (("C", False, ()), ("C", True, ()), ("A", False, COMPANIONS), ("D", False, ()), ("G", True, ()))
    for number, task in enumerate(tasks):
        scheme, chosen = _categories(mesh, cases, *task)
        for (others, own), known in zip(
            _folds(chosen), (ALL, ("encoder",), ("mesh", "wikipedia"), ()), strict=False
        ):
            with knowing(*known):
                name = f"medline-{task[0]}{int(task[1])} {'+'.join(known) or 0}"
                for size in (0, 25, 70, 350) if number < 3 else (0, 70):
                    asked = own[size % 3 * 125 :][:250]
                    yield from _asked(
                        f"{name} {size}", scheme, others[:size], asked, [TITLE] * (size in (0, 350))
                    )
                if "encoder" not in known and number < 4:
                    yield from _asked(
                        f"{name} None", scheme, others[:5000], own[:1200], [TITLE] * (number == 0)
                    )


def _own_choice(sets: Path) -> Situations:
    """A user files an abstract under one of the categories that it touches, and not always the first."""
    cases, mesh, chance = labelled(sets / "medline", HEADINGS).cases, open_mesh(), random.Random(0)
    for branch in "CA":
        scheme, chosen = _categories(mesh, cases, branch, True, ())
        folds = _folds([Case(case.item, (chance.choice(case.classes),)) for case in chosen])
        for (others, own), known in zip(folds, (ALL, ("encoder",), ("mesh", "wikipedia")), strict=False):
            with knowing(*known):
                for size in (0, 70):
                    name = f"choice-{branch} {'+'.join(known)} {size}"
                    yield from _asked(name, scheme, others[:size], own[: 300 if size else 700])


def document_situations(sets: Path) -> Situations:
    yield from _nlm(sets)
    yield from _catalogue(sets)
    yield from _abstracts(sets)
    yield from _own_choice(sets)


def _books(sets: Path, mesh: Mesh) -> list[Case]:
    """TIBKAT's medical books, with those of their subjects that are MeSH headings as their classes."""
    ids, books = dict(zip(mesh.names, mesh.ids, strict=True)), []
    for case in labelled(sets / "nlm", "nlm").cases:
        book = case.item
        names = [subject.partition("--")[0] for subject in book.subjects]
        if book.source_id.startswith("tibkat") and (
            found := dict.fromkeys(ids[n] for n in names if n in ids)
        ):
            others = tuple(s for s, name in zip(book.subjects, names, strict=True) if name not in ids)
            books.append(Case(replace(book, subjects=others, headings=(), id=10**6 + book.id), tuple(found)))
    return books


def heading_situations(sets: Path) -> Situations:
    articles, books = labelled(sets / "medline", HEADINGS).cases, _folds(_books(sets, open_mesh()))
    others, unseen = random.Random(0).sample(articles[:FIRST_UNSEEN], FIRST_UNSEEN), articles[FIRST_UNSEEN:]
    for half, known in enumerate((ALL, ("mesh",))):
        with knowing(*known):
            scheme = heading_scheme()
            for size, step in ((0, 2), (20, 8), (200, 6), (1500, 4), (None, 1))[: 4 + half]:
                likes = [TITLE] * (size in (0, 1500))
                yield from _asked(
                    f"articles {len(known)} {size}", scheme, others[:size], unseen[half::step], likes
                )
            for fold, (rest, asked) in list(enumerate(books))[half::2]:
                for name, chosen in (("0", []), ("None", rest), ("mixed", rest[:200] + others[:300])):
                    yield from _asked(f"books {len(known)} {name} fold{fold}", scheme, chosen, asked, [TITLE])
