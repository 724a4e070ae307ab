from dataclasses import replace

import pytest

from classmark.domain.identity import contradiction, updated, with_their_edits
from classmark.domain.items import Document

BOOK = Document(
    "1",
    "Handbook of clinical neurology",
    authors=("Müller, Ann",),
    edition="2nd ed.",
    year="1985",
    isbns=("0306406152",),
    source="DNLM",
)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"isbns": ("9780262033848",)}, "ISBN"),
        ({"authors": ("Lee, Ann",)}, "author"),
        ({"year": "2004"}, "year"),
        ({"edition": "3. Aufl."}, "edition"),
        ({"source": "VENDOR"}, "source"),
        ({"title": "Dental implants"}, "title"),
        ({"title": "Handbook of clinical dermatology", "isbns": ()}, "title"),
        ({"isbns": ("9780306406157", "9780262033848")}, ""),
        ({"authors": ("Ann Mueller", "Lee C")}, ""),
        ({"year": "1986"}, ""),
        ({"title": "Clinical neurology in practice"}, ""),
        ({"authors": (), "isbns": (), "year": "", "source": "", "edition": ""}, ""),
    ],
)
def test_any_field_can_tell_two_records_apart(change, why):
    other = replace(BOOK, **change)
    assert (contradiction(BOOK, other), contradiction(other, BOOK)) == (why, why)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Asthma", "Asthma in children", False),
        ("Hematology", "Hepatology", False),
        ("Anatomy, volume 1", "Anatomy, volume 2", False),
        ("Asthma : a guide", "Asthma : an atlas", False),
        ("心臓病学", "皮膚科学", False),
        ("Asthma", "Asthma : a guide for nurses", True),
        ("Paediatric nursing", "PEDIATRIC NURSING.", True),
        ("The haert", "Heart", True),
        ("Gout in men", "Gout in older men", True),
    ],
)
def test_titles_alone(one, other, same):
    assert (contradiction(Document(title=one), Document(title=other)) == "") is same


def test_an_update_adds_and_corrects_but_takes_nothing_away():
    old = replace(
        BOOK, text="All of it. And more.", subjects=("Brain",), notations=(("ddc", "616"), ("bk", "44"))
    )
    later = Document(
        "1", "Handbook", year="1986", text="All of it.", subjects=("Nerves",), notations=(("ddc", "617"),)
    )
    assert updated(old, later, old) == replace(
        old, year="1986", subjects=("Nerves", "Brain"), notations=(("ddc", "617"), ("bk", "44"))
    )


def test_a_copy_that_repeats_what_a_curator_mended_leaves_the_mending():
    mended = replace(BOOK, title="Neurology")
    assert updated(mended, replace(BOOK, series="Classics"), BOOK) == replace(mended, series="Classics")


def test_of_a_colleagues_edits_those_count_that_do_not_cross_ours():
    ours, theirs = replace(BOOK, year="1990"), replace(BOOK, year="1991", series="Classics")
    assert with_their_edits([BOOK, ours], theirs) == replace(ours, series="Classics")
