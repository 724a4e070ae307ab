"""Accepted MeSH headings on their way out."""

import csv
import re

import pytest

from classmark.casebase import items
from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.workflows.exporting import export
from classmark.workflows.exporting.job import ExportOptions
from classmark.workflows.headings.deciding import save_headings
from classmark.workflows.importing import import_files
from classmark.workflows.workspace import history
from heading_fixtures import DIURETICS, EPILEPSY, HEART_FAILURE, install_mesh

RECORD = """=LDR  00000nam a2200000 a 4500
=001  1
=060  00$aWG 200
=245  00$aThe failing heart
=650  12$aEpilepsy
=650  22$aCardiac Failure$xtherapy$0(DNLM)D006333
=650  \\0$aHeart failure.
"""
ACCEPTED = [
    Heading("Heart Failure", HEART_FAILURE, ("therapy", "diagnosis"), primary=True),
    Heading("Diuretics", DIURETICS),
    Heading("Germany"),
    Heading("Handbook"),
]
URI = "https://id.nlm.nih.gov/mesh/"


@pytest.fixture
def decided(library, tmp_path):
    install_mesh(tmp_path)

    def decide(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        import_files(library.workspace, [tmp_path / name])
        save_headings(library.workspace, library.id("1"), ACCEPTED)

    return decide


def sent(library, name, **options):
    export(library.workspace, None, library.path.with_name(name), ExportOptions(**options))
    return library.path.with_name(name).read_text(encoding="utf-8-sig")


def fields(text, tags="6.."):
    return re.findall(rf"^=((?:{tags})  .*)$", text, re.MULTILINE)


def test_marc_gains_what_it_lacks_and_loses_what_was_unticked(library, open_library, decided):
    decided("in.mrk", RECORD)
    text = sent(library, "out.mrk")
    assert fields(text, "060|6..") == [
        "060  00$aWG 200",
        "650  12$aHeart Failure$xtherapy$0(DNLM)D006333",
        "650  \\0$aHeart failure.",
        f"650  22$81\\p$aHeart Failure$xdiagnosis$0{URI}{HEART_FAILURE}",
        f"650  22$82\\p$aDiuretics$0{URI}{DIURETICS}",
        f"651  \\2$83\\p$aGermany$0{URI}D005858",
        f"655  \\2$84\\p$aHandbook$0{URI}D020479",
    ]
    assert [line.partition("$d")[0] for line in fields(text, "883")] == [
        f"883  1\\$8{link}\\p$aClassmark: mesh-headings" for link in range(1, 5)
    ]
    with pytest.raises(ClassmarkError, match="nothing new"):
        sent(library, "again.mrk")
    again = sent(library, "again.mrk", only_new=False, onto=library.path.with_name("out.mrk"))
    assert fields(again) == fields(text)
    other = open_library("other")
    import_files(other.workspace, [library.path.with_name("out.mrk")])
    [book] = items.documents(other.workspace.base).values()
    assert {heading.id for heading in book.headings} == {HEART_FAILURE, DIURETICS, "D005858", "D020479"}


def test_changed_headings_are_new_and_undone_ones_are_taken_back(library, decided):
    decided("in.mrk", RECORD)
    sent(library, "1.mrk")
    save_headings(library.workspace, library.id("1"), [Heading("Epilepsy", EPILEPSY, primary=True)])
    assert fields(sent(library, "2.mrk")) == ["650  12$aEpilepsy", "650  \\0$aHeart failure."]
    history.undo(library.workspace)
    history.undo(library.workspace)
    assert fields(sent(library, "3.mrk"), "...")[1:] == fields(RECORD, "...")[1:]


def test_a_new_record_and_a_table_have_each_heading_once(library, decided):
    decided("in.csv", "id,title,MeSH\n1,The failing heart,Diuretics\n")
    assert sum("Diuretics" in line for line in fields(sent(library, "out.mrk"))) == 1
    [row] = csv.DictReader(sent(library, "out.csv").splitlines())
    assert row["accepted headings"] == "Heart Failure--therapy--diagnosis | Diuretics | Germany | Handbook"


@pytest.mark.parametrize(
    "name, text",
    [
        ("in.ris", "TY  - JOUR\nID  - 1\nTI  - The failing heart\nKW  - *diuretics\nER  - \n"),
        ("in.csv", "id,title,MeSH\n1,The failing heart,Diuretics\n"),
    ],
)
def test_ris_has_each_heading_once_as_a_keyword(library, decided, name, text):
    decided(name, text)
    keywords = re.findall(
        r"^KW  - \*?([\w ]+)", sent(library, "out.ris").casefold().replace("kw", "KW"), re.M
    )
    assert set(keywords) == {"diuretics", "germany", "handbook", "heart failure"}
    assert keywords.count("diuretics") == 1
