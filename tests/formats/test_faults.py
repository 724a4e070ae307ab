"""Files that were once misread or refused. faults/expected.csv has the right value of each."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from classmark.cli.main import run_command

FAULTS = Path(__file__).parent / "faults"
PULSE, SLEEP, VALVES = "Pulse in hill walkers", "Sleep in bakers", "Valves of the heart"
ABSTRACT = "We counted the pulses of forty walkers on a hill and found them raised after the climb, "
ABSTRACT += "whatever their age."
ASPIRIN = {"start": 0, "end": 7, "classes": ["Drug"], "concept": "", "unreviewed": False, "text": "Aspirin"}
HEADACHE = {
    "start": 18,
    "end": 26,
    "classes": ["Symptom"],
    "concept": "",
    "unreviewed": False,
    "text": "headache",
}

# What `inspect` prints of each record.
READ = {
    "tbx-short-status.tbx": [{"preferred": name} for name in ("heart valve", "alveolus", "oedema")],
    "wos-tab-1.txt": [{"id": "WOS:0001", "subjects": ["pulse", "walking", "EXERCISE"]}],
    "ovid-tagged.txt": [
        {"id": "101", "title": f"{PULSE}.", "subjects": ["heart rate"], "text": ABSTRACT},
        {"id": "102", "title": f"{SLEEP}."},
    ],
    "embase-text.txt": [{"title": PULSE, "text": ABSTRACT}, {"title": SLEEP}],
    "refworks-tagged.txt": [{"id": "1", "title": PULSE}, {"id": "2", "title": SLEEP}],
    "sierra-repeats.csv": [
        {"title": VALVES, "subjects": ["Heart Valves", "Heart Diseases"], "classes": ["WG 260 E96"]},
        {"subjects": ["Heart Valves", "Insufficiency, Mitral"], "classes": ["WG 262 S19"]},
        {"title": "Lungs"},
    ],
    "sierra-headers.csv": [{"id": "b10000017", "classes": ["WG 260 E96 2019"]}],
    "refworks.tsv": [{"title": PULSE}, {"title": SLEEP}],
    "skos-xl.ttl --as-scheme": [{"label": "organ"}, {"label": "heart"}],
    "tbx-two-domains.tbx": [{"classes": ["anatomy", "cardiology"]}],
    "title-in-880.mrk": [{"title": "Пульс и сердце"}],
    "ebsco-notice.ris": [{"id": "10.5555/1", "text": ABSTRACT}],
    "zero-pmid.csv": [
        {"id": "11", "subjects": ["pulse", "walking"]},
        {"id": "12", "subjects": ["sleep", "work"]},
    ],
    "brat-folder": [{"id": "d1", "spans": [ASPIRIN, HEADACHE]}],
    "skos-xl.ttl": [{"preferred": "organ"}, {"preferred": "heart", "variants": ["cor"]}],
    "folio-instances.csv": [{"id": "in001", "title": VALVES}],
    "iate.csv": [{"id": "1", "preferred": "heart valve", "classes": ["anatomy"]}],
    "pica.xml": [{"id": "123", "title": "Klappen des Herzens"}],
    "bioc.xml": [{"spans": [ASPIRIN]}],
    "multiterm.xml": [{"preferred": "heart valve"}],
    "mods.xml": [{"title": VALVES, "classes": ["WG 260"]}],
    "oai-dc.xml": [{"id": "oai:x:1", "title": VALVES}],
    "onix.xml": [{"title": VALVES}],
    "wos-tagged.txt": [{"id": "WOS:0001", "title": PULSE}],
    "refs.bib": [{"title": PULSE}],
    "marc.json": [{"title": VALVES}],
}
# The format that a refusal names, and its way out.
REFUSED = {
    "brat.ann": ("brat", "Put brat.txt beside it"),
    "classes.owl": ("OWL", "SKOS"),
    "aleph.seq": ("Aleph", "MARC 21"),
    "unimarc.mrc": ("UNIMARC", "MARC 21"),
}
CLASSES = {
    "prefix-koha.mrk": ["WG 262"] * 2,
    "decimal-space.csv": ["WB 18.2"] * 3,
    "prefixes.csv": ["WG 260", "WE 17", "WZ 290", "QS 17", "WB 100", "WE 300"],
}


@pytest.fixture
def classmark(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FAULTS, tmp_path / "faults"))

    def run(line, fails=False):
        status, said = run_command(line.split()), capsys.readouterr()
        assert bool(status) == fails, said.err
        return said

    return run


def records(said):
    return [json.loads(line) for line in said.out.splitlines()]


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_fault_has_a_test():
    alone = {"wos-tab-2.txt", "mixed-encoding.tsv", "local-terms.csv"}
    assert {row["file"] for row in rows(FAULTS / "expected.csv")} <= {*READ, *REFUSED, *CLASSES, *alone}


@pytest.mark.parametrize("name", READ)
def test_the_right_values_are_read(classmark, name):
    found = records(classmark(f"inspect {name}"))
    assert [{key: one[key] for key in right} for one, right in zip(found, READ[name], strict=True)] == READ[
        name
    ]


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_format_and_a_way_out(classmark, name):
    for command in ("inspect", "import t.classmark"):
        message = classmark(f"{command} {name}", fails=True).err.splitlines()[-1]
        assert all(words in message for words in REFUSED[name])


@pytest.mark.parametrize("name", CLASSES)
def test_call_numbers_become_cases(classmark, name):
    classmark(f"import t.classmark {name}")
    classmark("export t.classmark t.csv")
    assert [row["accepted class"] for row in rows("t.csv")] == CLASSES[name]
    if name == "prefixes.csv":
        assert all(row["accepted call number"] == row["call number"] for row in rows("t.csv"))


def test_brats_annotations_are_read_with_the_text_of_the_same_name(classmark):
    shutil.copy("brat-folder/d1.txt", "brat.txt")
    assert [one["spans"] for one in records(classmark("inspect brat.ann"))] == [[ASPIRIN, HEADACHE]]


def test_two_parts_of_a_web_of_science_search_do_not_overwrite_each_other(classmark):
    classmark("import t.classmark wos-tab-1.txt")
    assert "1 new" in classmark("import t.classmark wos-tab-2.txt").out
    classmark("export t.classmark t.csv")
    assert [row["UT"] for row in rows("t.csv")] == ["WOS:0001", "WOS:0002"]


def test_wrongly_encoded_records_are_reported_and_not_counted_as_repaired(classmark):
    said = classmark("inspect mixed-encoding.tsv")
    assert ["wrongly encoded" in one["warnings"][0] for one in records(said)] == [True, True]
    assert "(0 repaired)" in said.err


def test_terms_that_equal_a_schemes_labels_are_given_those_classes(classmark):
    classmark("scheme t.classmark voc vocabulary.csv")
    classmark("import t.classmark local-terms.csv")
    classmark("suggest t.classmark --output t.csv --top 1")
    assert [row["class"] for row in rows("t.csv")] == ["C1", "C2"]


def test_vendors_files_give_their_true_counts_with_titles_and_identifiers(classmark, shared_data):
    folder = shared_data / "formats" / "vendors"
    for row in rows(folder / "sources.csv"):
        shutil.copy(folder / row["file"], "export")
        found = records(classmark("inspect export"))
        Path("export").chmod(0o600)
        names = [one.get("title", one.get("preferred")) for one in found]
        assert len({one["id"] for one in found} - {""}) == len(found) == int(row["true number of records"])
        # MARC's closing full stop is no part of a title, and one PICA record has only its number.
        assert names[0].rstrip(".") == row["first title"].rstrip(".")
        assert all(names) or row["file"] in ("gbv-pica.xml", "bionlplab-everything.xml")
