import csv
import json
import re
import shutil
import subprocess
import zipfile
from datetime import date

import pymarc
import pytest

from classmark.casebase import items as stored
from classmark.casebase import standings
from classmark.cli.main import run_command
from classmark.domain.cases import Action, Decision, Origin
from classmark.domain.errors import CancelledError, ClassmarkError
from classmark.workflows.exporting import export, offer, preview
from classmark.workflows.exporting.job import ExportOptions
from classmark.workflows.importing import import_files
from classmark.workflows.review.deciding import decide
from classmark.workflows.workspace import history, opened
from format_samples import PICA, PUBTATOR, RECORDS, RIS, entries, marc, marc_record, marcxml, mrk, saved

TODAY = date.today()


@pytest.fixture
def workspace(tmp_path):
    with opened(tmp_path / "library.classmark", create=True, curator="anna") as workspace:
        yield workspace


def bring(workspace, content, name="in.dat", scheme=None):
    import_files(workspace, [saved(workspace.path.parent, content, name)], scheme)


def accept(workspace, public_id, *classes, **more):
    known = [*stored.documents(workspace.base).values(), *stored.occurrences(workspace.base).values()]
    [item] = [item.id for item in known if item.public_id == public_id]
    decide(workspace, None, [Decision(item, Action.ACCEPT, classes, **more)])


def sent(workspace, name, **options):
    path = workspace.path.with_name(name)
    export(workspace, None, path, ExportOptions(**options))
    return path


def rows(path):
    return list(csv.DictReader(path.open(encoding="utf-8-sig", newline="")))


def fields(path):
    """Each record's lines, by pymarc."""
    if path.suffix == ".mrk":
        return [block.splitlines()[1:] for block in path.read_text().strip().split("\n\n")]
    records = (
        pymarc.parse_xml_to_array(str(path))
        if path.suffix == ".xml"
        else pymarc.MARCReader(path.read_bytes())
    )
    return [[str(field) for field in record.fields] for record in records]


@pytest.mark.parametrize("source", [marc, marcxml, mrk])
@pytest.mark.parametrize("name", ["out.mrc", "out.xml", "out.mrk"])
def test_marc_goes_back_whole_with_the_class_and_its_883(workspace, source, name):
    bring(workspace, source(*RECORDS))
    accept(workspace, "9e42", "WG 370", confidence=0.86, call_number="WG 370 H436 2020")
    number, *rest = map(str, RECORDS[1].fields)
    assert fields(sent(workspace, name, agency="DE-38M")) == [
        [
            number,
            "=060  \\4$81\\p$aWG 370$bH436 2020",
            *rest,
            f"=883  1\\$81\\p$aClassmark: nlm$c0.86$d{TODAY:%Y%m%d}$qDE-38M",
        ]
    ]


@pytest.mark.skipif(not shutil.which("yaz-marcdump"), reason="yaz is not installed")
@pytest.mark.parametrize("name, syntax", [("out.mrc", "marc"), ("out.xml", "marcxml")])
def test_yaz_reads_the_export(workspace, name, syntax):
    bring(workspace, marc(*RECORDS))
    accept(workspace, "0033", "W 50", unreviewed=True)
    done = subprocess.run(
        ["yaz-marcdump", "-i", syntax, sent(workspace, name)], capture_output=True, check=True
    )
    assert done.stdout.decode().strip().splitlines()[1:] == [
        "001 0033",
        "060 00 $a W 21 $b B493a 2020",
        "060  4 $8 1\\p $a W 50 $b B493a 2020",
        "245 10 $a Ärzte im Dienst : $b ein Leitfaden / $c Anna Berg.",
        f"883 0  $8 1\\p $a Classmark: nlm $d {TODAY:%Y%m%d}",
    ]
    assert not done.stderr


@pytest.mark.parametrize("name", ["marc8_diacritics_selected.mrc", "psu_sirsi_catalogue.mrc"])
def test_real_records_change_by_the_two_fields_alone(workspace, shared_data, name):
    path = shared_data / "formats" / "catalogue" / name
    import_files(workspace, [path])
    decide(
        workspace,
        None,
        [Decision(item, Action.ACCEPT, ("WB 1",)) for item in stored.documents(workspace.base)],
    )

    def bodies(content):
        return [record.split(b"\x1e")[1:] for record in content.split(b"\x1d")[:-1]]

    originals = bodies(path.read_bytes())
    # The library's own 060 gives way to its correction.
    own = re.compile(rb" 4\x1fa(P[JN]|Q[S-Z]|W[A-Z]{0,2})(?![a-z])")
    corrected = [[body for body in record if not own.match(body)] for record in originals]
    for record in bodies(sent(workspace, "out.mrc").read_bytes()):
        kept = [body for body in record if b"\\p\x1faWB 1" not in body and b"Classmark" not in body]
        assert len(kept) == len(record) - 2 and kept in originals + corrected


