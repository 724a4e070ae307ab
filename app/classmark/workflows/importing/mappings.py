"""The corrections that a user made to a table's columns, remembered for the next file with that header."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from classmark.domain.errors import ClassmarkError
from classmark.domain.places import data_folder
from classmark.domain.reading import Reading
from classmark.formats.columns import ROLES
from classmark.formats.writing import own_file, replacing_text


def _file() -> Path:
    return data_folder() / "columns.json"


def _header(reading: Reading) -> str:
    return "\t".join(sorted(header for header, _ in reading.columns))


def _known() -> dict[str, dict[str, str]]:
    try:
        stored = json.loads(_file().read_text(encoding="utf-8"))
        return {header: dict(roles) for header, roles in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def remembered(reading: Reading) -> dict[str, str]:
    roles = _known().get(_header(reading), {}) if reading.columns else {}
    return {
        name: role for name, role in roles.items() if name in dict(reading.columns) and role in ("", *ROLES)
    }


def remember(reading: Reading, roles: Mapping[str, str]) -> None:
    if reading.columns and roles:
        known = _known() | {_header(reading): dict(roles)}
        # The import has succeeded, and a mapping that cannot be saved is only asked for again.
        with suppress(OSError, ClassmarkError):
            data_folder().mkdir(parents=True, exist_ok=True)
            with replacing_text(own_file(_file())) as file:
                json.dump(known, file, ensure_ascii=False, indent=1)
