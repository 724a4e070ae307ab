import pymarc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.domain.errors import ClassmarkError
from classmark.domain.headings import Heading
from classmark.domain.items import Document
from classmark.formats.marc.record import Field, Record, data_field
from classmark.formats.marc.syntaxes import SYNTAXES
from classmark.formats.originals import Syntax
from classmark.formats.registry import read
from format_samples import RECORDS, entries, items, marc, marc_record, marcxml, mrk, saved

TITLES = ["Ärzte im Dienst", "Heart failure", "Atlas of the liver"]
RAW = [record.as_marc() for record in RECORDS]


def titles(path):
    return [document.title for document in items(path)]


def in_marc8(leader_code=b" "):
    raw = marc(marc_record("1", "XArzte")).replace(b"XA", b"\xe8A")
    return raw[:9] + leader_code + raw[10:]


@pytest.mark.parametrize("written", [marc, marcxml, mrk])
def test_the_three_syntaxes_give_the_same_document(tmp_path, written):
    record = marc_record(
        "0033",
        "Herzinsuffizienz :$bein Leitfaden /$cAnna Berg.",
        *("020 ## $a978-3-16-148410-0 (pbk.)", "041 0# $ager", "050 00 $aRC685.C53$bB47", "060 00 $aWG 370"),
        *("082 04 $a616.1/29", "084 ## $a44.85$2bcl", "084 ## $aYB 9500$2rvk", "096 ## $aWG 210$bB493"),
        *("100 1# $aBerg, Anna,$eauthor.", "250 ## $a2nd ed.", "264 #1 $c[2020]", "490 0# $aKardio ;$v4"),
        *(
            "520 ## $aOn the weak heart.",
            "650 #0 $aHeart.",
            "650 22 $aAged",
            "650 12 $aHeart Failure$xtherapy.",
        ),
    )
    [entry], _ = entries(saved(tmp_path, written(record)))
    assert entry.classes == ("WG 210 B493",)
    assert entry.item == Document(
        *("0033", "Herzinsuffizienz", "ein Leitfaden", ("Berg, Anna",), "2nd ed.", "2020", "ger", "Kardio"),
        *(("9783161484100",), "On the weak heart.", ("Heart Failure--therapy", "Aged", "Heart")),
        (("lcc", "RC685.C53"), ("nlm", "WG 370"), ("ddc", "616.1/29"), ("bk", "44.85"), ("rvk", "YB 9500")),
        main_entry="person",
        headings=(Heading("Heart Failure", "", ("therapy",), primary=True), Heading("Aged")),
    )


def test_what_cuttering_and_indexing_need_is_read(tmp_path):
    lines = [
        "060 00 $aW1$aWZ 100$bO82 1999",
        "110 2# $aRoyal College.",
        "600 12 $aOsler, William,$d1849-1919.",
    ]
    lines += ["650 12 $aPhysicians$zCanada$0(DNLM)D010820", "651 #2 $aEngland", "655 #7 $aBiography$2mesh"]
    record = marc_record("1", "Osler", *lines, "096 ## $aWZ 100", leader="00000nas a2200000 i 4500")
    record.add_ordered_field(pymarc.Field("003", data="DNLM"))
    [document] = items(saved(tmp_path, marc(record)))
    assert (document.source, document.main_entry, document.serial) == ("DNLM", "body", True)
    assert (document.about, document.places) == (("Osler, William",), ("Canada", "England"))
    assert document.supplied_call_number == "WZ 100 O82 1999"
    assert document.headings == (
        Heading("Physicians", "D010820", primary=True),
        Heading("England"),
        Heading("Biography", publication_type=True),
    )


def test_the_class_field_is_chosen_and_is_never_a_feature(tmp_path):
    path = saved(
        tmp_path, marc(marc_record("1", "A", "060 00 $aW1$bDE111$aQU 26.5", "082 04 $a572", "099 ## $a24"))
    )
    assert read(path).class_field == "060"
    [entry], _ = entries(path)
    assert (entry.classes, entry.item.notations) == (("W1 DE111", "QU 26.5"), (("ddc", "572"),))
    [entry], _ = entries(path, notation="ddc")
    assert (entry.classes, entry.item.notations) == (("572",), (("nlm", "W1"), ("nlm", "QU 26.5")))
    assert entries(path, class_field="099 $a")[0][0].classes == ("24",)
    with pytest.raises(ClassmarkError, match="no MARC data field"):
        entries(path, class_field="shelf")


def test_a_holdings_record_gives_its_call_number_to_its_book(tmp_path):
    holdings = marc_record("1", "", "852 2# $hWG 370$iB493", leader="00000nx  a2200000 i 4500")
    found, skipped = entries(saved(tmp_path, marc(marc_record("1", "A"), holdings, marc_record("2", "B"))))
    assert [entry.classes for entry in found] == [("WG 370 B493",), ()]
    assert [(entry.position, entry.reason) for entry in skipped] == [(2, "It is a holdings record.")]


