"""What each of a curator's keys does to the headings chosen so far."""

from dataclasses import replace

from classmark.domain.headings import Heading
from classmark.workflows.headings.current import in_order

Chosen = tuple[Heading, ...]


def key_of(heading: Heading) -> str:
    """A record may carry a heading that the installed MeSH does not know."""
    return heading.id or heading.name


def find(chosen: Chosen, heading: Heading) -> Heading | None:
    return next((other for other in chosen if key_of(other) == key_of(heading)), None)


def added(chosen: Chosen, heading: Heading) -> Chosen:
    """The first subject that is ticked is the primary one until another is marked."""
    return chosen if find(chosen, heading) else _with_primary((*chosen, replace(heading, primary=False)))


def toggled(chosen: Chosen, heading: Heading) -> Chosen:
    if ticked := find(chosen, heading):
        return _with_primary(tuple(other for other in chosen if other is not ticked))
    return added(chosen, heading)


def with_primary(chosen: Chosen, heading: Heading, sole: bool = True) -> Chosen:
    """An article has several major topics: unless it is to be the `sole` one, its mark goes on or off."""
    if heading.publication_type:
        return chosen
    before, chosen = find(chosen, heading), added(chosen, heading)
    ticked = find(chosen, heading)
    if sole:
        return in_order(replace(other, primary=other is ticked) for other in chosen)
    marked = not (before and before.primary)
    return _with_primary(tuple(replace(h, primary=marked) if h is ticked else h for h in chosen))


def with_qualifier(chosen: Chosen, heading: Heading, qualifier: str) -> Chosen:
    """A qualifier that the heading has already is taken off."""
    chosen = added(chosen, heading)
    ticked = find(chosen, heading) or heading
    others = tuple(other for other in ticked.qualifiers if other != qualifier)
    changed = replace(ticked, qualifiers=others if qualifier in ticked.qualifiers else (*others, qualifier))
    return tuple(changed if other is ticked else other for other in chosen)


def _with_primary(chosen: Chosen) -> Chosen:
    ordered = in_order(chosen)
    if not ordered or ordered[0].publication_type:
        return ordered
    return (replace(ordered[0], primary=True), *ordered[1:])
