"""Bringing an entry up to date with another version of it, from a file or from a colleague.

An entry is taken apart into slots, such as its English definition or the status of one term, and each
slot is settled by itself. So a file that lacks a column takes nothing away.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from operator import attrgetter
from typing import Any

from classmark.domain.designations import (
    DEFAULT_LANGUAGE,
    designations_of,
    is_main,
    main_language,
    renamed,
    with_designations,
)
from classmark.domain.languages import language_code
from classmark.domain.terms import Designation, Details, Term, Usage

# A slot's kind comes first in its key.
Slots = dict[tuple[Hashable, ...], tuple[Any, ...]]
Which = tuple[str, str, int]
_ATTRIBUTES = ("status", "type", "part_of_speech")
_ORDER = attrgetter("language", *_ATTRIBUTES)
# These hold one value, so of two versions only one can stay.
_SINGLE = ("name", "term", *_ATTRIBUTES, "link")
_ALIKE = 0.85


def _language(term: Term, tag: str) -> str:
    """Its own language in any region, but `zh-CN` apart from `zh-TW`."""
    return main_language(term) if is_main(term, tag) else tag.lower()


def _identified(term: Term) -> dict[Which, Designation]:
    """Each designation by its language and text, and by a number where it has those twice."""
    designations = designations_of(term)
    seen: Counter[tuple[str, str]] = Counter()
    found = {}
    for at in sorted(range(len(designations)), key=lambda at: _ORDER(designations[at])):
        one = designations[at]
        seen[named := (_language(term, one.language), one.text)] += 1
        found[at] = (*named, seen[named])
    return {found[at]: one for at, one in enumerate(designations)}


def slots_of(term: Term) -> Slots:
    details, slots = term.details, Slots()

    def put(*key: Hashable, value: object) -> None:
        if value:
            slots[key] = (*slots.get(key, ()), value)

    put("name", main_language(term), value=term.preferred)
    put("note", value=term.note)
    for which, one in _identified(term).items():
        put("term", which, value=one.text)
        for name in _ATTRIBUTES if details.designations else ():
            put(name, which, value=getattr(one, name))
        for context in one.contexts:
            put("contexts", which, value=context)
        for own in one.fields:
            put("fields", which, own.name, value=own)
    for passage in details.definitions:
        put("definition", _language(term, passage.language), value=passage)
    for own in details.fields:
        put("field", own.name, own.language, value=own)
    for link in details.links:
        put("link", link.vocabulary, link.id, value=link)
    for kind, others in (("broader", details.broader), ("related", details.related)):
        for other in others:
            put(kind, other, value=other)
    return slots


def plainly_different(one: Term, other: Term) -> bool:
    """Whether two entries under one id have no name in common, no name nearly, and no definition."""
    ours, theirs = (
        [(language_code(d.language) or main_language(term), d.text.casefold()) for d in designations_of(term)]
        for term in (one, other)
    )
    pairs = [(a, b) for first, a in ours for second, b in theirs if first == second]
    if not pairs or {p.text for p in one.details.definitions} & {p.text for p in other.details.definitions}:
        return False
    return not any(a == b for a, b in pairs) and not any(_nearly(a, b) for a, b in pairs)


def _nearly(a: str, b: str) -> bool:
    """One has a word more, or a slip of spelling."""
    first, second = set(a.split()), set(b.split())
    return first <= second or second <= first or SequenceMatcher(None, a[:200], b[:200]).ratio() >= _ALIKE


def _gist(value: object) -> object:
    """What a value says, whichever format carried it."""
    return getattr(value, "text", None) or getattr(value, "value", None) or getattr(value, "id", value)


def _says_no_more(theirs: Sequence[Any], ours: Sequence[Any]) -> bool:
    said = {(_gist(value), source) for value in ours for source in ("", getattr(value, "source", ""))}
    return all((_gist(value), getattr(value, "source", "")) in said for value in theirs)


def updated(ours: Term, theirs: Term, our_past: Iterable[Term] = (), their_past: Iterable[Term] = ()) -> Term:
    """Ours with whatever is news in theirs.

    What we once had and have changed since is no news. What they once had and have changed or removed
    is changed or removed. Where the two simply differ, both stay, or ours where there is room for one.
    """
    slots, new = slots_of(ours), slots_of(theirs)
    known, left = ([slots_of(term) for term in past] for past in (our_past, their_past))
    for key in [*new, *(key for key in slots if key not in new)]:
        old, given = slots.get(key, ()), new.get(key, ())
        if given and any(_says_no_more(given, past.get(key, ())) for past in (slots, *known)):
            continue
        if not old or any(past.get(key) == old for past in left):
            slots[key] = given
        elif key[0] not in _SINGLE:
            slots[key] = (*old, *(value for value in given if not _says_no_more([value], old)))
    return _assembled({key: values for key, values in slots.items() if values}, ours, theirs)


def united(first: Term, second: Term) -> Term:
    """Two rows of one file on the same concept, which English names if either has it."""
    both = updated(first, second)
    if main_language(second) == DEFAULT_LANGUAGE != main_language(first):
        own = (replace(p, language=p.language or first.language) for p in both.details.definitions)
        details = replace(both.details, definitions=tuple(own))
        return with_designations(
            replace(both, language=second.language, details=details), details.designations
        )
    return both


def overruled(ours: Term, theirs: Term, our_past: Iterable[Term] = ()) -> Term:
    """As `updated`, by a later file: where the two differ, it is right."""
    slots, new = slots_of(ours), slots_of(theirs)
    known = [slots, *map(slots_of, our_past)]
    news = {
        k: given for k, given in new.items() if not any(_says_no_more(given, s.get(k, ())) for s in known)
    }
    return _assembled(slots | news, ours, theirs) if news else ours


def _assembled(slots: Slots, ours: Term, theirs: Term) -> Term:
    if slots == slots_of(ours):
        return ours
    main, other = main_language(ours), main_language(theirs)
    tags = {which: one.language for term in (theirs, ours) for which, one in _identified(term).items()}
    parts: dict[tuple[Hashable, ...], list[Any]] = {}
    for key, values in slots.items():
        if key[0] == "definition" and key[1] != main:
            values = tuple(replace(passage, language=passage.language or key[1]) for passage in values)
        parts.setdefault(key[:2] if key[0] in (*_ATTRIBUTES, "contexts", "fields") else key[:1], []).extend(
            values
        )

    def every(*key: Hashable) -> tuple[Any, ...]:
        return tuple(parts.get(key, ()))

    (name,) = slots.get(("name", main), (ours.preferred,))
    heads = {(main, name), *([(other, theirs.preferred)] if other != main else [])}
    stated = {which for term in (ours, theirs) if term.details.designations for which in _identified(term)}
    designations = []
    for which in (key[1] for key in slots if key[0] == "term"):
        assert isinstance(which, tuple)
        language, text, _ = which
        tag = tags[which] or ("" if language == main else language)
        unsaid = Usage.PREFERRED if (language, text) in heads else Usage.ADMITTED
        unsaid = Usage.UNSTATED if which in stated else unsaid
        status, kind, part = (next(iter(every(attribute, which)), "") for attribute in _ATTRIBUTES)
        designations.append(
            Designation(
                text,
                tag,
                Usage(status or unsaid),
                kind,
                part,
                every("contexts", which),
                every("fields", which),
            )
        )
    linked = {link.vocabulary for link in every("link") if link.id}
    links = tuple(link for link in every("link") if link.id or link.vocabulary not in linked)
    latest = max(theirs.details, ours.details, key=lambda details: details.date)
    details = Details((), every("definition"), every("broader"), every("related"), links, every("field"))
    details = replace(details, curator=latest.curator, date=latest.date)
    term = with_designations(
        replace(ours, note="\n".join(every("note")), details=details), designations or designations_of(ours)
    )
    if not ours.details.designations and not theirs.details.designations and main == other:
        return replace(term, details=details)
    if name not in term.forms or all(d.status.discouraged for d in designations if d.text == name):
        return term
    # Two versions may each have brought a preferred term. The one that lost is admitted.
    lost = {ours.preferred, theirs.preferred} - {name} if main == other else set()
    ranked = (
        replace(d, status=Usage.ADMITTED)
        if d.text in lost and d.status is Usage.PREFERRED and is_main(term, d.language)
        else d
        for d in term.details.designations
    )
    return renamed(with_designations(term, ranked), name)
