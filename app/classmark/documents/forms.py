"""Words that give away a book's form, which in NLM beats its subject: an atlas of liver tumours is WI 17."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from classmark.domain.items import Document
from classmark.engine.arrays import Array
from classmark.text.words import scan

# By the names that `notations.nlm.form_of` gives.
FORMS = {
    "atlas": "atlas atlases farbatlas bildatlas taschenatlas pictorial",
    "dictionary": "dictionary encyclopedia encyclopedic wörterbuch lexikon enzyklopädie glossary",
    "terminology": "terminology nomenclature terminologie nomenklatur abbreviations",
    "history": "history historical geschichte century",
    "study aid": "questions examinations outlines exercises mcqs prüfungsfragen aufgabensammlung programmed",
    "education": "education teaching curriculum ausbildung studium",
    "handbook": "handbook pocket taschenbuch leitfaden",
    "laboratory manual": "laboratory protocols techniques labor praktikum",
    "law": "law legislation legal jurisprudence recht gesetz",
    "statistics": "statistics statistik",
    "directory": "directory verzeichnis",
    "research": "research forschung",
    "profession": "profession career vocational beruf",
    "equipment": "equipment instrumentation devices",
    "informatics": "informatics informatik computer",
    "essays": "essays lectures",
    "serial": "periodicals journal zeitschrift",
}


@cache
def _form_words() -> tuple[Array, Array]:
    words = scan(list(FORMS.values()))
    order = np.argsort(words.hashes)
    return words.hashes[order], np.repeat(np.arange(len(FORMS)), np.diff(words.offsets))[order]


def forms_named(documents: Sequence[Document]) -> Array:
    """Documents by forms: 1 if the subjects name the form, 2 if the title does, 3 if both do."""
    hashes, forms = _form_words()
    named = np.zeros((len(documents), len(FORMS)), np.uint8)
    subjects, titles = (
        [" ".join(d.subjects) for d in documents],
        [f"{d.title} {d.subtitle}" for d in documents],
    )
    for mark, texts in ((1, subjects), (2, titles)):
        words = scan(texts)
        places = np.searchsorted(hashes, words.hashes) % len(hashes)
        found = np.flatnonzero(hashes[places] == words.hashes)
        named[np.searchsorted(words.offsets, found, "right") - 1, forms[places[found]]] |= mark
    return named
