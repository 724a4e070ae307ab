"""Forms: the occurrences of one spelling, pooled. An acronym is a different form for each expansion."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from classmark.domain.items import Item, Occurrence, Term
from classmark.engine.columns import text_hash
from classmark.terms.acronyms import definitions
from classmark.terms.variants import key

_defined_in = lru_cache(maxsize=20_000)(definitions)


class Form(NamedTuple):
    spelling: str
    # What the spelling abbreviates, if the texts say.
    expansion: str = ""

    @property
    def full(self) -> str:
        return self.expansion or self.spelling


@lru_cache(maxsize=200_000)
def form_hash(form: Form) -> int:
    return text_hash(f"form {form.spelling}\n{form.expansion}")


@lru_cache(maxsize=200_000)
def variant_hash(spelling: str) -> int:
    return text_hash(f"variant {key(spelling)}")


@lru_cache(maxsize=200_000)
def _plain(spelling: str) -> str:
    spelling = " ".join(spelling.split())
    if spelling.istitle() and len(spelling) > 4 and spelling[-1].isalpha():
        # A capital that only opens a sentence or a heading makes no other form.
        return " ".join(word.lower() if len(word) > 3 else word for word in spelling.split())
    return spelling


class Acronyms(NamedTuple):
    """What the texts of a case-base define, by variant key."""

    expansions: dict[str, str]
    short_forms: dict[str, str]

    def read(self, texts: Iterable[str]) -> None:
        """An acronym that is known keeps its expansion; a new one gets its commonest."""
        found: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            for short, definition in _defined_in(text).items():
                found[short][definition.long.lower()] += 1
                self.short_forms.setdefault(key(definition.long), definition.short)
        for short, counts in found.items():
            self.expansions.setdefault(short, counts.most_common(1)[0][0])

    def form(self, spelling: str, text: str = "") -> Form:
        """A text's own definition comes before that of the others."""
        spelling = _plain(spelling)
        if not (expansion := self.expansions.get(found := key(spelling), "")):
            return Form(spelling)
        local = _defined_in(text).get(found)
        return Form(spelling, local.long.lower() if local else expansion)

    def forms(self, item: Item) -> list[Form]:
        """Its form and, for a listed term, those of its variants."""
        if isinstance(item, Occurrence):
            body = item.document.body
            return [self.form(body[item.start : item.end], body)]
        variants = item.variants if isinstance(item, Term) else ()
        return list(dict.fromkeys(map(self.form, (item.name, *variants))))

    def counterpart(self, form: Form) -> str:
        """An acronym's expansion, or the acronym of a long form."""
        return form.expansion or self.short_forms.get(key(form.spelling), "")
