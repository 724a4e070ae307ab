"""Installed MeSH as a starter vocabulary, with the top of its tree as the scheme."""

from classmark.casebase import items, schemes, standings, termbase
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.items import Term
from classmark.domain.progress import Progress, silent
from classmark.domain.scheme import Kind, SchemeClass
from classmark.domain.vocabularies import MESH_SCHEME
from classmark.knowledge.mesh import open_mesh
from classmark.terms.variants import key
from classmark.workflows.workspace import Workspace

SCHEME = MESH_SCHEME
# MeSH's sixteen categories have no descriptors, so its file does not name them.
_CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}


def start_from_mesh(workspace: Workspace, progress: Progress = silent) -> int:
    """Adds the descriptors that the case-base mentions, and the two top levels so that every class has cases.

    Gives how many were new. Called again, it adds those of newer abstracts.
    """
    if (mesh := open_mesh()) is None:
        raise ClassmarkError("MeSH is not installed; install it as knowledge first.")
    base = workspace.base
    with workspace.step("Start from MeSH") as step:
        progress("Reading MeSH", 0, 0)
        scheme = workspace.schemes.join(step, SCHEME, Kind.TERMS)
        known = items.terms(base).values()
        texts = [d.body for d in items.documents(base, termbase.abstracts(base)).values()]
        wanted = set(mesh.find(texts + [term.preferred for term in known]).concepts.tolist())
        trees = [mesh.tree_numbers(number) for number in range(len(mesh))]
        tops = [
            SchemeClass(t, mesh.names[n], t[0]) for n, own in enumerate(trees) for t in own if "." not in t
        ]
        roots = [
            SchemeClass(letter, _CATEGORIES.get(letter, letter))
            for letter in sorted({c.parent for c in tops})
        ]
        schemes.put_classes(step, scheme.name, [c for c in roots + tops if c.id not in scheme.classes])
        present = {term.source_id for term in known}
        terms, cases = [], []
        for number, own in enumerate(trees):
            if (
                own
                and mesh.ids[number] not in present
                and (number in wanted or any(t.count(".") < 2 for t in own))
            ):
                preferred, *variants = _distinct(mesh.entry_terms(number))
                terms.append(Term(preferred, tuple(variants), mesh.ids[number], id=step.new_id()))
                classes = tuple(dict.fromkeys(tree.partition(".")[0] for tree in own))
                cases.append(Standing(terms[-1].id, classes, Origin.IMPORTED, waiting=False))
        items.add_terms(step, terms)
        standings.put(step, scheme.name, cases)
    return len(terms)


def _distinct(names: list[str]) -> list[str]:
    """The first of each set of spelling variants."""
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(key(name), name)
    return list(firsts.values())
