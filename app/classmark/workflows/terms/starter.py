"""Installed MeSH as a starter vocabulary, with the top of its tree as the scheme."""

from classmark.casebase import items, schemes, standings, termbase
from classmark.domain.cases import Origin, Standing
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress, silent
from classmark.domain.reading import Entry
from classmark.domain.scheme import Kind, SchemeClass
from classmark.domain.terms import Details, Passage, Term
from classmark.domain.vocabularies import MESH, MESH_SCHEME, links_of
from classmark.knowledge.mesh import open_mesh
from classmark.terms.variants import key
from classmark.workflows.importing.report import ImportReport
from classmark.workflows.importing.terms import TermMatcher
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
        had = standings.load(base, scheme.name, (term.id for term in known))
        present = {link.id for term in known if term.id in had for link in links_of(term, MESH)}
        matcher, cases = TermMatcher(step, ImportReport(MESH, MESH)), {}
        for number, own in enumerate(trees):
            near_top = any(tree.count(".") < 2 for tree in own)
            if own and mesh.ids[number] not in present and (number in wanted or near_top):
                preferred, *variants = _distinct(mesh.entry_terms(number))
                note = mesh.scope_note(number)
                details = Details(definitions=(Passage(note, MESH),) if note else ())
                term = Term(preferred, tuple(variants), mesh.ids[number], details=details)
                item = matcher.match(Entry(number, term), term)
                classes = tuple(dict.fromkeys(tree.partition(".")[0] for tree in own))
                cases[item] = Standing(item, classes, Origin.IMPORTED, waiting=False)
        matcher.finish()
        new = [case for item, case in cases.items() if item not in had or not had[item].origin]
        standings.put(step, scheme.name, new)
        matcher.match_occurrences(scheme.name)
    return len(new)


def _distinct(names: list[str]) -> list[str]:
    """The first of each set of spelling variants."""
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(key(name), name)
    return list(firsts.values())