@pytest.mark.parametrize(
    "content", [b"\n".join(RAW), b"\r\n".join([*RAW, b""]), RAW[0][:-1] + RAW[1] + RAW[2]]
)
def test_line_ends_between_records_or_a_missing_terminator_cost_nothing(tmp_path, content):
    assert titles(saved(tmp_path, content)) == TITLES


@pytest.mark.parametrize("length", [b"00050", b"09999", b"     "])
def test_a_wrong_leader_length_is_repaired_and_reported(tmp_path, length):
    found, _ = entries(saved(tmp_path, RAW[0] + length + RAW[1][5:] + RAW[2]))
    assert [entry.item.title for entry in found] == TITLES
    assert [entry.position for entry in found if entry.repairs] == [2]


def test_offsets_counted_in_characters_are_repaired(tmp_path):
    raw = marc(marc_record("1", "Arzte", "650 #2 $aGout")).replace(b"Arzte", "Ärzte".encode())
    [entry], _ = entries(saved(tmp_path, raw))
    assert (entry.item.title, entry.item.subjects) == ("Ärzte", ("Gout",)) and entry.repairs


@pytest.mark.parametrize(
    "content, position",
    [
        (b"garbage\x1d" + RAW[1] + RAW[2], 1),
        (RAW[0] + RAW[1][:30] + b"x" + RAW[1][31:] + RAW[2], 2),
        (RAW[0] + RAW[1] + RAW[2][:-12], 3),
        (marcxml(*RECORDS).replace(b"Heart failure", b"Heart & failure"), 2),
        (marcxml(*RECORDS).replace(b"</record>", b"", 1), 1),
        (marcxml(*RECORDS)[:-40], 3),
    ],
)
def test_a_damaged_record_is_reported_by_position_and_costs_no_other(tmp_path, content, position):
    found, skipped = entries(saved(tmp_path, content))
    assert [entry.position for entry in skipped] == [position]
    assert [entry.item.title for entry in found] == TITLES[: position - 1] + TITLES[position:]


@pytest.mark.parametrize(
    "content, repaired",
    [(in_marc8(), False), (in_marc8(b"a"), True), (RAW[0], False), (RAW[0][:9] + b" " + RAW[0][10:], True)],
)
def test_the_bytes_tell_the_character_set_whatever_the_leader_says(tmp_path, content, repaired):
    [entry], _ = entries(saved(tmp_path, content))
    assert entry.item.title.startswith("Ärzte") and bool(entry.repairs) == repaired


def test_marcedits_mnemonics_become_letters(tmp_path):
    text = "=LDR  00000nam\\\\2200000\\a\\4500\n=001  1\n"
    text += "=245  10$a{uml}Arzte f{uuml}r {dollar}5 in {Lstrok}{acute}od{acute}z\n"
    assert titles(saved(tmp_path, text)) == ["Ärzte für $5 in Łódź"]


def test_marcxml_inside_an_oai_response_with_prefixes_and_comments(tmp_path):
    inner = pymarc.record_to_xml(RECORDS[1]).decode().replace("<", "<m:").replace("<m:/", "</m:")
    envelope = f"<record><header/><metadata>{inner}</metadata></record>"
    path = saved(tmp_path, f"<OAI-PMH><!-- {inner} -->{envelope * 2000}</OAI-PMH>")
    found, skipped = entries(path)
    assert [entry.item.title for entry in found] == ["Heart failure"] * 2000 and not skipped


VALUES = st.text(
    st.sampled_from(
        [
            *"aZ Ä$\\{}&<\"'α中",
        ]
    ),
    max_size=8,
)
FIELDS = st.builds(
    data_field,
    st.sampled_from(["060", "245", "650", "CAT"]),
    st.sampled_from(["  ", "10", " 4"]),
    st.lists(st.tuples(st.sampled_from("ab8"), VALUES), min_size=1, max_size=3),
)


@pytest.mark.parametrize("name", SYNTAXES)
@given(fields=st.lists(FIELDS, min_size=1, max_size=4), number=VALUES)
def test_a_record_survives_each_syntax(name, fields, number):
    record = Record(Syntax.ROW, "00000nam a2200000 i 4500", [Field("001", number), *fields])
    written = SYNTAXES[name].write(record)
    again = SYNTAXES[name].parse(written.replace(b"\r\n", b"\n").rstrip(b"\n"))
    assert [field[:2] for field in again.fields] == [field[:2] for field in record.fields]
    assert SYNTAXES[name].write(again) == written
    if name is Syntax.MARC:
        assert pymarc.Record(written).as_marc() == written


def test_unimarc_is_named_and_not_read_as_records_without_titles(tmp_path):
    record = marc_record("1", "A", "200 1# $aLa goutte")
    record.remove_fields("245")
    found, [skipped] = entries(saved(tmp_path, marc(record)))
    assert not found and "UNIMARC" in skipped.reason
