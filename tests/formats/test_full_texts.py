"""PDF and Word files."""

import io

import docx
import pytest

from classmark.domain.errors import ClassmarkError
from classmark.formats.full_text import Line, document_of
from format_samples import SAMPLES, entries, items, pdf, saved

PAGES = [
    [
        "Introduction",
        "Dilated cardiomyopathy is a long-term disease of the heart muscle and a cause of",
        "death. We followed forty patients who had been found to have dilated cardiomy-",
        "opathy, and measured how well they could walk, in order to learn of the long-",
        "term outlook. All of them were treated in the same clinic, where the ejection",
    ],
    [
        "fraction was measured before and after each walk by the same two nurses. It",
        "rose in most of those who had been given carvedilol in the first few weeks.",
        "References",
        "1. Berg A, Lau Y. Walking with a weak heart, and what can be learned from",
        "it. J Gait 2019;4:1-9.",
    ],
    [
        "2. Roe B. Podagra in walkers. J Gout 2020;1:2.",
        "Appendix",
        "The spirometer was tested every morning before the first of the patients came.",
    ],
]


def article(**options):
    pages = [
        [f"Journal of Walking 12 (2020) {at + 341}", *page, "© The Society"] for at, page in enumerate(PAGES)
    ]
    return pdf(pages, title="Walking with a weak heart", **options)


def test_a_pdf_is_running_text_without_heads_hyphens_or_references(tmp_path):
    [document] = items(saved(tmp_path, article(), "berg.2020.pdf"))
    assert (document.source_id, document.title) == ("berg.2020", "Walking with a weak heart")
    assert document.text.startswith("Introduction\n\nDilated")
    for whole in ("have dilated cardiomyopathy,", "the long-term outlook", "ejection fraction", "spirometer"):
        assert whole in document.text
    assert not any(
        left_out in document.text for left_out in ("Journal of", "Society", "Berg", "Podagra", "2019")
    )
    places = [document.body.index(word) for word in ("Walking", "ejection", "fraction", "spirometer")]
    assert list(map(document.page_at, places)) == [341, 341, 342, 343]


def test_a_reference_list_without_a_heading_is_left_out_but_a_numbered_list_is_not():
    steps = [Line(0, f"{n}. Take A tablet a day.", True) for n in range(1, 8)]
    cited = [Line(0, f"{n}. Berg A. Gout. J Gout 2020.", True) for n in range(1, 8)]
    intro = Line(0, "Gout hurts. " * 40, True)
    assert (
        document_of("a", "", [*steps, intro, *cited], 1).text.split()
        == " ".join(line.text for line in [*steps, intro]).split()
    )


@pytest.mark.parametrize(
    "content, cause",
    [
        (pdf([[], ["2"]]), "seems to be a scan.*OCR"),
        (article(locked=True), "is locked.*password"),
        (SAMPLES["a.docx"][:-300], "damaged or incomplete Word"),
    ],
    ids=["scan", "locked", "cut off"],
)
def test_a_file_without_text_to_read_gets_a_clear_message(tmp_path, content, cause):
    with pytest.raises(ClassmarkError, match=cause):
        entries(saved(tmp_path, content))


def test_a_folder_holds_full_texts_and_a_scan_costs_only_itself(tmp_path):
    saved(tmp_path, pdf([PAGES[0], []]), "a.pdf")
    saved(tmp_path, SAMPLES["a.docx"], "b.DOCX")
    saved(tmp_path, pdf([[]]), "c.pdf")
    found, [skipped] = entries(tmp_path)
    assert [entry.item.source_id for entry in found] == ["a", "b"] and "c.pdf holds no text" in skipped.reason
    assert "may be scans: 2" in found[0].warnings[0]


def test_a_word_document_keeps_its_tables_and_pages_but_not_its_header_or_references(tmp_path):
    written, file = docx.Document(), io.BytesIO()
    written.sections[0].header.paragraphs[0].text = "Draft"
    written.add_heading("Gout in the old")
    written.add_paragraph("Urate crystals inflame joints.")
    written.add_page_break()
    written.add_table(1, 1).cell(0, 0).text = "Allopurinol"
    written.add_heading("References")
    written.add_paragraph("Berg A. Podagra. J Gout 2020.")
    written.save(file)
    [document] = items(saved(tmp_path, file.getvalue(), "download"))
    assert (document.title, document.text) == (
        "Gout in the old",
        "Urate crystals inflame joints.\n\nAllopurinol",
    )
    assert [document.page_at(document.body.index(word)) for word in ("Urate", "Allopurinol")] == [1, 2]
