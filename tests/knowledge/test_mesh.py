import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import arange

from classmark.domain.errors import ClassmarkError
from classmark.knowledge.mesh import open_mesh
from classmark.knowledge.phrases import Phrases, keys_of
from classmark.text.words import scan
from classmark.workflows.library import knowledge
from wikis import write_mesh


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acute cardiac failures of the heart", [("cardiac failures", "D3"), ("heart", "D4")]),
        ("Type 2 diabetes mellitus", [("Type 2 diabetes mellitus", "D5")]),
        ("diabetes mellitus type 2", [("diabetes mellitus type 2", "D5")]),
        ("Diabetes Mellitus, Type 2--therapy", [("Diabetes Mellitus, Type 2", "D5")]),
        ("renal failure, heart disease", [("heart disease", "D2")]),
        ("of the heart. Failure is rare", [("heart", "D4")]),
        ("😀 TNF-α in tumours", [("TNF-α", "D8"), ("tumours", "D7")]),
        ("hearing aids for all with AIDS or ALL", [("AIDS", "D6"), ("ALL", "D10")]),
        ("WHY ALL TUMORS GROW", [("TUMORS", "D7")]),
        ("it will pass", []),
    ],
)
def test_descriptors_are_found_by_any_of_their_names(with_mesh, text, expected):
    mesh = open_mesh()
    found = mesh.find(["heart", text, ""])
    mentions = zip(found.texts, found.concepts, found.starts, found.ends, strict=True)
    assert [(text[a:b], mesh.ids[concept]) for row, concept, a, b in mentions if row == 1] == expected


def test_a_descriptor_has_the_ancestors_of_all_its_trees(with_mesh):
    mesh = open_mesh()
    number, nothing = mesh.look_up(["heart neoplasm", "heart neoplasm risk"])
    assert nothing == -1
    above = {mesh.names[ancestor] for ancestor in mesh.broader.row(number)}
    assert above == {"Neoplasms", "Heart Diseases", "Cardiovascular Diseases"}
    card = mesh.concept(number)
    assert (card.summary, card.broader) == ("About Heart Neoplasms.", ("Heart Diseases", "Neoplasms"))
    assert number in mesh.children(mesh.number_of("D2"))
    assert with_mesh.version == "2026"


def test_a_branch_holds_the_descriptors_with_a_tree_number_in_it(with_mesh):
    mesh = open_mesh()
    assert [mesh.ids[number] for number in mesh.in_branches("AI").nonzero()[0]] == ["D4", "D11"]


def test_everyday_words_name_no_descriptor(tmp_path):
    rare = [("D1", "Academic Dissertation", [], ["Theses"]), ("D2", "Sprains and Strains", [], ["Strains"])]
    knowledge.add("mesh", [write_mesh(tmp_path / "desc.xml", rare)])
    assert open_mesh().find(["These strains grow", "Sprains and strains"]).texts.tolist() == [1]


def test_bags_count_mentions(with_mesh):
    assert open_mesh().bags(["", "tumor and tumours"]).toarray()[:, 6].tolist() == [0, 2]


def test_nlms_own_file_gives_no_descriptor_that_it_only_refers_to(shared_data):
    path = shared_data / "formats" / "terminology" / "xml2006sample.xml"
    knowledge.add("mesh", [path])
    mesh = open_mesh()
    assert len(mesh) == path.read_text(encoding="utf-8").count("</DescriptorRecord>")
    assert (mesh.ids[0], mesh.names[0]) == ("D000001", "Calcimycin")
    assert mesh.summaries[0] == "An ionophorous, polyether antibiotic from Streptomyces chartreusensis."
    assert mesh.look_up(["antibiotic A23187"]).tolist() == [0]
    assert mesh.scope_note(0).startswith(mesh.summaries[0] + " It binds")
    assert mesh.qualifiers(0)[0] == ("Q000008", "administration & dosage")


def test_a_compressed_file_is_read_and_a_cut_one_refused(mesh_file, tmp_path):
    packed = tmp_path / "desc.gz"
    packed.write_bytes(gzip.compress(mesh_file.read_bytes()))
    assert knowledge.add("mesh", [packed]).contents == "12 descriptors"
    packed.write_bytes(packed.read_bytes()[:-40])
    with pytest.raises(ClassmarkError, match="damaged or incomplete"):
        knowledge.add("mesh", [packed])


def test_nlms_zip_file_is_read(mesh_file, tmp_path):
    with zipfile.ZipFile(tmp_path / "desc.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(mesh_file, mesh_file.name)
    assert knowledge.add("mesh", [tmp_path / "desc.zip"]).contents == "12 descriptors"


WORDS = st.lists(st.sampled_from(["ab", "cd", "ef"]), min_size=1, max_size=4).map(tuple)


@given(st.lists(WORDS, unique=True, max_size=12), st.lists(WORDS, max_size=4))
def test_the_matcher_finds_what_a_plain_search_finds(phrases, parts):
    text = sum(parts, ())
    table = Phrases.build(keys_of([" ".join(phrase) for phrase in phrases]), arange(len(phrases)))
    found = table.find(scan([" ".join(text)]))
    assert sorted(zip(found.phrases, found.firsts, strict=True)) == [
        (number, first)
        for number, phrase in enumerate(phrases)
        for first in range(len(text))
        if text[first : first + len(phrase)] == phrase
    ]