def test_by_default_marc_holds_the_decisions_not_yet_exported(workspace):
    bring(workspace, marc(*RECORDS))
    with pytest.raises(ClassmarkError, match="no class has been accepted"):
        sent(workspace, "out.mrc")
    accept(workspace, "9e42", "WG 370")
    sent(workspace, "a look.csv")
    assert [change.id for change in preview(workspace, None, ".mrc").changes] == ["9e42"]
    first = sent(workspace, "out.mrc").read_bytes()
    with pytest.raises(ClassmarkError, match="nothing new"):
        sent(workspace, "out.mrc")
    assert workspace.path.with_name("out.mrc").read_bytes() == first
    accept(workspace, "3", "WI 17")
    assert [record[0] for record in fields(sent(workspace, "next.mrc"))] == ["=001  3"]
    assert len(fields(sent(workspace, "out.mrc", only_new=False))) == 2


def test_a_decision_undone_after_its_export_goes_out_as_the_original_record(workspace):
    bring(workspace, marc(*RECORDS))
    accept(workspace, "0033", "W 50")
    sent(workspace, "out.mrc")
    history.undo(workspace)
    assert preview(workspace, None, ".mrc").changes[0].removed
    assert sent(workspace, "next.mrc").read_bytes() == marc(RECORDS[0])
    assert preview(workspace, None, ".mrc").empty


def test_decisions_applied_to_a_fresh_export_keep_later_edits(workspace, tmp_path):
    bring(workspace, "id,title\n1,Heart failure\n2,Gout in the old\n3,Atlas\n", "in.csv")
    for number in "123":
        accept(workspace, number, "WG 370")
    edited = marc_record("1", "Heart failure", "500 ## $aA colleague's note.")
    fresh = saved(tmp_path, marc(marc_record("2", "Quite another book"), edited, marc_record("4", "Atlas")))
    report = export(workspace, None, tmp_path / "out.mrc", ExportOptions(field="096", onto=fresh))
    [record] = fields(tmp_path / "out.mrc")
    assert [line[:4] for line in record] == ["=001", "=096", "=245", "=500", "=883"]
    assert [remark[0] for remark in report.remarks] == ["2", "3"]
    assert preview(workspace, None, ".mrc", ExportOptions(onto=fresh)).total == 0
    assert "left out" in preview(workspace, None, ".mrc", ExportOptions(onto=fresh)).empty
    with pytest.raises(ClassmarkError, match="another name"):
        export(workspace, None, fresh, ExportOptions(onto=fresh))


def test_a_field_too_long_for_binary_marc_names_its_record_and_offers_marcxml(workspace):
    bring(workspace, marcxml(marc_record("77", "Long", "505 0# $a" + "x" * 10_000)))
    accept(workspace, "77", "WG 370")
    with pytest.raises(ClassmarkError, match=r"Record 77 .* 505 .* MARCXML"):
        sent(workspace, "out.mrc")
    assert not workspace.path.with_name("out.mrc").exists()
    assert len(fields(sent(workspace, "out.xml"))) == 1


def test_a_table_goes_back_as_a_table_and_an_unknown_extension_is_told_the_choices(workspace):
    bring(workspace, "id,title\n1,Heart failure\n", "in.csv")
    accept(workspace, "1", "WG 370")
    assert offer(workspace, None).formats[0].name == "CSV"
    with pytest.raises(ClassmarkError, match=r"CSV \(\.csv\), XLSX \(\.xlsx\), RIS"):
        sent(workspace, "out.docx")


def test_k10plus_gets_ppn_and_045c(workspace):
    bring(workspace, PICA)
    accept(workspace, "123456789", "WG 210")
    assert sent(workspace, "out.pica").read_text() == "003@ $0123456789\n045C $aWG 210\n\n"
    accept(workspace, "123456789", "WG 200", unreviewed=True)
    assert "045C $aWG 200$AClassmark unreviewed\n" in sent(workspace, "next.pica").read_text()


TABLE = "id,title,curator,class\n0033,=Heart <b>,Ben,\n9922033313606241,Gout,,WD 205\n9e42,Atlas,,\n"


def test_rows_come_back_intact_with_the_decision_added(workspace, tmp_path):
    bring(workspace, TABLE, "in.csv")
    accept(workspace, "0033", "WG 370", confidence=0.86, call_number="WG 370 H4")
    report = export(workspace, None, tmp_path / "out.csv")
    first, second, third = rows(tmp_path / "out.csv")
    del first["class caption"]
    assert first == {
        **{"id": "0033", "title": "'=Heart <b>", "curator": "Ben", "class": "", "accepted class": "WG 370"},
        **{"accepted call number": "WG 370 H4", "confidence": "0.86", "curator (Classmark)": "anna"},
        **{"decision date": str(TODAY), "class origin": "reviewed"},
    }
    assert [(row["accepted class"], row["class origin"]) for row in (second, third)] == [
        ("WD 205", "imported"),
        ("", "waiting"),
    ]
    assert "XLSX" in report.remarks[0]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.ris"])
