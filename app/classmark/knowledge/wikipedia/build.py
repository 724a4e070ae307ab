"""Building `wikipedia` from MediaWiki XML dumps and Kiwix ZIM files."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.knowledge.arrays import ArrayFolder
from classmark.knowledge.store import Built
from classmark.knowledge.wikipedia import training, wikitext, zim
from classmark.knowledge.wikipedia.annotator import Annotator
from classmark.knowledge.wikipedia.corpus import Corpus
from classmark.knowledge.wikipedia.graph import Graph

MOST_BYTES = 4 << 30
HELD_OUT_SHARE = 0.12


def build(files: Sequence[Path], folder: Path, progress: Progress) -> Built:
    if sum(path.stat().st_size for path in files) > MOST_BYTES:
        raise ClassmarkError(
            f"The files are larger than {MOST_BYTES >> 30} GB; choose a selection of Wikipedia without "
            "pictures, such as Kiwix's medicine file."
        )
    # Beside the result and not in the system's temporary folder, which may be held in memory.
    with (
        tempfile.TemporaryFile(dir=folder) as spool,
        tempfile.TemporaryDirectory(
            dir=folder.parent, prefix=folder.name, ignore_cleanup_errors=True
        ) as trial,
    ):
        corpus = Corpus(spool)
        _read(files, corpus, progress)
        progress("Joining links and titles", 0, 0)
        graph = Graph(corpus)
        openings = sorted(corpus.openings, reverse=True)[: int(graph.pages * HELD_OUT_SHARE)]
        held_out = np.zeros(graph.pages, np.bool_)
        held_out[[opening.page for opening in openings]] = True
        everywhere, elsewhere = graph.count_occurrences(held_out, progress)

        progress("Training the annotator", 0, 0)
        graph.put_statistics(ArrayFolder(Path(trial)), elsewhere, held_out)
        annotator = Annotator(ArrayFolder(Path(trial)))

        def concept_of(title: str) -> int:
            return int(graph.concept_of_title[corpus.titles[title]])

        cut = len(openings) // 3
        unseen = training.Examples(annotator, openings[:cut], concept_of, graph.concept_of_page)
        seen = training.Examples(annotator, openings[cut:], concept_of, graph.concept_of_page)
        disambiguator, detector = training.train(seen)
        figures = {"held-out articles": cut, **training.measure(disambiguator, detector, seen, unseen)}
        del annotator, seen, unseen  # Windows deletes no file that is still mapped.

    progress("Saving the concepts", 0, 0)
    arrays = ArrayFolder(folder)
    disambiguator.save(arrays, "disambiguator")
    detector.save(arrays, "detector")
    graph.put_statistics(arrays, everywhere, np.zeros(graph.pages, np.bool_))
    progress("Saving the concepts", 0, 0)
    graph.put_concepts(arrays)
    return Built(corpus.site.date, f"{len(graph.names):,} concepts from {graph.pages:,} articles", figures)


def _read(files: Sequence[Path], corpus: Corpus, progress: Progress) -> None:
    total, before = sum(path.stat().st_size for path in files), 0
    for path in files:
        with path.open("rb") as file:
            is_zim = file.read(4) == zim.MAGIC
        if is_zim:
            zim.verify(path, progress)
        for count, (page, done) in enumerate(zim.read(path) if is_zim else wikitext.read(path)):
            if count % 50 == 0:
                progress("Reading articles", before + done, total)
            corpus.add(page)
        before += path.stat().st_size
    corpus.flush()
    if not corpus.link_pages:
        raise ClassmarkError(f"{files[0].name} holds no articles with links.")
