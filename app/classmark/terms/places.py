"""The texts of a case-base and the places of its terms in them, as arrays that a cache can hold."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from classmark.domain.items import Document, Item, Occurrence
from classmark.engine.arrays import Array
from classmark.terms.forms import Acronyms, form_hash, variant_hash
from classmark.terms.words import stem
from classmark.text.tokens import tokenise

# Empty tokens stand between texts, so that a window never runs into the next.
WINDOW = 9
_LONGEST_REST = 20
# Offsets count characters from the start of the first text.
TOKEN = np.dtype([("start", np.int64), ("word", np.uint32), ("stem", np.uint32), ("ending", np.uint32)])
TEXT = np.dtype([("id", np.int64), ("start", np.int64), ("title_end", np.int64), ("checksum", np.int64)])
PLACE = np.dtype(
    [
        *((name, np.int64) for name in ("id", "text", "start", "end", "term")),
        *((name, np.uint64) for name in ("form", "variant")),
        # The word after it. Where a term ends inside a word, that is the rest of the word: `-mediated`.
        *((name, np.uint32) for name in ("after", "after_ending")),
    ]
)


@lru_cache(maxsize=200_000)
def token_hashes(token: str) -> tuple[int, int, int]:
    """Of the word, its stem and its ending."""
    word = token.lower()
    return (
        crc32(word.encode(errors="replace")),
        crc32(stem(word).encode(errors="replace")),
        crc32(word[-3:].encode(errors="replace")),
    )


class Places:
    """`places` has a row for each occurrence that was met, in order of text and start."""

    def __init__(self, arrays: Mapping[str, Array] | None = None) -> None:
        arrays = arrays or {}
        self.tokens = arrays.get("tokens", np.zeros(0, np.uint8)).view(TOKEN)
        self.texts = arrays.get("texts", np.zeros(0, np.uint8)).view(TEXT)
        self.places = arrays.get("places", np.zeros(0, np.uint8)).view(PLACE)
        body, *acronyms = json.loads(arrays["strings"].tobytes()) if arrays else ("", {}, {})
        # All the texts, one after the other.
        self.body: str = body
        self.acronyms = Acronyms(*acronyms)
        self._index()

    def arrays(self) -> dict[str, Array]:
        strings = np.frombuffer(json.dumps([self.body, *self.acronyms]).encode(), np.uint8)
        named = {"tokens": self.tokens, "texts": self.texts, "places": self.places, "strings": strings}
        return {name: array.view(np.uint8) for name, array in named.items()}

    def _index(self) -> None:
        self.starts, self._token_starts = self.places["start"].copy(), self.tokens["start"].copy()
        self._by_id, self._by_form = (np.argsort(self.places[name], kind="stable") for name in ("id", "form"))
        self._ids, self._forms = self.places["id"][self._by_id], self.places["form"][self._by_form]

    def find(self, ids: Sequence[int] | Array) -> Array:
        """The row of each of these occurrences, or -1."""
        if not len(self._ids):
            return np.full(len(ids), -1)
        found = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
        return np.where(self._ids[found] == ids, self._by_id[found], -1)

    def pools(self, forms: Array) -> tuple[Array, Array, Array]:
        """Rows in order of form, and where each of these forms' rows start and end among them."""
        return (
            self._by_form,
            np.searchsorted(self._forms, forms),
            np.searchsorted(self._forms, forms, "right"),
        )

    def token_at(self, offsets: Array) -> Array:
        """The first token that starts at or after each offset."""
        return np.searchsorted(self._token_starts, offsets)

    def meet(self, items: Iterable[Item]) -> None:
        occurrences = list({item.id: item for item in items if isinstance(item, Occurrence)}.values())
        found = self.find([o.id for o in occurrences])
        # An occurrence that has since joined another term, or whose text was edited, is met anew.
        known = zip(np.flatnonzero(found >= 0).tolist(), self.places[found[found >= 0]].tolist(), strict=True)
        same = {
            at
            for at, (_, _, start, end, term, *_) in known
            if (self.body[start:end], term) == (occurrences[at].name, occurrences[at].term)
        }
        new = [one for at, one in enumerate(occurrences) if at not in same]
        if not new:
            return
        numbers = self._add_texts({o.document.id: o.document for o in new})
        origins, rows = self.texts["start"].tolist(), []
        for one in new:
            text, body = numbers[one.document.id], one.document.body
            spelling = body[one.start : one.end]
            rest = (
                body[one.end : one.end + _LONGEST_REST].partition(" ")[0]
                if body[one.end : one.end + 1] == "-"
                else ""
            )
            where = one.id, text, origins[text] + one.start, origins[text] + one.end, one.term
            rows.append(
                (
                    *where,
                    form_hash(self.acronyms.form(spelling, body)),
                    variant_hash(spelling),
                    *token_hashes(rest)[::2],
                )
            )
        places = np.concatenate(
            [self.places[~np.isin(self.places["id"], [o.id for o in new])], np.array(rows, PLACE)]
        )
        self.places = places[np.argsort(places["start"], kind="stable")]
        self._index()
        whole = self.places["after"] == 0
        following = self.tokens[self.token_at(self.places["end"][whole])]
        self.places["after"][whole], self.places["after_ending"][whole] = (
            following["word"],
            following["ending"],
        )

    def _add_texts(self, documents: Mapping[int, Document]) -> dict[int, int]:
        """The number of each document's text."""
        known = {(id, checksum): n for n, (id, _, _, checksum) in enumerate(self.texts.tolist())}
        numbers, texts, bodies, tokens, start = {}, [], [], [self.tokens], len(self.body)
        for document in documents.values():
            body = document.body
            checksum = crc32(body.encode(errors="replace"))
            numbers[document.id] = known.setdefault((document.id, checksum), count := len(known))
            if numbers[document.id] == count:
                found = [(start + 1 + token.start, *token_hashes(token.text)) for token in tokenise(body)]
                tokens.append(
                    np.array(
                        [*[(start, 0, 0, 0)] * WINDOW, *found, *[(start + 1 + len(body), 0, 0, 0)] * WINDOW],
                        TOKEN,
                    )
                )
                texts.append((document.id, start + 1, start + 1 + len(document.title), checksum))
                bodies.append(f"\n{body}\n")
                start += len(body) + 2
        self.acronyms.read(body[1:-1] for body in bodies)
        self.body += "".join(bodies)
        self.tokens, self.texts = np.concatenate(tokens), np.concatenate([self.texts, np.array(texts, TEXT)])
        return numbers
