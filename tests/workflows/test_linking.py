"""Linking terms to MeSH and to a vocabulary of one's own."""

import csv

import pytest

from classmark.casebase import items
from classmark.cli.main import run_command
from classmark.domain.terms import Link, Passage
from classmark.workflows.importing import import_files
from classmark.workflows.library import knowledge
from classmark.workflows.terms import linking
from wikis import write_mesh

TITLE = "Cardiac failure (CF) and tumours"
SPANS = ["Cardiac failure", "CF", "tumours"]


def linked(library, *options):
    """The rows of `classmark link`, by item."""
    path, rows = library.path.with_name("links.csv"), {}
    assert not run_command(["link", str(library.path), "--output", str(path), "--top", "30", *options])
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            rows.setdefault(row["id"], []).append(row)
    return rows


def firsts(rows):
    return {name: (own[0]["class"], own[0]["selected"]) for name, own in rows.items()}


def test_each_waiting_occurrence_is_linked_with_its_acronym_resolved(library, with_mesh, tmp_path):
    lines = [f"1\t{TITLE.index(span)}\t{TITLE.index(span) + len(span)}\t{span}\t-\t-" for span in SPANS]
    (path := tmp_path / "a.pubtator").write_text(
        "\n".join([f"1|t|{TITLE}", "1|a|Text.", *lines, ""]), "utf-8"
    )
    import_files(library.workspace, [path], "umls")
    rows = linked(library)
    assert firsts(rows) == {"1:0-15": ("D3", "1"), "1:17-19": ("D3", "1"), "1:25-32": ("D7", "1")}
    assert sum(float(row["confidence"]) for row in rows["1:0-15"]) == pytest.approx(1, abs=0.01)


def test_none_of_these_and_earlier_links(library, with_mesh):
    names = {"a": "pump weakness", "b": "Pump weaknesses", "c": "wind turbine", "d": "diseases of the heart"}
    library.load([{"id": concept, "term": name} for concept, name in names.items()], "terms.csv", "umls")
    assert firsts(linked(library)) == {**dict.fromkeys("abc", ("", "0")), "d": ("D2", "1")}
    session = linking.Linking(library.workspace, linking.installed_mesh())
    link = Link("MeSH", "D3", "Heart Failure")
    session.link(library.workspace, "umls", session.terms[library.id("a")], link, session.definition("D3"))
    rows = linked(library)
    assert "a" not in rows and (rows["b"][0]["class"], rows["b"][0]["precedents"]) == ("D3", "a")
    details = items.terms(library.workspace.base)[library.id("a")].details
    assert details.definitions == (Passage("About Heart Failure. And more.", "MeSH D3"),)


def test_a_vocabulary_of_ones_own_is_matched_by_its_synonyms(library):
    library.load([{"id": "a", "term": "heart attacks"}], "terms.csv", "umls")
    rows = [
        {"id": "V1", "term": "Myocardial infarction", "synonyms": "heart attack"},
        {"id": "V2", "term": "Heart"},
    ]
    assert firsts(linked(library, "--vocabulary", str(library.table("house.csv", rows)))) == {
        "a": ("V1", "1")
    }


def test_the_corpus_does_not_overrule_the_name_of_an_entry(library, tmp_path):
    descriptors = [
        ("D006505", "Hepatitis", ["C06.552.380"], []),
        ("D056486", "Chemical and Drug Induced Liver Injury", ["C06.552.100"], []),
    ]
    knowledge.add("mesh", [write_mesh(tmp_path / "desc.xml", descriptors)])
    library.load(
        [{"id": "a", "term": "hepatitis"}, {"id": "b", "term": "hepatotoxicity"}], "terms.csv", "umls"
    )
    assert firsts(linked(library)) == {"a": ("D006505", "1"), "b": ("D056486", "1")}
