"""The catalogues that look-ups ask, in order. The list is the user's, and serves all case-bases."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

from classmark.domain.errors import ClassmarkError
from classmark.domain.places import data_folder
from classmark.formats.sru import Catalogue
from classmark.formats.writing import own_file, replacing_text

STANDARD = (
    Catalogue(
        "National Library of Medicine",
        "https://nlm.alma.exlibrisgroup.com/view/sru/01NLM_INST",
        version="1.2",
        isbn_index="alma.isbn",
        title_index="alma.title",
        author_index="alma.author",
    ),
    Catalogue("Library of Congress", "https://lx2.loc.gov/sru/lcdb"),
    Catalogue(
        "K10plus",
        "https://sru.k10plus.de/opac-de-627",
        isbn_index="pica.isb",
        title_index="pica.tit",
        author_index="pica.per",
    ),
    Catalogue(
        "Deutsche Nationalbibliothek",
        "https://services.dnb.de/sru/dnb",
        schema="MARC21-xml",
        isbn_index="num",
        title_index="tit",
        author_index="per",
    ),
)


def _file() -> Path:
    return data_folder() / "catalogues.json"


def load() -> list[Catalogue]:
    """A damaged list is an error: the standard one might ask catalogues that the user has turned off."""
    try:
        listed = [Catalogue(**entry) for entry in json.loads(_file().read_bytes())]
        for catalogue in listed:
            check(catalogue)
    except FileNotFoundError:
        return list(STANDARD)
    except (OSError, ValueError, TypeError, AttributeError):
        raise ClassmarkError(f"The list of catalogues in {_file()} is damaged; save it anew.") from None
    return listed


def in_use() -> list[Catalogue]:
    if used := [catalogue for catalogue in load() if catalogue.used]:
        return used
    raise ClassmarkError("No catalogue is turned on for look-ups; choose one under Catalogues.")


def save(catalogues: Sequence[Catalogue]) -> None:
    for catalogue in catalogues:
        check(catalogue)
    data_folder().mkdir(parents=True, exist_ok=True)
    with replacing_text(own_file(_file())) as file:
        json.dump([asdict(catalogue) for catalogue in catalogues], file, ensure_ascii=False, indent=2)


def check(catalogue: Catalogue) -> None:
    name = catalogue.name.strip()
    if not name:
        raise ClassmarkError("A catalogue needs a name.")
    if not host_of(catalogue):
        raise ClassmarkError(
            f"The address of {name} must be a web address that begins with https:// or http://."
        )
    words = (catalogue.isbn_index, catalogue.title_index, catalogue.author_index)
    if not all(re.fullmatch(r"[\w.:/-]+", word) for word in (*words, catalogue.version, catalogue.schema)):
        raise ClassmarkError(f"The version, the record schema and each index of {name} must be one word.")


def host_of(catalogue: Catalogue) -> str:
    """Empty if its address is no web address."""
    try:
        parts = urlsplit(catalogue.address)
        usable = parts.port != 0 and re.fullmatch(r"https?://[!-~]+", catalogue.address)
    except ValueError:
        return ""
    return parts.hostname or "" if usable and not parts.fragment and parts.username is None else ""


def what_is_sent(catalogues: Sequence[Catalogue]) -> str:
    names = ", ".join(f"{catalogue.name} ({host_of(catalogue)})" for catalogue in catalogues)
    return (
        "A look-up sends the book’s ISBN or, without one, its title and its author’s surname to these"
        f" catalogues in turn, until one has it: {names}. Like any web site they see your network address,"
        " and the name and version of Classmark. Nothing else from your case-base is sent."
    )