def test_an_export_that_comes_back_keeps_identifiers_titles_and_origins(workspace, tmp_path, name):
    bring(workspace, TABLE, "in.csv")
    accept(workspace, "0033", "WG 370", unreviewed=True)
    path = sent(workspace, name)
    with opened(tmp_path / "other.classmark", create=True) as other:
        import_files(other, [path])
        cases = standings.cases(other.base, "nlm")
        assert [(case.item.source_id, case.item.title, case.classes, case.origin) for case in cases] == [
            ("0033", "=Heart <b>", ("WG 370",), Origin.UNREVIEWED),
            ("9922033313606241", "Gout", ("WD 205",), Origin.IMPORTED),
        ]
        headers = list(rows(sent(other, "again.csv"))[0])
        assert sum(header.startswith("accepted class") for header in headers) == 1
    if name == "out.xlsx":
        assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_ris_keeps_its_own_lines_and_gains_keywords(workspace):
    bring(workspace, RIS, scheme="mesh-diseases")
    accept(workspace, "11", "C14")
    added = "KW  - C14\nN1  - Classmark classes: C14\nER  -"
    assert sent(workspace, "out.ris").read_text() == RIS.replace("ER  -", added)


def test_no_export_overwrites_an_input_or_the_case_base(workspace):
    bring(workspace, TABLE, "in.csv")
    for name in ("in.csv", "library.classmark"):
        with pytest.raises(ClassmarkError, match=r"another name|cannot be exported"):
            sent(workspace, name)
    assert workspace.path.with_name("in.csv").read_text() == TABLE


def test_a_cancelled_export_writes_and_records_nothing(workspace, tmp_path):
    bring(workspace, marc(*(marc_record(str(number), "A") for number in range(1200))))
    decide(
        workspace,
        None,
        [Decision(item, Action.ACCEPT, ("WB 1",)) for item in stored.documents(workspace.base)],
    )
    before = set(tmp_path.iterdir())

    def cancel(stage, done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        export(workspace, None, tmp_path / "out.mrc", progress=cancel)
    assert set(tmp_path.iterdir()) == before and preview(workspace, None, ".mrc").total == 1200


def test_the_termbase_has_an_entry_for_each_classified_concept(workspace):
    bring(workspace, PUBTATOR, scheme="umls")
    accept(workspace, "7:10-14", "T129")
    found = {row["preferred term"]: row for row in rows(sent(workspace, "new.csv", only_new=True))}
    assert list(found) == ["IL-6"]
    assert [found["IL-6"][name] for name in ("class", "curator", "context", "source")] == [
        "T129",
        "anna",
        "TNF-α and IL-6",
        "7 TNF-α and IL-6",
    ]
    assert preview(workspace, None, ".tbx", ExportOptions(only_new=True)).empty
    for name in ("all.csv", "all.xlsx", "all.tbx", "all.ttl", "all.rdf"):
        terms = {e.item.preferred: (e.item.source_id, e.classes) for e in entries(sent(workspace, name))[0]}
        assert terms.pop("5-HT2A")[1] == ("T192",)
        assert terms == {
            "TNF-α": ("C1", ("T116", "T129")),
            "Ca(2+)": ("C2", ("T196",)),
            "IL-6": (found["IL-6"]["id"], ("T129",)),
        }


def test_pubtator_goes_out_as_it_came_with_the_decisions_in(workspace):
    bring(workspace, PUBTATOR, scheme="umls")
    assert sent(workspace, "out.pubtator").read_text("utf-8") == PUBTATOR
    accept(workspace, "7:10-14", "T129")
    assert sent(workspace, "out.pubtator").read_text("utf-8") == PUBTATOR.replace("IL-6\t-", "IL-6\tT129")


def test_the_commands_inspect_preview_and_export(workspace, tmp_path, capsys):
    bring(workspace, marc(*RECORDS), "in.mrc")
    accept(workspace, "9e42", "WG 370")
    assert run_command(["inspect", str(tmp_path / "in.mrc")]) == 0
    found = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [record["id"] for record in found] == ["0033", "9e42", "3"]
    assert (found[0]["title"], found[1]["notations"]) == ("Ärzte im Dienst", {"ddc": ["616.1/29"]})
    command = ["export", str(workspace.path), str(tmp_path / "out.mrc")]
    assert run_command([*command, "--preview"]) == 0
    assert "+ 060 #4 $8 1\\p $a WG 370" in capsys.readouterr().out and not (tmp_path / "out.mrc").exists()
    assert [run_command(command), run_command(command), run_command([*command, "--all"])] == [0, 1, 0]
