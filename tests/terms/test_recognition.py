import math
from collections import Counter

import pytest

from classmark.domain.items import Document
from classmark.terms.acronyms import definitions
from classmark.terms.chunking import Block, Category, blocks, tagged
from classmark.terms.recognition.extraction import extract
from classmark.terms.recognition.merges import proposed_merges
from classmark.terms.recognition.termhood import Counts, c_values, nc_values
from classmark.terms.variants import key
from classmark.text import tagger
from classmark.text.tokens import tokenise


def found_in(texts, termbase=None, **options):
    documents = [Document(text=text, id=number) for number, text in enumerate(texts, 1)]
    return {found.spellings()[0]: found for found in extract(documents, termbase or {}, **options).found}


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


TRIAL = [
    "In group 1, patients with heart failure took 5 mg/kg of carvedilol for 12 weeks. Heart failure eased.",
    "In group 2, the left ventricular ejection fraction rose by 10 mm. Group 1 took 2 mg/kg of carvedilol.",
    "Differences were found between group 1 and group 2 in the left ventricular ejection fraction.",
]


def test_units_numbers_groups_and_fragments_are_no_candidates():
    found = set(map(str.lower, found_in(TRIAL)))
    assert {"heart failure", "carvedilol", "left ventricular ejection fraction"} <= found
    assert not found & {"group 1", "mg/kg", "mm", "weeks", "patients", "ventricular ejection", "differences"}


def test_a_capital_that_only_opens_a_sentence_is_no_part_of_a_name():
    text = "Joint effusion was seen in each joint. Crohn disease was rare."
    extracted = extract([Document(text=text, id=1)], {})
    names = {one.spellings(extracted.common_words)[0] for one in extracted.found}
    assert {"joint effusion", "Crohn disease"} <= names


def test_what_is_no_term_is_not_found_again():
    assert "heart failure" not in found_in(TRIAL, excluded=["Heart failures"])


def test_what_the_user_calls_no_term_counts_against_its_like():
    organs = ("Liver", "Kidney", "Lung", "Brain", "Spleen", "Thyroid")
    texts = [f"We took a {organ.lower()} biopsy. The {organ.lower()} biopsy hurt." for organ in organs]
    assert "thyroid biopsy" in found_in(texts)
    found = found_in([*texts, *TRIAL], excluded=[f"{organ} biopsy" for organ in organs[:-1]])
    assert "thyroid biopsy" not in found and "carvedilol" in found


@pytest.mark.parametrize(
    "text",
    [
        "Die Herzinsuffizienz (HI) ist bei älteren Patienten häufig und wird mit Carvedilol behandelt.",
        "L'insuffisance cardiaque est fréquente chez les patients âgés. Le Carvedilol la traite.",
        "Sydämen vajaatoiminta on yleinen sairaus, jota hoidetaan usein lääkkeellä nimeltä Carvedilol.",
        "Сердечная недостаточность часто встречается у пожилых, помогает Carvedilol.",
    ],
)
def test_a_text_that_is_not_english_is_named_and_gives_only_listed_terms(text):
    documents = [Document(text=text, id=1), Document(text=TRIAL[2], id=2)]
    extracted = extract(documents, {7: ["carvedilol"]})
    assert extracted.foreign == documents[:1]
    assert {one.term for one in extracted.found if one.places[0].document.id == 1} == {7}


def test_the_english_half_of_a_text_in_two_languages_is_used():
    german = "Die Herzinsuffizienz ist bei älteren Patienten häufig und wird mit der Tablette behandelt."
    found = found_in([f"{german} {TRIAL[2]}"])
    assert found and all(place.start > len(german) for one in found.values() for place in one.places)


def test_merges_are_proposed_for_other_names_but_not_for_related_things():
    names = [
        "infarct",
        "infarction",
        "lung cancer",
        "cancer of the lung",
        "inhibitor",
        "inhibition",
        "MI",
        "MIs",
    ]
    assert proposed_merges({n: [name] for n, name in enumerate(names)}) == [(2, 3), (0, 1)]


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


def test_the_tags_are_those_that_nltk_gives_with_the_same_weights():
    reference = tagger.nltk_tagger(tagger._model())
    for text in (*TRIAL, "Anti-CD3 binds 1,25-dihydroxyvitamin receptors since 1999, unlike 12 others."):
        words = [token.text for token in tokenise(text.replace("took", "had").replace("rose", "was"))]
        assert tagger.tag(words) == [label for _, label in reference.tag(words)]
