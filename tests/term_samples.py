"""A small scheme of terms, with a case for each term in a sentence that is typical of its class."""

from itertools import count

from classmark.domain.cases import Case
from classmark.domain.items import Document, Occurrence
from classmark.domain.scheme import Kind, Scheme, SchemeClass

SCHEME = Scheme("types", [SchemeClass(c, c.title()) for c in ("enzyme", "cell", "drug")], Kind.TERMS)
FRAMES = {
    "enzyme": ("{} cleaves the substrate.", "amylase lipase lactase maltase urease elastase nuclease"),
    "cell": ("We cultured {} in serum.", "monocyte astrocyte osteocyte myocyte oocyte adipocyte podocyte"),
    "drug": (
        "Patients were treated with {}.",
        "enalapril ramipril captopril lisinopril quinapril benazepril",
    ),
}
ids = count(1)


def placed(name, frame):
    start = frame.index("{")
    return Occurrence(Document(text=frame.format(name), id=next(ids)), start, start + len(name), 0, next(ids))


CASES = [Case(placed(name, frame), (c,)) for c, (frame, names) in FRAMES.items() for name in names.split()]
