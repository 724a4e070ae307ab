import csv
import gzip
import io
import random
from contextlib import suppress

import pytest
import xlsxwriter

from classmark.domain.errors import ClassmarkError
from classmark.domain.reading import ReadOptions
from classmark.formats import limits
from classmark.formats.registry import read_scheme
from classmark.formats.writing import replacing
from classmark.workflows.importing.inspecting import inspect
from format_samples import RECORDS, SAMPLES, TBX, entries, items, marcxml, mutated, saved

NAMED_BY_FILE = ("a.txt", "a.csv.gz", "a.pdf", "a.docx")
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in NAMED_BY_FILE])
def test_content_tells_the_format_gzipped_or_not(tmp_path, name):
    expected = items(saved(tmp_path, SAMPLES[name], name))
    assert expected
    assert items(saved(tmp_path, SAMPLES[name], "download")) == expected
    assert items(saved(tmp_path, gzip.compress(SAMPLES[name]), "download")) == expected


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n", "is empty"),
        (b"%PDF-1.7\n\xe2\xe3", "damaged or incomplete PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Office file"),
        (b'[{"title": "A"}]', "is JSON"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'<?xml version="1.0"?><loans><loan/></loans>', "XML of the kind “loans”.*export it as"),
        (random.Random(1).randbytes(3000), "binary file"),
        (bytes(3000), "binary file"),
        (SAMPLES["a.xlsx"][:-200], "damaged or incomplete workbook"),
        (SAMPLES["a.csv.gz"][:-12], "damaged or incomplete gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(tmp_path, content, cause):
    with pytest.raises(ClassmarkError, match=cause):
        entries(saved(tmp_path, content, "file.csv"))


def test_a_missing_file_and_a_file_that_is_no_scheme(tmp_path):
    with pytest.raises(ClassmarkError, match="no file"):
        entries(tmp_path / "missing.csv")
    with pytest.raises(ClassmarkError, match="holds no scheme"):
        read_scheme(saved(tmp_path, SAMPLES["a.mrc"]))


@pytest.mark.parametrize(
    "limit, content, cause",
    [
        ("FILE_BYTES", "title\n" + "a\n" * 1000, "over the limit"),
        ("UNPACKED_FLOOR", gzip.compress(b"title\n" + b"a\n" * 100_000), "unpacks to more"),
        ("RECORD", "title\n" + "a" * 2000, "line over the limit"),
        ("RECORD", "<martif><termEntry>" + "a" * 2000, "record over the limit"),
        ("RECORD", "TY  - JOUR\n" + "KW  - a\n" * 2000, "record over the limit"),
        ("IN_MEMORY_BYTES", SAMPLES["a.xlsx"], "limit"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(ClassmarkError, match=cause):
        entries(saved(tmp_path, content, "a.csv"))


def test_a_field_or_nesting_past_its_limit_costs_only_its_record(tmp_path):
    found, skipped = entries(saved(tmp_path, f"id,title\n1,{'a' * (limits.FIELD + 1)}\n2,B\n", "a.csv"))
    assert (len(found), [entry.position for entry in skipped]) == (1, [2])
    found, skipped = entries(
        saved(tmp_path, marcxml(*RECORDS).replace(b"Atlas", b"<i>" * 200 + b"</i>" * 200))
    )
    assert len(found) == 2 and "nested deeper" in skipped[0].reason
    with pytest.raises(ClassmarkError, match="nested deeper"):
        entries(saved(tmp_path, RDF.format("<i>" * 200 + "</i>" * 200)))


def test_one_far_cell_in_a_workbook_is_refused_before_it_takes_all_memory(tmp_path):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "title")
        sheet.write("ZZ100000", "x")
    with pytest.raises(ClassmarkError, match="spans more than the limit"):
        entries(saved(tmp_path, file.getvalue()))


def test_xml_never_resolves_an_external_entity(tmp_path):
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{saved(tmp_path, "private", "other.txt").as_uri()}">]>'
    found, [skipped] = entries(saved(tmp_path, declaration + TBX.replace("cachectin", "&e;")))
    assert not found and "undefined entity" in skipped.reason
    with pytest.raises(ClassmarkError, match="external"):
        entries(saved(tmp_path, declaration + RDF.format("&e;")))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_records_or_a_clear_error(tmp_path, name):
    chance = random.Random(name)
    for _ in range(40):
        with suppress(ClassmarkError):
            found, skipped = entries(saved(tmp_path, mutated(SAMPLES[name], chance), name))
            assert [entry.position for entry in found] == sorted(entry.position for entry in found)
            assert all(entry.reason and entry.position > 0 for entry in skipped)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = saved(tmp_path, "old", "a.csv")
    with pytest.raises(ClassmarkError, match="cannot be written: No space"), replacing(path) as beside:
        beside.write_text("half")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def described(path):
    return [found for found in inspect(path, ReadOptions()) if isinstance(found, dict)]


def test_real_files_give_their_counts(shared_data):
    folder = shared_data / "formats"
    counts = {row["file"]: int(row["records"]) for row in csv.DictReader((folder / "records.csv").open())}
    assert {name: len(described(folder / name)) for name in counts} == counts
    assert all(described(path) for path in (folder / "terminology").iterdir() if path.suffix != ".rng")


def test_real_diacritics_and_linked_notations(shared_data):
    folder = shared_data / "formats" / "catalogue"
    titles = [record["title"] for record in described(folder / "marc8_diacritics_selected.mrc")]
    assert {"Lascaux en Périgord noir", "Iskusstvo perevoda i zhiznʹ literatury"} <= set(titles)
    records = described(folder / "winibw_download.txt")
    assert records[2]["notations"]["bk"][0] == "83.30" and records[2]["authors"][0] == "Osbild, Reiner"
