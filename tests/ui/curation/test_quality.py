import shutil
import subprocess

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from classmark.ui import theme
from classmark.ui.curation.charts import Line, Plot, paint_plot


def show(user):
    user.desk.go("quality")
    user.settle()
    return user.window.area.page("quality")


def test_the_page_gives_the_measured_figures_and_the_sitting(at_sample):
    at_sample.press("Return", "2", "Return")
    page = show(at_sample)
    summary = page.figures.quality.summary
    assert summary.tested.item() == 237
    assert page.accuracy.tiles[0][0].text() == f"{summary['rank 1'].item():.1%}"
    decisions, _, accepted = (value.text() for value, _ in page.sitting.tiles)
    assert (decisions, accepted) == ("2", "50%")


def test_a_confusion_leads_to_its_cases(at_sample):
    page = show(at_sample)
    page.confusion_table.setFocus()
    page.confusion_table.select(1)
    confusion = page.figures.quality.confusions.iloc[1]
    at_sample.press("Return")
    assert at_sample.review.sheet.review.item.id in confusion.ids


def test_the_published_methods_join_the_table_on_request(at_sample):
    page = show(at_sample)
    at_sample.click(page.compare_button)
    assert [cells[0] for cells in page.methods.rows] == [
        "Classmark",
        "By other notations alone (2017)",
        "By words alone (2015)",
    ]


def test_measuring_that_was_left_starts_again(at_sample):
    at_sample.desk.go("quality")
    at_sample.desk.go("review")
    at_sample.settle()
    assert at_sample.window.area.page("quality").figures is None
    assert show(at_sample).figures.quality.summary.tested.item() == 235


def test_an_empty_case_base_says_what_measuring_needs(user, tmp_path):
    user.desk.open(tmp_path / "new.classmark", create=True)
    user.settle()
    assert "at least 10" in show(user).placeholder.empty.text.text()


def test_the_report_is_a_pdf_with_the_pages_figures(at_sample, tmp_path, monkeypatch):
    path = tmp_path / "report.pdf"
    monkeypatch.setattr("classmark.ui.curation.quality.choose_save_path", lambda *_: path)
    page = show(at_sample)
    at_sample.click(page.report_button)
    assert path.read_bytes().startswith(b"%PDF")
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed, so the report's text was not read")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True, encoding="utf-8").stdout
    assert page.accuracy.tiles[0][0].text() in text
    assert page.figures.quality.confusions["class"][0] in " ".join(text.split())


@pytest.mark.parametrize("lowest", [0.0, 0.19, 0.6, 0.79, 0.999])
def test_a_chart_holds_all_its_points_in_order(qapp, lowest):
    image, area = QImage(400, 300, QImage.Format.Format_RGB32), QRectF(0, 0, 400, 300)
    plot = Plot("x", "y", [Line("a", [(0, 1), (1, lowest)])])
    with QPainter(image) as painter:
        (first, _), (last, text) = paint_plot(painter, area, plot, theme.LIGHT, theme.font())
    assert area.contains(first) and area.contains(last)
    assert first.x() < last.x() and first.y() < last.y()
    assert text == f"a\nx: 100%\ny: {lowest:.1%}"
