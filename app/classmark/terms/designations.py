"""The designations among the spellings of a term that was found in text."""

from dataclasses import replace

from classmark.domain.designations import designations_of, with_designations
from classmark.domain.terms import Designation, Term
from classmark.terms.acronyms import abbreviates
from classmark.terms.variants import base_form, key


def whole(term: Term) -> Term:
    """The entry with its designations spelt out. An inflection or a difference of case is no synonym."""
    if term.details.designations:
        return term
    firsts: dict[str, Designation] = {}
    for designation in designations_of(term):
        firsts.setdefault(base_form(designation.text), designation)
    texts = [designation.text for designation in firsts.values()]

    def typed(designation: Designation) -> Designation:
        text = designation.text
        if any(abbreviates(text, other) for other in texts):
            return replace(designation, type="acronym")
        if key(text) in map(key, texts[: texts.index(text)]):
            return replace(designation, type="variant")
        return designation

    return with_designations(term, map(typed, firsts.values()))
