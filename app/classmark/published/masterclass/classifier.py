"""MaSTerClass (Spasić, Ananiadou and Tsujii 2005): retrieve, compare by SOLD, align, vote."""

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

from classmark.domain.cases import Case, Origin
from classmark.domain.items import Item, Occurrence, Term
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Scheme
from classmark.domain.suggestions import Advice, Doubt, Evidence, Precedent, Suggestion
from classmark.published.masterclass import voting
from classmark.published.masterclass.retrieval import SentenceIndex
from classmark.published.masterclass.settings import PUBLISHED, Settings
from classmark.published.masterclass.voting import Voter
from classmark.published.masterclass.wider import WiderOntology
from classmark.terms import costs, sold, tree
from classmark.terms.block_tables import Encoder, Tables
from classmark.terms.corpus import Corpus, sentence_of
from classmark.terms.form_rules import FormRules
from classmark.text.sentences import Stretch

_BATCH = 500
_PRECEDENTS = 5
_CALIBRATION_CASES = 600


class _Query(NamedTuple):
    blocks: sold.Integers
    focus: int
    retrieved: sold.Integers


class MaSTerClass:
    def __init__(
        self,
        scheme: Scheme,
        cases: Iterable[Case],
        occurrences: Sequence[Occurrence],
        settings: Settings = PUBLISHED,
        wider: WiderOntology | None = None,
        progress: Progress = silent,
    ) -> None:
        self._scheme, self.settings, self._wider = scheme, settings, wider
        self._rules = FormRules(scheme)
        self._cases = {case.item.id: case for case in cases}
        self._corpus = Corpus(occurrences)
        self._encoder, self._index = Encoder(), SentenceIndex()
        # A sentence is stored once for each layer of its nested cases, with the occurrence of each block.
        self._layers: dict[tuple[int, Stretch], list[int]] = {}
        self._items: list[list[int]] = []
        self._of_term: defaultdict[int, list[Occurrence]] = defaultdict(list)
        for done, occurrence in enumerate(occurrences):
            self._of_term[occurrence.term].append(occurrence)
            if not done % _BATCH:
                progress("Parsing sentences", done, len(occurrences))
            if _place(occurrence) not in self._layers:
                self._store(occurrence)

    def suggest(
        self,
        items: Sequence[Item],
        top: int,
        rejected: Mapping[int, Collection[str]] | None = None,
        progress: Progress = silent,
    ) -> list[Advice]:
        sizes = Counter(class_id for case in self._cases.values() for class_id in case.classes)
        largest = [class_id for class_id, _ in sizes.most_common() if self._scheme.offers(class_id)]
        advice = []
        for item, voters in zip(items, self._voters(items, progress), strict=True):
            refused = (rejected or {}).get(item.id, ())
            votes = {c: n for c, n in self._votes(item, voters).items() if c not in refused}
            elected = voting.elected(votes, self.settings.p)
            total = sum(votes.values()) + 1
            ranked = sorted(votes, key=lambda c: (-votes[c], -sizes[c], c))
            # The method may have no answer, but every item gets rows.
            ranked += [c for c in largest if c not in votes and c not in refused]
            suggestions = [
                Suggestion(
                    c,
                    self._probability(votes.get(c, 0) / total),
                    c in elected,
                    tuple(voter.case.item.id for voter in _for(c, voters)),
                )
                for c in ranked[:top]
            ]
            advice.append(Advice(tuple(suggestions), None if votes else Doubt.NOTHING_SIMILAR))
        return advice

    def explain(self, item: Item, class_id: str) -> Evidence:
        (voters,) = self._voters([item])
        rule = self.settings.rules and self._rules.match(item.name)
        return Evidence(
            tuple(
                Precedent(voter.case.item.id, 1 / (1 + voter.distance), (f"SOLD {voter.distance:.1f}",))
                for voter in _for(class_id, voters)
            ),
            reasons=(f"The term {rule.description}.",) if rule and rule.class_id == class_id else (),
        )

    def learn(self, case: Case) -> None:
        self._cases[case.item.id] = case
        if isinstance(case.item, Occurrence):
            self._corpus.add(case.item)
            self._store(case.item)

    def forget(self, item: int) -> None:
        if (case := self._cases.pop(item, None)) and isinstance(case.item, Occurrence):
            self._store(case.item)

    def _paths(self, occurrence: Occurrence) -> tuple[tree.Path, ...]:
        if case := self._cases.get(occurrence.id):
            return tree.paths(self._scheme, case.classes)
        return self._wider.paths(occurrence.name) if self._wider else ()

    def _store(self, member: Occurrence) -> None:
        """Parses the sentence of an occurrence, in place of what was stored for it."""
        place = _place(member)
        for stale in self._layers.get(place, ()):
            self._index.remove(stale)
        self._layers[place] = []
        left = [o for o in self._corpus.within(member.document, place[1]) if o.id in self._cases]
        while left := sorted((o for o in left if _place(o) == place), key=lambda o: o.start - o.end):
            blocks = self._corpus.blocks(left, self._paths)
            self._layers[place].append(self._encoder.store(blocks))
            self._index.add(blocks)
            self._items.append([block.item for block in blocks])
            left = [o for o in left if o.id not in self._items[-1]]

    def _voters(self, items: Sequence[Item], progress: Progress = silent) -> Iterator[list[Voter]]:
        """For each item, the cases that align with it, nearest first. A term pools its occurrences."""
        with ThreadPoolExecutor(2) as pool:
            for start in range(0, len(items), _BATCH):
                progress("Aligning sentences", start, len(items))
                groups = [self._occurrences(item) for item in items[start : start + _BATCH]]
                queries = [self._query(occurrence) for group in groups for occurrence in group]
                tables = self._encoder.tables()
                found = pool.map(self._vote, [tables] * len(queries), queries)
                for group in groups:
                    yield sorted((voter for _ in group for voter in next(found)), key=lambda v: v.distance)

    def _occurrences(self, item: Item) -> list[Occurrence]:
        if isinstance(item, Term):
            return self._of_term.get(item.id, [])
        return [item] if isinstance(item, Occurrence) else []

    def _query(self, occurrence: Occurrence) -> _Query:
        sentence = self._corpus.sentence(
            occurrence, lambda o: () if o.id == occurrence.id else self._paths(o)
        )
        retrieved = self._index.retrieve(sentence.blocks, self._layers.get(_place(occurrence), ()))
        return _Query(self._encoder.encode(sentence.blocks), sentence.focus, retrieved)

    def _vote(self, tables: Tables, query: _Query) -> list[Voter]:
        blocks, focus, retrieved = query
        if not len(retrieved):
            return []
        distances, partners = sold.compare(tables, blocks, focus, costs.FOCUS_WEIGHT, retrieved)
        kept = voting.near_enough(distances, self.settings.d) & (partners != sold.GAP)
        nearest: dict[int, float] = {}
        for sentence, partner, distance in zip(
            *(a[kept].tolist() for a in (retrieved, partners, distances)), strict=True
        ):
            item = self._items[sentence][partner]
            nearest[item] = min(distance, nearest.get(item, distance))
        return [
            Voter(distance, self._cases[item]) for item, distance in nearest.items() if item in self._cases
        ]

    def _votes(self, item: Item, voters: Iterable[Voter]) -> dict[str, float]:
        votes = voting.count(voter.case for voter in voters)
        if rule := self.settings.rules and self._rules.match(item.name):
            # A rule is precise, so it wins; the votes rank the other classes.
            votes[rule.class_id] = votes.get(rule.class_id, 0) + max(votes.values(), default=1)
        return {class_id: received for class_id, received in votes.items() if self._scheme.offers(class_id)}

    def _probability(self, share: float) -> float:
        return float(self._calibration[round(100 * share)])

    @cached_property
    def _calibration(self) -> list[float]:
        """How often a class with each percentage of the votes is right, for cases taken as new terms."""
        from sklearn.isotonic import IsotonicRegression

        known = [c for c in self._cases.values() if c.origin is not Origin.UNREVIEWED]
        sample = random.Random(0).sample(known, min(len(known), _CALIBRATION_CASES))
        grid = [percent / 100 for percent in range(101)]
        # With few cases, these make-believe trials keep the probability near the share itself.
        shares, right, weights = list(grid), list(grid), [0.1] * len(grid)
        for case, voters in zip(sample, self._voters([case.item for case in sample]), strict=True):
            others = (v for v in voters if v.case.item.name.lower() != case.item.name.lower())
            votes = self._votes(case.item, others)
            shares += [received / (sum(votes.values()) + 1) for received in votes.values()]
            right += [class_id in case.classes for class_id in votes]
            weights += [1.0] * len(votes)
        return list(IsotonicRegression(y_min=0, y_max=1).fit(shares, right, weights).predict(grid))


def _place(occurrence: Occurrence) -> tuple[int, Stretch]:
    return occurrence.document.id, sentence_of(occurrence)


def _for(class_id: str, voters: list[Voter]) -> list[Voter]:
    return [voter for voter in voters if class_id in voter.case.classes][:_PRECEDENTS]
