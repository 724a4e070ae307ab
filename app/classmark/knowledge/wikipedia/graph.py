"""From a corpus's titles and links to concepts, anchors with their senses, and in-links."""

import re

import numpy as np
from scipy.sparse import csr_matrix

from classmark.domain.progress import Progress
from classmark.knowledge.arrays import Array, ArrayFolder, Rows, offsets
from classmark.knowledge.phrases import Keys, Phrases, keys_of
from classmark.knowledge.wikipedia.corpus import Corpus, numbers
from classmark.knowledge.wikipedia.relatedness import put_inlinks
from classmark.text.words import scan

LEAST_LINK_PROBABILITY = 0.005
LEAST_COMMONNESS = 0.02
MOST_SENSES = 8
BORROWED_CATEGORIES = 6
_QUALIFIER = re.compile(r" \([^()]*\)$")
_BLOCK = 50_000


class Graph:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        titles = list(corpus.titles)
        self.pages = len(corpus.summaries)
        self._page_titles = np.fromiter(corpus.page_of_title, np.int32)
        whole = _keys_in_blocks(titles).whole
        kept, concept_of_title = np.unique(self._merged(whole), return_inverse=True)
        self.concept_of_title = concept_of_title.astype(np.int32)
        self.concept_of_page = self.concept_of_title[self._page_titles]
        self.names = [titles[title] for title in kept]
        self._link_pages = numbers(corpus.link_pages)
        self._link_concepts = self.concept_of_title[numbers(corpus.link_titles)]

        # A title is an anchor too, without the qualifier of "Cell (biology)".
        bare = _keys_in_blocks([_QUALIFIER.sub("", title) for title in titles])
        link_keys = numbers(corpus.link_keys)
        self._keys = np.union1d(np.unique(link_keys), bare.whole)
        self._beginnings = np.unique(np.concatenate([*corpus.beginnings, bare.beginnings]))
        self._link_anchors = np.searchsorted(self._keys, link_keys).astype(np.int32)
        self._title_anchors = np.searchsorted(self._keys, bare.whole).astype(np.int32)

    def _merged(self, keys: Array) -> Array:
        """For each title, the title that stands for its concept."""
        corpus = self._corpus
        final = np.arange(len(keys))
        final[list(corpus.redirects)] = list(corpus.redirects.values())
        final[self._page_titles] = self._page_titles
        for _ in range(3):
            final = final[final]
        # A selection of Wikipedia lacks most redirects, so "Tumours", with no page, joins "Tumor".
        standing = np.bincount(numbers(corpus.link_titles), minlength=len(keys)).astype(np.int64)
        known = np.zeros(len(keys), np.bool_)
        known[self._page_titles] = known[list(corpus.redirects)] = True
        order = np.lexsort((-standing, ~known))
        distinct, first = np.unique(keys[order], return_index=True)
        leader = order[first][np.searchsorted(distinct, keys)]
        joined = np.where(known | (keys == 0), np.arange(len(keys)), leader)
        merged: Array = final[joined[final]]
        return merged

    def count_occurrences(self, held_out: Array, progress: Progress) -> tuple[Array, Array]:
        """How many pages have each anchor in their text: of all pages, and of those not held out."""
        size = len(self._keys)
        phrases = Phrases.build(Keys(self._keys, self._beginnings), np.arange(size))
        everywhere, in_held_out = np.zeros(size, np.int64), np.zeros(size, np.int64)
        done = 0
        for texts in self._corpus.texts():
            progress("Counting phrases", done, self.pages)
            matches = phrases.find(scan(texts))
            found = csr_matrix(
                (np.ones(len(matches.phrases), np.bool_), matches.phrases, matches.offsets),
                shape=(len(texts), size),
            )
            found.sum_duplicates()
            np.add.at(everywhere, found.indices, 1)
            np.add.at(in_held_out, found[held_out[done : done + len(texts)]].indices, 1)
            done += len(texts)
        return everywhere, everywhere - in_held_out

    def put_statistics(self, arrays: ArrayFolder, occurrences: Array, left_out: Array) -> None:
        """What the annotator reads, as if the pages that the mask `left_out` picks had no text."""
        used = ~left_out[self._link_pages]
        own = np.flatnonzero(~left_out).astype(np.int32)
        # A page never links to itself, but it is the best example of its title meaning its concept.
        pages = np.concatenate([self._link_pages[used], own])
        anchors = np.concatenate([self._link_anchors[used], self._title_anchors[self._page_titles[own]]])
        concepts = np.concatenate([self._link_concepts[used], self.concept_of_page[own]])
        put_inlinks(arrays, _counts(concepts, pages, (len(self.names), self.pages)))

        shape = len(self._keys), len(self.names)
        linked = np.diff(_counts(anchors, pages, (shape[0], self.pages)).indptr)
        senses = _counts(anchors, concepts, shape)
        # Titles that only left-out pages link to are unknown too.
        known = np.zeros(len(self._title_anchors), np.bool_)
        known[numbers(self._corpus.link_titles)[used]] = True
        known[self._page_titles] = known[list(self._corpus.redirects)] = True
        titled = _counts(self._title_anchors[known], self.concept_of_title[known], shape).sign()
        linked = np.maximum(linked, np.diff(titled.indptr).clip(max=1) / 2)
        probability = linked / (np.maximum(occurrences, linked) + 1)
        kept = np.flatnonzero((probability >= LEAST_LINK_PROBABILITY) & (self._keys != 0))
        senses = (senses + titled)[kept]

        totals = np.asarray(senses.sum(axis=1)).ravel()
        rows, counts = _largest(senses, MOST_SENSES, LEAST_COMMONNESS * totals)
        arrays.put_rows("senses", rows)
        arrays.put("commonness", (counts / np.repeat(totals, np.diff(rows.indptr))).astype(np.float32))
        arrays.put("link-probability", probability[kept].astype(np.float32))
        arrays.put("anchor-links", np.log1p(linked[kept]).astype(np.float32))
        Phrases.build(Keys(self._keys[kept], self._beginnings), np.arange(len(kept))).save(arrays)

    def put_concepts(self, arrays: ArrayFolder) -> None:
        corpus = self._corpus
        summaries = dict(zip(self.concept_of_page.tolist(), corpus.summaries, strict=True))
        arrays.put_strings("names", self.names)
        arrays.put_strings("summaries", (summaries.get(concept, "") for concept in range(len(self.names))))
        arrays.put_strings("categories", corpus.categories)
        arrays.put_strings("site", [corpus.site.host])

        pages, categories = numbers(corpus.page_categories).reshape(-1, 2).T
        of_pages = _counts(pages, categories, (self.pages, len(corpus.categories)))
        own = _counts(self.concept_of_page[pages], categories, (len(self.names), len(corpus.categories)))
        categorised = np.diff(own.indptr) > 0
        borrowing = ~categorised[self._link_concepts]
        shape = len(self.names), self.pages
        linking = _counts(self._link_concepts[borrowing], self._link_pages[borrowing], shape).sign()
        sizes, indices = [], []
        for first in range(0, len(self.names), _BLOCK):
            borrowed = linking[first : first + _BLOCK] @ of_pages
            # A category that few of the linking pages share says nothing of the concept.
            least = np.diff(linking.indptr[first : first + _BLOCK + 1]) / 10
            rows, _ = _largest(borrowed, BORROWED_CATEGORIES, least)
            block = csr_matrix((np.ones(len(rows.indices)), rows.indices, rows.indptr), shape=borrowed.shape)
            block += own[first : first + _BLOCK]
            sizes.append(np.diff(block.indptr))
            indices.append(block.indices.astype(np.int32))
        arrays.put_rows("broader", Rows(offsets(np.concatenate(sizes)), np.concatenate(indices)))
        arrays.put("categorised", categorised)


def _keys_in_blocks(phrases: list[str]) -> Keys:
    blocks = [keys_of(phrases[first : first + _BLOCK]) for first in range(0, len(phrases), _BLOCK)]
    return Keys(*map(np.concatenate, zip(*blocks, strict=True)))


def _counts(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_matrix:
    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _largest(matrix: csr_matrix, most: int, least: Array) -> tuple[Rows, Array]:
    """Each row's columns and values, largest first: at most `most`, and past the first none under `least`."""
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    order = np.lexsort((-matrix.data, rows))
    rank = np.arange(len(rows)) - matrix.indptr[rows]
    kept = (rank == 0) | ((rank < most) & (matrix.data[order] >= least[rows]))
    sizes = np.bincount(rows[kept], minlength=matrix.shape[0])
    return Rows(offsets(sizes), matrix.indices[order[kept]].astype(np.int32)), matrix.data[order[kept]]
