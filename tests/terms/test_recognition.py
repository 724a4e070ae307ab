import math
from collections import Counter

import pytest

from classmark.domain.items import Document
from classmark.terms.acronyms import definitions
from classmark.terms.chunking import Block, Category, blocks, tagged
from classmark.terms.recognition.extraction import extract
from classmark.terms.recognition.termhood import Counts, c_values, nc_values
from classmark.terms.variants import key


def found_in(texts, termbase=None, **options):
    documents = [Document(text=text, id=number) for number, text in enumerate(texts, 1)]
    return {found.spellings()[0]: found for found in extract(documents, termbase or {}, **options)}


@pytest.mark.parametrize(
    "variants",
    [
        ("NF-kappa B", "NF-kappaB", "NF-κB"),
        ("tumour cells", "Tumor cell"),
        ("IL-2", "IL2", "IL‑2"),
        ("haemoglobin", "hemoglobin"),
    ],
)
def test_spelling_variants_share_a_key(variants):
    assert len(set(map(key, variants))) == 1


@pytest.mark.parametrize("pair", [("CD4+", "CD4-"), ("IL-1,2", "IL-12"), ("WAS", "was"), ("AR", "Ar")])
def test_other_things_do_not(pair):
    assert key(pair[0]) != key(pair[1])


def test_an_acronym_is_read_with_its_long_form():
    text = "We studied the human androgen receptor (AR) in men (n = 12) from Rome (Italy)."
    (found,) = definitions(text).values()
    assert (found.short, text[found.start : found.end]) == ("AR", "androgen receptor")


def test_c_value_and_nc_value_follow_their_formulas():
    counts = {
        "basal cell": Counts(2, 10, {"basal cell carcinoma", "basal cell layer"}, Counter(show=3)),
        "basal cell carcinoma": Counts(3, 6, context=Counter(show=1)),
        "basal cell layer": Counts(3, 2),
    }
    c_value = math.log2(3) * (10 - (6 + 2) / 2)
    assert c_values(counts)["basal cell"] == pytest.approx(c_value)
    assert nc_values(counts)["basal cell"] == pytest.approx(0.8 * c_value + 0.2 * 3 * 2 / 3)


def test_variants_and_an_acronym_make_one_candidate():
    found = found_in(
        ["The androgen receptor (AR) binds DNA. AR is lost.", "Androgen receptors were counted in men."]
    )
    assert set(found["androgen receptor"].spellings()) == {"androgen receptor", "Androgen receptors", "AR"}
    assert "AR" not in found


def test_known_terms_are_matched_also_when_nested():
    found = found_in(["The IL-2 receptor gene is silent."], {1: ["IL-2"], 2: ["IL-2 receptor"]})
    assert (found["IL-2"].term, found["IL-2 receptor"].term) == (1, 2)


def test_a_short_form_matches_by_case_and_an_ambiguous_one_is_held_back():
    termbase = {1: ["WAS"], 2: ["mitral stenosis", "MS"], 3: ["multiple sclerosis", "MS"]}
    found = found_in(["WAS was rare. MS was common."], termbase)
    assert [place.start for place in found["WAS"].places] == [0]
    assert not found["MS"].places and len(found["MS"].ambiguous) == 1


def test_what_is_no_term_is_not_found_again():
    texts = ["The control group slept.", "The control group ate."]
    assert "control group" in found_in(texts)
    assert "control group" not in found_in(texts, excluded=["Control groups"])


def test_a_sentence_is_chunked_around_its_terms():
    text = "IL-6 has inhibited the early response in mice."
    found = blocks(tagged(text, 0, len(text)), [Block(0, 4, Category.TERM, "il6")])
    assert [(text[block.start : block.end], block.category.name) for block in found[:4]] == [
        ("IL-6", "TERM"),
        ("has inhibited", "VERB"),
        ("the", "DETERMINER"),
        ("early response", "NOUN"),
    ]
    assert found[1].lemma == "inhibit" and found[1].paths
