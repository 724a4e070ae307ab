"""Searching a scheme's classes, under MeSH's synonyms too where it is installed."""

from collections.abc import Iterator

from classmark.domain.class_search import Found, Rank
from classmark.domain.headings import HEADINGS
from classmark.domain.scheme import Scheme

__all__ = ["Found", "search"]


def search(scheme: Scheme, query: str, limit: int = 50) -> list[Found]:
    """Best first."""
    if scheme.name == HEADINGS:
        return [Found(Rank.IN_ANY, 0, class_id) for class_id in scheme.search(query, limit)]
    best: dict[str, Found] = {}
    for found in sorted([*scheme.matches(query), *_through_mesh(scheme, query)]):
        best.setdefault(found.class_id, found)
    return list(best.values())[:limit]


def _through_mesh(scheme: Scheme, query: str) -> Iterator[Found]:
    from classmark.knowledge.mesh import open_mesh

    mesh = open_mesh()
    if not mesh or not (named := mesh.find([query]).by_span()):
        return

    def classes_of(number: int) -> list[Found]:
        """NLM's own class for the heading leads."""
        name, own = mesh.names[number], mesh.class_number(number)
        listed = scheme.notation == "nlm" and own in scheme.classes and scheme.offers(own)
        same = [found._replace(term=name) for found in scheme.matches(name) if found.rank <= Rank.SAME_WORDS]
        return [Found(Rank.SAME_WORDS, -1, own, name)] * listed + same

    reworded = query
    for (start, end), (number, _) in reversed(named.items()):
        reworded = reworded[:start] + mesh.names[number] + reworded[end:]
    # What the user typed goes before its synonym.
    yield from (f._replace(order=f.order + 1, term=f.term or reworded) for f in scheme.matches(reworded))
    if (number := int(mesh.look_up([query])[0])) < 0:
        # Last come the classes of the query's single subjects.
        for part, _ in named.values():
            yield from (found._replace(rank=Rank.INSIDE_WORDS) for found in classes_of(part)[:2])
        return
    if own := classes_of(number):
        yield from (found for found in own if found.order < 0)
        return
    # A heading with no class of its own goes where its parents do, or else its grandparents.
    parents = mesh.parents.row(number).tolist()
    for above in (parents, [higher for parent in parents for higher in mesh.parents.row(parent).tolist()]):
        if wider := [found._replace(rank=Rank.IN_ANY) for each in above for found in classes_of(each)[:2]]:
            yield from wider
            return
