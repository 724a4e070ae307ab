import pytest
from hypothesis import given
from hypothesis import strategies as st

from classmark.domain import table_g
from classmark.domain.call_number import CLASS_ONLY, ClassShelf, Cutter, Policy, guess_policy, parts_of
from classmark.domain.cutters import cutter_of
from classmark.domain.items import Document
from classmark.domain.notations import nlm

NLM = Policy()


def shelve(books, class_id="WG 370", policy=NLM, present=()):
    shelf, numbers = ClassShelf(class_id, present), []
    for book in books:
        numbers.append(str(shelf.new_number(book, policy)))
        shelf.add(book, numbers[-1])
    return numbers


def test_cutters_follow_the_lc_table():
    words = "idaho inman ipswich ito sadron singer stinson suryani quade quorum campbell cryer cymbal"
    expected = "I33 I56 I67 I86 S23 S56 S75 S87 Q33 Q67 C36 C79 C96"
    assert " ".join(map(cutter_of, words.split())) == expected


@pytest.mark.parametrize(
    ("fields", "number"),
    [
        ({"title": "The failing heart", "authors": ("Müller, Jo",), "year": "c2019"}, "WG 370 M85f 2019"),
        ({"title": "Heart", "authors": ("Smith JA",)}, "WG 370 S65h"),
        ({"title": "Heart", "authors": ("Jane Smith",)}, "WG 370 S65h"),
        ({"title": "Heart", "authors": ("Smith, Jo, editor",)}, "WG 370 H43"),
        ({"title": "Heart", "authors": ("Smith, Jo",), "main_entry": "title"}, "WG 370 H43"),
        ({"title": "Heart", "authors": ("World Health Organization",)}, "WG 370 W67h"),
        ({"title": "Heart", "authors": ("Mayo Clinic",), "main_entry": "body"}, "WG 370 M39h"),
        ({"title": "Das Herz", "language": "ger", "year": "[2001]"}, "WG 370 H47 2001"),
        ({"title": "Die young", "language": "eng"}, "WG 370 D54"),
        ({"title": "Heart", "year": "1950", "serial": True}, "WG 370 H43"),
        ({"title": "100 cases"}, "WG 370 A12"),
        ({"title": "Сердце"}, "WG 370 S47"),
        ({"title": "心臓", "year": "2020"}, "WG 370 2020"),
    ],
)
def test_the_call_number_comes_from_the_record(fields, number):
    assert shelve([Document(**fields)]) == [number]


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"subjects": ("Public Health--South Africa",)}, "HU5"),
        ({"subjects": ("Africa, Eastern",)}, "HA15"),
        ({"subjects": ("New Mexico",)}, "AN5"),
        ({"places": ("New South Wales",)}, "KA8"),
        ({"places": ("Leeds (England)",)}, "FE5"),
        ({"places": ("Georgia (Republic)",)}, "GG3"),
        ({"places": ("Turkey",)}, "GT8"),
        ({"places": ("O\u0308sterreich",)}, "GA8"),
        ({"places": ("Russia",)}, "GR9"),
        ({"places": ("Republic of Korea",)}, "JK6"),
        ({"subjects": ("Poland Syndrome", "Indians", "New England", "Turkeys")}, ""),
        ({"title": "China syndrome"}, ""),
    ],
)
def test_the_place_comes_from_geographic_headings_only(fields, place):
    assert table_g.place_of(Document(**fields)) == place


@pytest.mark.parametrize(
    ("numbers", "policy"),
    [
        (["WG 370 M85f 2019", "WG 370 H47 2001", "W1 CI5"], NLM),
        (["WG 370 M85", "WG 370 H47", "WG 370 H47 2001"], Policy(work_mark=False, year=False)),
        (["Med WG 370 MUL", "Med WG370 SMI"], Policy(Cutter.LETTERS, False, False, False, "Med")),
        (["WG 370", "WG 370", "Ref WG 370 H4"], CLASS_ONLY),
    ],
)
def test_the_policy_is_what_most_call_numbers_do(numbers, policy):
    book = Document(title="Heart", authors=("Smith, Jo",))
    assert guess_policy([(book, parts_of(number, nlm.parse(number))) for number in numbers]) == policy


def test_one_authors_works_and_editions_are_told_apart():
    def book(title, year, author="Klug, Herbert"):
        return Document(title=title, authors=(author,), year=year)

    books = [book("Bau", "1961"), book("Blut", "1961"), book("Bau", "1965", "Klug, H."), book("Bau", "1965")]
    assert [number[7:] for number in shelve(books)] == ["K58b 1961", "K58bl 1961", "K58b 1965", "K58b 1965a"]


def test_a_book_files_between_cutters_from_another_table():
    def book(author):
        return Document(title="Heart", authors=(author,))

    present = [(book("Haas, J."), "WG 370 H112h"), (book("Heinmets, F."), "WG370 H224h")]
    # One that was misfiled long ago must not mislead.
    present += [(book("Hurst, J."), "WG 370 H111h"), (book("Hill, A."), "WG 370 H3h")]
    [number] = shelve([book("Harvey, W.")], present=present)
    assert nlm.shelf_key("WG 370 H112h") < nlm.shelf_key(number) < nlm.shelf_key("WG 370 H224h")


@given(st.lists(st.from_regex(r"h[a-z]{1,5}", fullmatch=True), min_size=1, max_size=30))
def test_books_shelved_one_by_one_stand_in_the_order_of_their_authors(surnames):
    numbers = shelve([Document(title="Heart", authors=(f"{name}, A",), year="2020") for name in surnames])
    shelved = sorted(zip(map(nlm.shelf_key, numbers), surnames, strict=True))
    assert [name for _, name in shelved] == sorted(surnames)
    assert len(dict(shelved)) == len(surnames)


@given(
    st.lists(st.builds(Document, title=st.text("ab1 é心", max_size=3), year=st.sampled_from(["", "2020"]))),
    st.builds(Policy, cutter=st.sampled_from([Cutter.TABLE, Cutter.LETTERS]), prefix=st.just("Ref")),
    st.sampled_from(["WG 370", "W 1", "WM 460.5.S3", "WZ 100"]),
)
def test_every_number_is_unique_and_gives_its_class_back(books, policy, class_id):
    numbers = shelve(books, class_id, policy)
    assert len(set(map(nlm.shelf_key, numbers))) == len(books)
    assert {nlm.parse(number) for number in numbers} <= {class_id}


@pytest.mark.parametrize(
    ("title", "letter"), [("A to Z of drugs", "A"), ("A & E nursing", "A"), ("A tour of the liver", "T")]
)
def test_the_letter_a_is_not_always_an_article(title, letter):
    assert ClassShelf("WB 100").new_number(Document(title=title), Policy()).cutter[0] == letter
