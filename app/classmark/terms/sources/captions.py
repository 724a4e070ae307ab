"""What speaks for a class without any case: its name, its caption, and the rules on a term's form."""

from collections import defaultdict

import numpy as np

from classmark.domain.items import Item
from classmark.engine.arrays import Array, indicator
from classmark.engine.classes import Classes
from classmark.engine.source import Batch, Hint, Opinion, at, vote_shares
from classmark.terms.form_rules import FormRules
from classmark.terms.forms import Acronyms, Form
from classmark.terms.variants import key
from classmark.terms.words import head_of, words_of

# A word that more captions have tells nothing.
_MOST_CAPTIONS = 7
# How often a term that is a class's very name is expected to belong there.
_NAMED = 0.8


class Captions:
    def __init__(self, classes: Classes, acronyms: Acronyms) -> None:
        self._acronyms, scheme = acronyms, classes.scheme
        self._rules = FormRules(scheme)
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for class_id, entry in scheme.classes.items():
            caption = scheme.caption(class_id) or class_id
            for word in {word for word in words_of(caption) if len(word) > 2}:
                self._by_word[word].append(class_id)
            for name in {key(name) for name in (caption, *entry.note.split(" | ")) if name}:
                self._by_name[name].append(class_id)

    def _named(self, form: Form) -> list[str]:
        return self._by_name.get(key(form.spelling)) or self._by_name.get(key(form.full), [])

    def _headed(self, form: Form) -> list[str]:
        found = self._by_word.get(head_of(form.full), [])
        return found if len(found) <= _MOST_CAPTIONS else []

    def _ruled(self, form: Form) -> list[str]:
        rule = self._rules.match(form.full)
        return [rule.class_id] if rule else []

    def consult(self, batch: Batch) -> Opinion:
        numbers = batch.classes.numbers
        named, headed, ruled = (
            indicator(([numbers[c] for c in find(form)] for form in batch.examples), len(numbers))
            for find in (self._named, self._headed, self._ruled)
        )
        tables = {"head in caption": vote_shares(batch, headed).toarray(), "form rule": ruled.toarray()}

        def signals(candidates: Array) -> dict[str, Array]:
            return {name: at(table, candidates) for name, table in tables.items()}

        # Where there are cases, they show how the class's name is used.
        unused = named.multiply(batch.model.sizes == 0).tocsr()
        unused.eliminate_zeros()
        return Opinion(
            signals, [np.add(*tables.values())], hints=[Hint("name", _NAMED, vote_shares(batch, unused))]
        )

    def reasons(self, item: Item, class_id: str) -> list[str]:
        form, reasons = self._acronyms.forms(item)[0], []
        if class_id in self._named(form):
            reasons.append("The term is a name of this class.")
        elif class_id in self._headed(form):
            reasons.append(f"The class’s caption has the term’s head word, “{head_of(form.full)}”.")
        if (rule := self._rules.match(form.full)) and rule.class_id == class_id:
            reasons.append(f"The term {rule.description}.")
        return reasons
