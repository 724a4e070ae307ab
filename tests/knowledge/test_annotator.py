from math import log

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from classmark.knowledge import store
from classmark.knowledge.arrays import ArrayFolder
from classmark.knowledge.wikipedia import open_wikipedia
from classmark.knowledge.wikipedia.relatedness import Inlinks, put_inlinks, to_context


def annotate(text):
    wikipedia = open_wikipedia()
    found = wikipedia.find([text]).by_span()
    return {text[a:b]: (wikipedia.names[concept], weight) for (a, b), (concept, weight) in found.items()}


def test_the_context_decides_between_senses(with_wikipedia):
    assert annotate("A cold with fever, a cough and a sore throat")["cold"][0] == "Common cold"
    assert annotate("A cold with frost, snow and sleet")["cold"][0] == "Cold weather"


def test_what_editors_seldom_link_weighs_little(with_wikipedia):
    found = annotate("It is about people and fever and cough and virus and throat and cold.")
    assert found["fever"][1] > 0.8
    assert found.get("people", ("", 0))[1] < 0.2


def test_on_held_out_articles_it_beats_the_commonest_sense(with_wikipedia):
    figures = store.installed("wikipedia").figures
    assert figures["annotator: accuracy on ambiguous links"] > 0.95
    assert 0.5 < figures["commonest sense: accuracy on ambiguous links"] < 0.8


def test_a_redirect_to_a_redirect_names_the_article(with_wikipedia):
    wikipedia = open_wikipedia()
    card = wikipedia.concept(wikipedia.find(["flu with fever and cough"]).concepts[0])
    assert (card.name, card.summary) == ("Influenza", "Influenza is caused by a virus.")
    assert (card.url, card.broader) == ("https://en.wikipedia.org/wiki/Influenza", ("Infections",))


def test_a_target_without_a_page_borrows_the_categories_of_pages_that_link_to_it(with_wikipedia):
    wikipedia = open_wikipedia()
    frost = list(wikipedia.names).index("Frost")
    assert [wikipedia.broader_names[category] for category in wikipedia.broader.row(frost)] == ["Climate"]
    assert wikipedia.concept(frost).broader == ()


def test_a_text_is_annotated_alike_in_any_batch(with_wikipedia):
    texts = ["cold and snow", "", "cold and fever", "nothing known", "snow, frost and a cold"]
    together = open_wikipedia().bags(texts).toarray()
    alone = np.vstack([open_wikipedia().bags([text]).toarray() for text in texts])
    assert together.any()
    assert together == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize(
    ("pages", "a", "b", "both", "error"), [(1000, 40, 10, 5, 1e-5), (40_000, 4000, 2000, 1000, 0.05)]
)
def test_relatedness_is_milne_and_wittens(tmp_path, pages, a, b, both, error):
    linking = np.zeros((3, pages), np.float32)
    linking[0, :a] = linking[1, a - both : a - both + b] = linking[2, -1] = 1
    put_inlinks(ArrayFolder(tmp_path), csr_matrix(linking))
    context = np.zeros(1, np.int32)
    related, _ = to_context(
        Inlinks.open(ArrayFolder(tmp_path)),
        np.array([0, 1]),
        context,
        np.ones(1, np.float32),
        np.array([0, 2]),
        np.array([1, 2], np.int32),
    )
    expected = 1 - (log(a) - log(both)) / (log(pages + 1) - log(b))
    assert related.tolist() == pytest.approx([expected, 0], abs=error)
