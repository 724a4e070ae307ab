import pytest
from rdflib import Graph

from classmark.domain.errors import ClassmarkError
from classmark.domain.scheme import SchemeClass
from classmark.formats.registry import read, read_scheme
from format_samples import MRCONSO, MRSTY, OBO, SAMPLES, TBX, TURTLE, entries, saved


def terms(path, **options):
    return [(e.item.preferred, e.item.variants, e.classes) for e in entries(path, **options)[0]]


@pytest.mark.parametrize(
    "text",
    [
        TBX,
        TBX.replace("<tig>", "<ntig><termGrp>").replace("</tig>", "</termGrp></ntig>"),
        TBX.replace("martif", "tbx")
        .replace("termEntry", "conceptEntry")
        .replace("langSet", "langSec")
        .replace("tig>", "termSec>"),
    ],
    ids=["tig", "ntig", "termSec"],
)
def test_every_edition_of_tbx_gives_the_same_terms(tmp_path, text):
    path = saved(tmp_path, text)
    assert terms(path) == [("TNF-α", ("cachectin",), ("protein",))]
    assert terms(path, languages=("ger",)) == [("Kachektin", (), ("protein",))]


def test_obo_as_terms_and_as_a_scheme(tmp_path):
    path = saved(tmp_path, OBO)
    assert terms(path) == [("cytokine", (), ("X:1",)), ("TNF-α", ("cachectin",), ("X:1",))]
    assert [entry.reason for entry in entries(path)[1]] == ["X:3 is obsolete."]
    assert read_scheme(path)[1:] == [
        SchemeClass("X:2", "TNF-α", "X:1", 'A "necrosis" factor.'),
        SchemeClass("X:3", "lymphotoxin", cancelled=True, successors=("X:2",)),
    ]


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt"])
def test_skos_as_terms_and_as_a_scheme(tmp_path, syntax):
    path = saved(tmp_path, Graph().parse(data=TURTLE).serialize(format=syntax))
    assert read_scheme(path) == [
        SchemeClass("A", "cytokine"),
        SchemeClass("http://example.org/b", "TNF-α", "A"),
    ]
    assert terms(path) == [("cytokine", (), ("A",)), ("TNF-α", ("cachectin",), ("A",))]
    assert read(path).scheme_classes == (SchemeClass("A", "cytokine"),)


def test_a_loop_in_a_thesaurus_is_cut(tmp_path):
    classes = read_scheme(saved(tmp_path, TURTLE + ":a skos:broader :b ."))
    assert sum(not entry.parent for entry in classes) == 1


def test_umls_is_filtered_by_language_source_and_type(tmp_path):
    path = saved(tmp_path, MRCONSO, "MRCONSO.RRF")
    assert "no MRSTY.RRF" in read(path).notes[0]
    saved(tmp_path, MRSTY, "MRSTY.RRF")
    tnf, gout = ("TNF-α", ("cachectin",), ("T116",)), ("gout", (), ("T047",))
    assert terms(path) == terms(tmp_path) == [tnf, gout]
    assert terms(path, languages=("de",)) == [("Kachektin", (), ("T116",))]
    assert terms(path, sources=("nci",)) == [("cachectin", (), ("T116",))]
    assert terms(path, types=("Chemical",)) == [tnf]
    with pytest.raises(ClassmarkError, match="no semantic type"):
        terms(path, types=("T999",))


def test_umls_out_of_order_is_refused_rather_than_left_without_types(tmp_path):
    with pytest.raises(ClassmarkError, match="not sorted"):
        terms(saved(tmp_path, "\n".join(reversed(MRCONSO.splitlines()))))


def test_srdef_is_a_tree(tmp_path):
    text = "STY|T071|Entity|A|All.|\nSTY|T072|Object|A1||\nSTY|T001|Organism|A1.1||\nRL|T186|isa|H||\n"
    assert [(entry.id, entry.parent) for entry in read_scheme(saved(tmp_path, text))] == [
        ("T071", ""),
        ("T072", "T071"),
        ("T001", "T072"),
    ]


def test_annifs_corpus_names_the_classes_of_its_vocabulary(tmp_path):
    classes = read_scheme(saved(tmp_path, SAMPLES["vocabulary.tsv"], "vocabulary.tsv"))
    [entry], _ = entries(saved(tmp_path, SAMPLES["corpus.tsv"], "corpus.tsv"))
    assert [entry.label for entry in classes] == ["cytokine", "gout"]
    assert (entry.item.title, entry.classes) == ("Gout in the old", tuple(entry.id for entry in classes))
