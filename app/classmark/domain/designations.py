"""An entry's designations by language, and changes that keep its parts in agreement."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from classmark.domain.languages import language_code
from classmark.domain.terms import Designation, Passage, Term, Usage

# An entry that names no language was found in English text.
DEFAULT_LANGUAGE = "en"
TYPES = ("fullForm", "acronym", "abbreviation", "shortForm", "variant", "phrase")
PARTS_OF_SPEECH = ("noun", "properNoun", "verb", "adjective", "adverb", "other")
_RANKS = {usage: rank for rank, usage in enumerate(Usage)}
_STATUS_WORDS = {
    Usage.DEPRECATED: "deprecated|not ?recommended|forbidden|do not use|rejected|non-?preferred|verboten",
    Usage.SUPERSEDED: "superseded|obsolete|outdated|veraltet",
    Usage.PREFERRED: "preferred|recommended|entryterm|standardi[sz]ed|bevorzugt|vorzugs",
    Usage.ADMITTED: "admitted|allowed|permitted|accepted|zugelassen|zulässig|erlaubt",
}


def usage_named(word: str) -> Usage:
    """The status that a termbase means by `notRecommended`, `Obsolete` or `preferredTerm-admn-sts`."""
    found = (usage for usage, words in _STATUS_WORDS.items() if re.match(words, word, re.IGNORECASE))
    return next(found, Usage.UNSTATED)


def best_first(designations: Iterable[Designation]) -> list[Designation]:
    return sorted(designations, key=lambda designation: _RANKS[designation.status])


def main_language(term: Term) -> str:
    return language_code(term.language) or DEFAULT_LANGUAGE


def is_main(term: Term, language: str) -> bool:
    return not language or language_code(language) == main_language(term)


def designations_of(term: Term) -> tuple[Designation, ...]:
    """Those recorded or, where there are none, one for each form."""
    return term.details.designations or tuple(
        Designation(form, term.language, Usage.PREFERRED if form == term.preferred else Usage.ADMITTED)
        for form in dict.fromkeys(term.forms)
    )


def with_designations(term: Term, designations: Iterable[Designation]) -> Term:
    """Its forms become the designations in its own language or, failing that, in English or the first."""
    recorded = tuple(designations)
    if not any(is_main(term, designation.language) for designation in recorded):
        present = [language_code(designation.language) for designation in recorded]
        term = replace(term, language=DEFAULT_LANGUAGE if DEFAULT_LANGUAGE in present else present[0])
    preferred, *variants = dict.fromkeys(d.text for d in best_first(recorded) if is_main(term, d.language))
    details = replace(term.details, designations=recorded)
    return replace(term, preferred=preferred, variants=tuple(variants), details=details)


def headword(term: Term) -> Designation:
    """The designation that names the entry."""
    return next(d for d in best_first(designations_of(term)) if is_main(term, d.language))


def renamed(term: Term, name: str) -> Term:
    """The name becomes the preferred designation, and the one that it displaces is admitted."""
    old, designations = headword(term), list(designations_of(term))
    if name == old.text:
        return term
    new = next((d for d in designations if d.text == name and is_main(term, d.language)), None)
    others = [
        replace(d, status=Usage.ADMITTED) if d == old and not d.status.discouraged else d
        for d in designations
        if d is not new
    ]
    first = replace(new or Designation(name, old.language), status=Usage.PREFERRED)
    return with_designations(term, [first, *others])


def definition_of(term: Term) -> Passage | None:
    """The first in its own language."""
    return next((p for p in term.details.definitions if is_main(term, p.language)), None)


def with_definition(term: Term, definition: Passage) -> Term:
    """In place of the first in the same language. One without text only removes that."""
    main, definitions = is_main(term, definition.language), list(term.details.definitions)
    alike = (
        p for p in definitions if (is_main(term, p.language) if main else p.language == definition.language)
    )
    new = [definition] if definition.text else []
    if old := next(alike, None):
        at = definitions.index(old)
        definitions[at : at + 1] = [replace(passage, language=old.language) for passage in new]
    else:
        definitions += new
    return replace(term, details=replace(term.details, definitions=tuple(definitions)))


def _with_the_context(term: Term) -> Designation:
    own = (d for d in best_first(designations_of(term)) if d.contexts and is_main(term, d.language))
    return next(own, None) or headword(term)


def context_of(term: Term) -> Passage | None:
    """The chosen context: the first of the best designation that has any."""
    return next(iter(_with_the_context(term).contexts), None)


def with_context(term: Term, context: Passage) -> Term:
    """In place of the chosen one. One without text only removes that."""
    holder, designations = _with_the_context(term), list(designations_of(term))
    contexts = (*([context] if context.text else []), *holder.contexts[1:])
    designations[designations.index(holder)] = replace(holder, contexts=contexts)
    return with_designations(term, designations)


def with_relations(term: Term, ids: Mapping[str, str]) -> Term:
    """With new ids for some of its broader and related entries. An empty one drops the relation."""
    details = term.details
    if not details.broader and not details.related:
        return term
    broader, related = (
        tuple(dict.fromkeys(filter(None, (ids.get(other, other) for other in others))))
        for others in (details.broader, details.related)
    )
    return replace(term, details=replace(details, broader=broader, related=related))
