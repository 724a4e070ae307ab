"""Parsers for the notation systems that medical catalogues carry."""

from typing import Protocol

from classmark.domain.notations import bk, ddc, lcc, nlm, rvk


class NotationSystem(Protocol):
    def parse(self, value: str) -> str | None:
        """The clean class in a value as found, or None where it holds no class."""
        ...

    def split_prefix(self, value: str) -> tuple[str, str]:
        """The location or size that stands before a call number, such as `Ref`, and the number."""
        ...

    def ancestors(self, class_id: str) -> tuple[str, ...]:
        """The broader classes that the notation itself shows, broadest first."""
        ...

    def shelf_key(self, call_number: str) -> str:
        """Text that sorts in shelf order, in Python and in SQLite alike."""
        ...


SYSTEMS: dict[str, NotationSystem] = {"nlm": nlm, "ddc": ddc, "lcc": lcc, "rvk": rvk, "bk": bk}
