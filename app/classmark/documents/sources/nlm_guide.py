"""The guide as a signal source: a document against each NLM class's terms, usual numbers and rules."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_matrix

from classmark.documents.sources.nlm_index import (
    GuideColumns,
    Phrases,
    guide_index,
    highest,
    subjects_of,
    title_of,
)
from classmark.documents.sources.nlm_rules import rule_reasons, rule_tables
from classmark.domain.items import Document, Item
from classmark.domain.scheme import Scheme
from classmark.engine.arrays import Array, dense_product
from classmark.engine.source import Opinion

# How the signals are summed to choose candidates and schedules. The ranker has its own weights.
_WEIGHTS = {
    "guide_title_words": 3.0,
    "guide_subject_words": 3.0,
    "guide_text_words": 4.0,
    "guide_letters": 5.0,
    "guide_headings": 1.5,
    "guide_title_term": 1.5,
    "guide_terms": 1.0,
    "guide_lcc": 1.0,
    "guide_lcc_share": 1.0,
    "guide_ddc": 1.0,
    "guide_ddc_share": 1.0,
}
# The rarity of a term's words that counts as 1: about that of two telling words.
_RARE = 10
# Below these, a class lends nothing to those before it, a rule makes no candidate, and a word or
# a number is not worth naming as a reason.
_LEAST_LEAD = 0.2
_LEAST_RULED = 0.3
_LEAST_RARE = 3.0
_LEAST_NEAR = 0.55
_SYSTEM_NAMES = {"lcc": "LC", "ddc": "Dewey"}


def _headings(document: Document) -> list[tuple[str, float]]:
    """Each heading whole, with each one of its subdivisions, and alone."""
    forms = []
    for subject, weight in subjects_of(document):
        main, *subdivisions = subject.split("--")
        forms.append((subject, weight))
        if subdivisions:
            forms += [(f"{main}--{part}", weight) for part in subdivisions if len(subdivisions) > 1]
            forms.append((main, 0.8 * weight))
    return forms


def guide_tables(documents: Sequence[Document]) -> dict[str, Array]:
    """Documents by the guide's classes, for each signal in `_WEIGHTS`."""
    index = guide_index()
    shape, owners = (len(documents), len(index)), index.terms.rows
    titles = Phrases.of([title_of(d) for d in documents])
    subjects = Phrases.of([subjects_of(d) for d in documents])
    both = Phrases.of([title_of(d) + [(s, w / 2) for s, w in subjects_of(d)] for d in documents])
    tables = {
        "guide_title_words": index.by_words(titles),
        "guide_subject_words": index.by_words(subjects),
        "guide_text_words": index.by_words(Phrases.of([[(d.text, 1.0)] for d in documents])),
        "guide_letters": index.by_letters(both),
    }

    headings = Phrases.of([_headings(d) for d in documents])
    found, terms = index.equal_terms(headings.texts)
    rows, strengths = headings.rows[found], index.strengths[terms] * headings.weights[found]
    tables["guide_headings"] = _total(rows, owners[terms], strengths, shape)

    rows, terms, rarity = index.terms_within(titles.summed(index.words_in(titles.texts)))
    strengths = np.sqrt(index.strengths[terms]) * rarity / _RARE
    tables["guide_title_term"] = highest(rows, owners[terms], strengths, shape)
    rows, terms, rarity = index.terms_within(both.summed(index.words_in(both.texts)))
    tables["guide_terms"] = _total(rows, owners[terms], index.strengths[terms] * rarity / _RARE, shape)

    for system, numbers in index.numbers.items():
        tables[f"guide_{system}"], tables[f"guide_{system}_share"] = numbers.tables(documents)
    return tables


