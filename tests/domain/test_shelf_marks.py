import pytest

from classmark.domain.languages import language_code, marc_language
from classmark.domain.notations import SYSTEMS, nlm


@pytest.mark.parametrize(
    "prefix", ["Ref", "REF.", "Oversize", "f", "Q", "DVD", "[Ref]", "4°", "Med Lib Stacks", "Floor 2", "B2"]
)
def test_any_location_or_size_before_a_call_number_is_a_prefix(prefix):
    number = "WG 141.5.E2 S19 2019"
    assert nlm.parse(f"{prefix} {number}") == "WG 141.5.E2"
    assert nlm.split_prefix(f"{prefix} {number}") == (prefix, number)
    assert nlm.shelf_key(f"{prefix} {number}") == nlm.shelf_key(number)


@pytest.mark.parametrize(
    "system, value, expected",
    [
        ("nlm", "fWZ 290 E96", "WZ 290"),
        ("nlm", "+WZ 290 E96", "WZ 290"),
        ("nlm", "ref/wg260", "WG 260"),
        ("nlm", "Ref W 26.5", "W 26.5"),
        ("nlm", "Ref W1 JO123", "W 1"),
        ("nlm", "Ref HD 58.82 S19", "HD 58.82"),
        ("nlm", "RC681 W45 2019", None),
        ("nlm", "FIC W45", None),
        ("nlm", "Box A 12", None),
        ("nlm", "WB 18. 2 E96", "WB 18.2"),
        ("nlm", "Ref WB 18 .2 S19", "WB 18.2"),
        ("nlm", "WB 18,2", "WB 18.2"),
        ("nlm", "WB 18, 2019", "WB 18"),
        ("nlm", "WB 18, 2nd ed.", "WB 18"),
        ("nlm", "WB 18 2 E96", None),
        ("lcc", "Folio RC681 .5 .A2 S19", "RC681.5.A2"),
        ("ddc", "REF 616. 12 SMI", "616.12"),
        ("ddc", "REF 616.12 SMI", "616.12"),
        ("ddc", "616 .12 SMI", "616.12"),
        ("ddc", "WB 141.4", None),
        ("rvk", "91/YB 9500 S19", "YB 9500"),
        ("rvk", "LBS YB 9500", "YB 9500"),
    ],
)
def test_call_numbers_as_they_stand_on_shelves(system, value, expected):
    assert SYSTEMS[system].parse(value) == expected


def test_languages_are_known_by_any_of_their_names():
    names = ["rum", "Romanian", "ro-RO", "rus", "ger", "slo", "eng | fre", "tlh", ""]
    assert list(map(language_code, names)) == ["ro", "ro", "ro", "ru", "de", "sk", "en", "tlh", ""]
    assert list(map(marc_language, ["ro", "German", "Elvish"])) == ["rum", "ger", ""]
