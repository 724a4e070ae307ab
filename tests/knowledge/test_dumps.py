import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.domain.errors import ClassmarkError
from classmark.knowledge.wikipedia import open_wikipedia, wikitext, zim
from classmark.knowledge.wikipedia.pages import Article, Redirect, Site
from classmark.workflows.library import knowledge
from wikis import write_dump, write_zim


def links(article):
    return [(article.text[start:end], target) for start, end, target in article.links]


def test_wikitext_becomes_prose_links_and_categories():
    article = wikitext.parse(
        "Gout",
        "{{Infobox|field=[[Rheumatology]]|x={{nested|{{deep}}}}}}<!-- [[Hidden]] -->\n"
        "[[File:Toe.jpg|thumb|A swollen [[toe]]]]\n"
        "'''Gout''' is an [[arthritis#Types|inflammation]] of [[joint]]s&nbsp;<ref name=a/>by"
        "<ref>[[Lancet]] {{cite}}</ref> [[uric_acid]] [http://x.org see] [[wikt:gout|word]].\n"
        "{| class=x\n| [[Purine]]\n|}\n[[Category:Arthritis|G]][[de:Gicht]]",
    )
    assert (
        article.text[: article.prose_length] == "Gout is an inflammation of joints\xa0by uric_acid see word."
    )
    assert links(article) == [
        ("inflammation", "Arthritis"),
        ("joints", "Joint"),
        ("uric_acid", "Uric acid"),
        ("Rheumatology", "Rheumatology"),
        ("toe", "Toe"),
        ("Purine", "Purine"),
    ]
    assert article.categories == ["Arthritis"]


@pytest.mark.parametrize("opener", ["{{broken ", "<ref>", "[[open "])
def test_markup_left_open_does_not_swallow_the_article(opener):
    assert links(wikitext.parse("A", f"{opener}text with a [[link]]")) == [("link", "Link")]


MARKUP = [
    "[[",
    "]]",
    "{{",
    "}}",
    "|",
    "\n{|",
    "\n|}",
    "<ref>",
    "</ref>",
    "''",
    "a",
    " ",
    "File:",
    "&amp;",
    "\ue000",
]


@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_links_lie_in_order_inside_the_text_whatever_the_markup(text):
    article = wikitext.parse("A", text)
    bounds = [0, *(bound for link in article.links for bound in link[:2]), len(article.text)]
    assert bounds == sorted(bounds)


def test_a_real_dump(shared_data):
    pages = [page for page, _ in wikitext.read(shared_data / "formats/wikipedia/enwiki-excerpt.xml.bz2")]
    assert Redirect("AccessibleComputing", "Computer accessibility") in pages
    assert pages[-1] == Site("en.wikipedia.org", "2016-05-01")
    autism = next(page for page in pages if isinstance(page, Article) and page.title == "Autism")
    assert autism.text.startswith("Autism is a neurodevelopmental disorder characterized by")
    assert not any(sign in autism.text for sign in ("{{", "[[", "<ref", "'''"))


PAGES = {
    "Gout": '<html><body><div class="hatnote"><a href="Other">x</a></div>'
    '<table><tr><td><a href="./Rheumatology">field</a></td></tr></table>'
    '<p>Gout hurts <a href="Joint#Types"><b>joint</b>s</a><sup class="reference"><a href="#n">[1]</a></sup>'
    ' in <a href="M%C3%A9ni%C3%A8re:_A">Ménière</a> <a href="https://example.org">too</a>.</p>'
    '<div class="zim-footer"><a href="https://en.wikipedia.org/wiki/Gout">Wikipedia</a></div></body></html>',
    "HIV/AIDS": '<p>Unlike <a href="../Gout">gout</a>.</p>',
    "Tophus": '<html><head><meta http-equiv="refresh" content="0;URL=\'./Gout#Signs\'"></head></html>',
}


@pytest.mark.parametrize(
    ("compression", "extended", "namespace"), [(5, False, "C"), (4, False, "A"), (1, True, "C")]
)
def test_a_zim_file_gives_articles_and_redirects(tmp_path, compression, extended, namespace):
    path = write_zim(tmp_path / "a.zim", PAGES, [("Podagra", "Gout")], compression, extended, namespace)
    podagra, gout, aids, tophus, site = (page for page, _ in zim.read(path))
    assert (podagra, tophus) == (Redirect("Podagra", "Gout"), Redirect("Tophus", "Gout"))
    assert gout.text[: gout.prose_length] == "Gout hurts joints in Ménière too."
    assert links(gout) == [("joints", "Joint"), ("Ménière", "Ménière: A"), ("field", "Rheumatology")]
    assert (aids.title, links(aids)) == ("HIV/AIDS", [("gout", "Gout")])
    assert site == Site("en.wikipedia.org", "2026-03-04")


def test_a_zim_file_and_a_dump_install_together(tmp_path):
    dump = write_dump(tmp_path / "a.xml", [("Joint", "A '''joint''' ({{IPA}}) joins [[bone]]s. It bends.")])
    knowledge.add("wikipedia", [write_zim(tmp_path / "a.zim", PAGES, [("Podagra", "Gout")]), dump])
    wikipedia = open_wikipedia()
    cards = [wikipedia.concept(number) for number in wikipedia.find(["Podagra of a joint"]).concepts]
    assert [(card.name, card.summary) for card in cards] == [
        ("Gout", "Gout hurts joints in Ménière too."),
        ("Joint", "A joint joins bones."),
    ]


@pytest.mark.parametrize("damage", [lambda data: data[:-100], lambda data: data.replace(b"hurts", b"helps")])
def test_a_damaged_zim_file_fails_its_checksum(tmp_path, damage):
    path = write_zim(tmp_path / "a.zim", PAGES, compression=1)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ClassmarkError, match="damaged or incomplete"):
        knowledge.add("wikipedia", [path])


@pytest.mark.parametrize(
    ("name", "host", "articles"),
    [
        ("wikipedia_en_ray_charles_2015-06.zim", "en.wikipedia.org", 85),
        ("wikibooks_be_all_nopic_2017-02.zim", "be.wikibooks.org", 66),
    ],
)
def test_kiwixs_own_files(shared_data, name, host, articles):
    entry = knowledge.add("wikipedia", [shared_data / "formats" / "wikipedia" / name])
    assert entry.contents.endswith(f"from {articles} articles")
    assert open_wikipedia().concept(0).url.startswith(f"https://{host}/wiki/")