def _total(rows: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Array:
    table = np.zeros(shape, np.float32)
    np.add.at(table, (rows, columns), values)
    return np.asarray(np.log1p(table))


def guide_scores(tables: dict[str, Array]) -> Array:
    return np.asarray(sum(weight * tables[name] for name, weight in _WEIGHTS.items()))


class NlmGuide:
    def __init__(self, scheme: Scheme, class_ids: Sequence[str]) -> None:
        self._columns = GuideColumns(class_ids)

    @staticmethod
    def suits(scheme: Scheme) -> bool:
        return scheme.notation == "nlm"

    def consult(self, items: Sequence[Item]) -> Opinion:
        index = guide_index()
        documents = [item for item in items if isinstance(item, Document)]
        tables = guide_tables(documents)
        scores = guide_scores(tables)
        tables |= rule_tables(documents, scores)
        likely = np.where(scores > 0, scores + index.prior, 0)
        lead = np.exp((likely - likely.max(1, keepdims=True)) / 2) * (scores > 0)
        leaders = csr_matrix(lead * (lead > _LEAST_LEAD)).power(2)
        before = dense_product(leaders, index.following) / np.maximum(np.asarray(leaders.sum(1)), 1)
        tables |= {
            "guide_lead": lead,
            "guide_general": np.sqrt(before),
            "guide_schedule": np.sqrt(index.shares(scores)),
            "guide_prior": index.prior,
        }
        ruled = (
            tables["rule_form_in_title"] + tables["rule_form_in_subjects"] + 2 * tables["rule_group_class"]
        )
        rankings = [self._columns.ranking(table) for table in (likely, ruled * (ruled > _LEAST_RULED))]
        return Opinion(partial(self._columns.signals, tables), rankings)

    def reasons(self, item: Item, class_id: str) -> list[str]:
        index = guide_index()
        if not isinstance(item, Document) or class_id not in index.columns:
            return []
        column = index.columns[class_id]
        found = _term_reason(item, column) or _word_reason(item, column)
        return [*filter(None, (found, _number_reason(item, column))), *rule_reasons(item, column)]


def _term_reason(document: Document, column: int) -> str:
    index = guide_index()
    headings = Phrases.of([_headings(document)])
    found, terms = index.equal_terms(headings.texts)
    strengths = index.strengths[terms] * headings.weights[found] * (index.terms.rows[terms] == column)
    if strengths.any():
        best = found[strengths.argmax()]
        which = "first heading" if headings.weights[best] > 1 and len(document.subjects) > 1 else "heading"
        return f"The guide gives the {which} “{headings.texts[best].rstrip('.')}” this class."
    titles = [text for text, _ in title_of(document)]
    for where, texts in (("title has", titles), ("title and subjects have", [*titles, *document.subjects])):
        _, terms, rarity = index.terms_within(index.words_in([" ".join(texts)]))
        strengths = rarity * (index.terms.rows[terms] == column)
        if strengths.any():
            term = index.terms.texts[terms[strengths.argmax()]]
            return f"The {where} the words of “{term}”, which the guide gives this class."
    return ""


def _word_reason(document: Document, column: int) -> str:
    index = guide_index()
    text = " ".join([document.title, document.subtitle, *document.subjects, document.text])
    words = list({word.casefold(): word for word in reversed(re.findall(r"\w{3,}", text))}.values())
    described = index.term_words[index.terms.rows == column].sum(0) > 0
    weights = index.words_in(words) @ (np.asarray(described).ravel() * index.by_words.rarity)
    shared = [f"“{words[n]}”" for n in np.argsort(-weights, kind="stable")[:3] if weights[n] > _LEAST_RARE]
    return f"The guide's terms for this class also have {', '.join(shared)}." if shared else ""


def _number_reason(document: Document, column: int) -> str:
    index = guide_index()
    best, reason = _LEAST_NEAR, ""
    for system, numbers in index.numbers.items():
        for number in numbers.of(document):
            columns, nearness, _ = numbers.nearness(number)
            if (near := nearness[columns == column].max(initial=0)) > best:
                usual = getattr(index.entries[column], system)
                how = "is usual" if number in usual else f"is near {' and '.join(usual[:2])}, usual"
                best, reason = near, f"Its {_SYSTEM_NAMES[system]} number {number} {how} for this class."
    return reason
