"""The window's preferences and memory, in one file in the user's data folder."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings

from classmark.domain.places import data_folder

T = TypeVar("T", str, int, bool, QByteArray)
RECENT_FILES = 8


def _store() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


@dataclass(frozen=True)
class Setting(Generic[T]):
    key: str
    default: T

    def get(self) -> T:
        return cast(T, _store().value(self.key, self.default, type(self.default)))

    def set(self, value: T) -> None:
        _store().setValue(self.key, value)


# "system", "light" or "dark".
THEME = Setting("look/theme", "system")
# In points; 0 is the system's size.
FONT_SIZE = Setting("look/font_size", 0)
# Empty for the login name.
CURATOR = Setting("curator", "")
GEOMETRY = Setting("layout/window", QByteArray())
# A new key makes the offer once more, when there is more to offer.
KNOWLEDGE_OFFERED = Setting("knowledge/offered_with_encoder", False)
FOLDER = Setting("files/folder", "")


def last_scheme(path: Path) -> Setting[str]:
    return Setting(f"schemes/{zlib.crc32(bytes(path)):x}", "")


def recent_files() -> list[Path]:
    """The case-bases last opened that are still there, latest first."""
    names = cast(list[str], _store().value("files/recent", [], list))
    return [path for name in names if name and (path := Path(name)).is_file()]


def remember_file(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    _store().setValue("files/recent", [str(path) for path in paths[:RECENT_FILES]])
