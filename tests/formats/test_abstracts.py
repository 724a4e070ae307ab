import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.domain.headings import Heading
from classmark.domain.items import Document, Term
from classmark.domain.reading import Span
from classmark.formats import pica, ris
from classmark.formats.pubtator import write_pubtator
from format_samples import MEDLINE, PICA, PUBMED_XML, PUBTATOR, RIS, entries, items, saved

HEART = Document(
    "11",
    "Heart failure in the old.",
    authors=("Berg, Anna",),
    year="2020",
    text="Dyspnoea is common.",
    subjects=("Heart Failure--therapy", "Aged"),
    headings=(Heading("Heart Failure", "", ("therapy",), primary=True), Heading("Aged")),
)
LONG = "Urate crystals inflame the joints of many old patients, and this study counts them in all the wards."


@pytest.mark.parametrize("content", [MEDLINE, PUBMED_XML])
@pytest.mark.parametrize("name", ["pubmed.txt", "pubmed.nbib"])
def test_pubmeds_exports_are_read_by_content_with_their_mesh_headings(tmp_path, content, name):
    assert items(saved(tmp_path, content, name))[0] == HEART


def test_pubmeds_abstracts_as_prose(tmp_path):
    text = (
        "1. J Gout. 2020 Jan;1:2.\n\nGout in\nthe old.\n\nBerg A(1), Lau Y(2).\n\n"
        f"Author information:\n(1)Here.\n\n{LONG}\n\n"
        "DOI: 10.1/x\nPMID: 11 [Indexed for MEDLINE]\n\nConflict of interest statement: None.\n\n\n"
        "2. J Gout. 2021.\n\nA letter.\n\nLau Y.\n\nPMID: 12\n"
    )
    assert items(saved(tmp_path, text)) == [
        Document("11", "Gout in the old.", authors=("Berg A", "Lau Y"), year="2020", text=LONG),
        Document("12", "A letter.", authors=("Lau Y",), year="2021"),
    ]


def test_ris_in_both_dialects_with_untagged_lines_between_records(tmp_path):
    ovid = RIS.replace("TI  -", "T1  -").replace("AB  -", "N2  -").replace(" is ", "\nis ")
    found, skipped = entries(saved(tmp_path, f"1.\n{RIS}Link to the full text\n\n2.\n{ovid}"))
    assert [(entry.item.title, entry.item.text) for entry in found] == [("Heart failure", HEART.text)] * 2
    assert not skipped


def test_ris_that_is_cut_off_or_empty_is_reported(tmp_path):
    found, skipped = entries(saved(tmp_path, f"TY  - JOUR\nER  - \n{RIS}TY  - JOUR\nTI  - Gout"))
    assert [entry.position for entry in skipped] == [1]
    assert [bool(entry.repairs) for entry in found] == [False, True]


WORDS = st.text(st.sampled_from("aÄα-(2+)| \n"), min_size=1, max_size=12).filter(lambda text: text.strip())


@given(title=WORDS, text=WORDS, unreviewed=st.booleans())
def test_classes_written_to_ris_come_back_as_classes_not_keywords(tmp_path_factory, title, text, unreviewed):
    path = tmp_path_factory.getbasetemp() / "a.ris"
    document = Document("1", title, text=text, subjects=("heart",))
    ris.write_ris(path, [(document, ris.class_lines(["C14", "C23"], unreviewed))])
    [entry], _ = entries(path)
    assert (entry.classes, entry.unreviewed, entry.item.subjects) == (("C14", "C23"), unreviewed, ("heart",))
    assert entry.item.body.split() == document.body.split()


def test_pubtator_keeps_terms_and_offsets_intact(tmp_path):
    [entry], skipped = entries(saved(tmp_path, PUBTATOR))
    body = entry.item.body
    assert [(body[span.start : span.end], span.classes, span.concept) for span in entry.spans] == [
        ("TNF-α", ("T116", "T129"), "C1"),
        ("IL-6", (), ""),
        ("Ca(2+)", ("T196",), "C2"),
        ("5-HT2A", ("T192",), ""),
    ]
    assert not skipped


def test_pubtator_spans_may_cut_a_token_and_wrong_offsets_are_reported_by_line(tmp_path):
    text = "1|t|Interleukins\n1|a|\n1\t0\t5\tInter\tX\t-\n"
    text += "1\t1\t5\tInter\tX\t-\n1\t0\t99\tInter\tX\n1\tCID\tD1\tD2\n"
    [entry], skipped = entries(saved(tmp_path, text))
    assert entry.spans == (Span(0, 5, ("X",)),)
    assert [entry.position for entry in skipped] == [4, 5] and "“nter”" in skipped[0].reason


