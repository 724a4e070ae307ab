"""Building `mesh` from NLM's descriptor XML."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from classmark.domain.errors import ClassmarkError
from classmark.domain.notations import nlm
from classmark.domain.progress import Progress
from classmark.formats.mesh import Descriptor
from classmark.knowledge.arrays import ArrayFolder, Rows
from classmark.knowledge.concept import first_sentence
from classmark.knowledge.mesh import Mesh
from classmark.knowledge.phrases import Phrases, keys_of
from classmark.knowledge.store import Built
from classmark.knowledge.xml_stream import records

# Entry terms that running text nearly always uses in another sense.
_EVERYDAY = """
abilities ability administration affect can carrying coding consumption date form generation killing measure
minor native need new overall permit play production regulation relative report role rose scale schedule
separated separation standard strain supplies supply these thought understanding uniform who will
"""
_EVERYDAY_SINGULARS = {word.removesuffix("s") for word in _EVERYDAY.split()}


def build(files: Sequence[Path], folder: Path, progress: Progress) -> Built:
    descriptors = list({found.id: found for path in files for found in _read(path, progress)}.values())
    if not descriptors:
        raise ClassmarkError(f"{files[0].name} holds no MeSH descriptors.")
    progress("Indexing MeSH", 0, 0)
    arrays = ArrayFolder(folder)
    arrays.put_strings("ids", (descriptor.id for descriptor in descriptors))
    arrays.put_strings("names", (descriptor.name for descriptor in descriptors))
    arrays.put_strings("summaries", (first_sentence(descriptor.scope_note) for descriptor in descriptors))
    arrays.put_strings("trees", (" ".join(descriptor.trees) for descriptor in descriptors))
    arrays.put_strings("terms", ("\n".join(descriptor.terms) for descriptor in descriptors))
    arrays.put_strings("scope-notes", (descriptor.scope_note for descriptor in descriptors))
    arrays.put_strings("class-numbers", (nlm.parse(d.class_number) or "" for d in descriptors))
    _put_qualifiers(arrays, descriptors)
    _put_tree(arrays, descriptors)
    _phrases(descriptors).save(arrays)
    # A first search compiles the search, which is better waited for here than at the first record.
    Mesh(arrays).find([descriptors[0].name])
    year = re.search(r"(?:19|20)\d\d", files[-1].name)
    return Built(year[0] if year else "", f"{len(descriptors):,} descriptors")


def _read(path: Path, progress: Progress) -> Iterator[Descriptor]:
    size = path.stat().st_size
    found = records(path, "DescriptorRecordSet", ("DescriptorRecord",), "NLM's XML file of MeSH descriptors")
    for count, (record, done) in enumerate(found):
        if count % 500 == 0:
            progress("Reading MeSH", done, size)
        descriptor = Descriptor.of(record)
        if descriptor.id and descriptor.name:
            yield descriptor._replace(terms=list(dict.fromkeys(map(uninverted, descriptor.terms))))


def uninverted(term: str) -> str:
    """ "Diabetes Mellitus, Type 2" as running text has it. A list ("Wounds, Cuts, and Burns") stays."""
    parts = term.split(", ")
    return term if any(part.startswith(("and ", "or ")) for part in parts) else " ".join(reversed(parts))


def _put_qualifiers(arrays: ArrayFolder, descriptors: list[Descriptor]) -> None:
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(name, len(numbers)) for name in d.qualifiers] for d in descriptors]
    arrays.put_strings("qualifier-names", numbers)
    arrays.put_rows("qualifiers", Rows.of(rows))


def _put_tree(arrays: ArrayFolder, descriptors: list[Descriptor]) -> None:
    at = {tree: number for number, descriptor in enumerate(descriptors) for tree in descriptor.trees}
    parents, ancestors = [], []
    for number, descriptor in enumerate(descriptors):
        above = [[tree[: dot.start()] for dot in re.finditer(r"\.", tree)] for tree in descriptor.trees]
        ancestors.append(sorted({at[tree] for line in above for tree in line if tree in at} - {number}))
        parents.append(sorted({at[tree] for line in above for tree in line[-1:] if tree in at} - {number}))
    arrays.put_rows("parents", Rows.of(parents))
    arrays.put_rows("broader", Rows.of(ancestors))


def _phrases(descriptors: list[Descriptor]) -> Phrases:
    # Headings come first, to win over another descriptor's entry term. They alone match inverted, as
    # catalogue records have them: in prose, "failure, heart" is two items of a list.
    named = [(descriptor.name, number) for number, descriptor in enumerate(descriptors)]
    named += [(descriptor.terms[0], number) for number, descriptor in enumerate(descriptors)]
    named += [(descriptor.name.replace(", ", " "), number) for number, descriptor in enumerate(descriptors)]
    named += [
        (term, number) for number, descriptor in enumerate(descriptors) for term in descriptor.terms[1:]
    ]
    named = [(term, number) for term, number in named if _is_telling(term)]
    return Phrases.build(keys_of([term for term, _ in named]), np.array([number for _, number in named]))


def _is_telling(term: str) -> bool:
    if term.isupper():
        return len(term) > 1
    return len(term) > 2 and term.lower().removesuffix("s") not in _EVERYDAY_SINGULARS