@given(title=st.just("") | WORDS, text=WORDS, data=st.data())
def test_pubtator_round_trip(tmp_path_factory, title, text, data):
    path = tmp_path_factory.getbasetemp() / "a.pubtator"
    document = Document("1", title, text=text)
    start = data.draw(st.integers(0, len(document.body) - 1))
    span = Span(
        start,
        data.draw(st.integers(start + 1, len(document.body))),
        ("A", "B"),
        "C1",
        data.draw(st.booleans()),
    )
    write_pubtator(path, [(document, [span])])
    [entry], _ = entries(path)
    assert (entry.item.body, entry.spans) == (document.body.replace("\n", " "), (span,))


def test_a_folder_of_texts_with_subject_files_or_classes_from_its_folders(tmp_path):
    saved(tmp_path, f"Gout\n\n{LONG}", "C05/1.txt")
    saved(tmp_path, "<http://example.org/a>\tgout\n", "C05/1.tsv")
    saved(tmp_path, LONG.encode("utf-16"), "2.txt")
    saved(tmp_path, "", "empty.txt")
    found, skipped = entries(tmp_path)
    assert [(entry.item, entry.classes) for entry in found] == [
        (Document("2", text=LONG), ()),
        (Document("C05/1", "Gout", text=LONG), ("http://example.org/a",)),
    ]
    assert [entry.reason for entry in skipped] == ["empty.txt is empty."]
    assert [entry.classes for entry in entries(tmp_path, class_field="folder")[0]] == [(), ("C05",)]


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"Gout\n{LONG}\n\nUrate\n{LONG}\n", [("Gout", LONG), ("Urate", LONG)]),
        (f"Gout\n\n{LONG}\n\n\nUrate\n\n{LONG}\n", [("Gout", LONG), ("Urate", LONG)]),
        (f"{LONG}\n\n{LONG} So.\n\n{LONG}", [("", LONG), ("", f"{LONG} So."), ("", LONG)]),
        (f"{LONG} {LONG}\n" * 2, [("", f"{LONG} {LONG}")] * 2),
        (LONG.replace("old ", "old\n"), [("", LONG)]),
    ],
)
def test_plain_text_abstracts(tmp_path, text, expected):
    assert [(document.title, document.text) for document in items(saved(tmp_path, text, "a.txt"))] == expected


def test_a_bare_list_is_terms(tmp_path):
    assert items(saved(tmp_path, "TNF-α\nheart failure\n", "a.txt")) == [Term("TNF-α"), Term("heart failure")]


def other_pica(mark):
    return PICA.replace("$$", "\0").replace("$", mark).replace("\0", "$")


@pytest.mark.parametrize(
    "record",
    [
        PICA,
        other_pica("\x1f").rstrip().replace("\n", "\x1e") + "\x1e\n",
        "SET: S2 [2] TTL: 1\r\n\r\nEingabe: 0206:06-09-18\r\n"
        + other_pica("ƒ").replace("ƒ844.85", "44.85$jHerz"),
    ],
    ids=["plain", "normalised", "WinIBW"],
)
def test_pica_in_its_three_forms(tmp_path, record):
    found, skipped = entries(saved(tmp_path, record * 2))
    document = Document(
        *("123456789", "Die Herzinsuffizienz", "für 5 $", ("Berg, Anna",)),
        year="2020",
        subjects=("Heart Failure--therapy",),
        notations=(("rvk", "YB 9500"), ("bk", "44.85")),
        main_entry="person",
        headings=(Heading("Heart Failure", "", ("therapy",)),),
    )
    assert [(entry.item, entry.classes) for entry in found] == [(document, ("WG 370",))] * 2 and not skipped


def test_k10plus_lines_are_read_back(tmp_path):
    pica.write_k10plus(tmp_path / "a.pica", [pica.k10plus_lines("123456789", ["WG 370", "WG 210"], "nlm")])
    assert (tmp_path / "a.pica").read_text() == "003@ $0123456789\n045C $aWG 370\n045C $aWG 210\n\n"
    [entry], _ = entries(tmp_path / "a.pica")
    assert (entry.item.source_id, entry.classes) == ("123456789", ("WG 370", "WG 210"))


def test_a_k10plus_class_that_nobody_reviewed_comes_back_as_such(tmp_path):
    text = "003@ $01\n045C $aWG 370$AClassmark unreviewed\n\n003@ $02\n045C $aWG 370$ADNLM\n"
    assert [entry.unreviewed for entry in entries(saved(tmp_path, text))[0]] == [True, False]
