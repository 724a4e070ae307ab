"""A MARC record, whichever syntax it came in."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from classmark.formats.originals import Syntax

DELIMITER = "\x1f"


@cache
def _subfields(codes: str) -> re.Pattern[str]:
    return re.compile(f"{DELIMITER}[{codes}]([^{DELIMITER}]+)")


class Field(NamedTuple):
    tag: str
    # A control field's value, or two indicators and then DELIMITER, code and value for each subfield.
    body: str
    # As its file had it, so that writing the same syntax changes nothing. Empty in a new field.
    raw: bytes = b""

    @property
    def is_control(self) -> bool:
        return self.body[2:3] != DELIMITER and (self.tag < "010" or not self.tag.isdigit())

    def subfields(self) -> list[tuple[str, str]]:
        return [(part[0], part[1:]) for part in self.body.split(DELIMITER)[1:] if part]

    def values(self, codes: str) -> list[str]:
        return list(map(str.strip, _subfields(codes).findall(self.body)))

    def __str__(self) -> str:
        return f"{self.tag} {self.body[:2].replace(' ', '#')}" + "".join(
            f" ${code} {value}" for code, value in self.subfields()
        )


def data_field(tag: str, indicators: str, subfields: list[tuple[str, str]]) -> Field:
    return Field(tag, indicators + "".join([DELIMITER + code + value for code, value in subfields]))


@dataclass(slots=True)
class Record:
    syntax: Syntax
    leader: str
    fields: list[Field]
    # Whether the raw fields are in MARC-8, whatever the leader says.
    marc8: bool = False
    repairs: list[str] = field(default_factory=list)

    def keeps_raw(self, syntax: Syntax) -> bool:
        """Whether its fields can be written as found; new ones must then fit its character set."""
        return self.syntax == syntax and not (
            self.marc8 and any(not field.raw and not field.body.isascii() for field in self.fields)
        )

    @property
    def unicode_leader(self) -> str:
        leader = "".join(char if " " <= char <= "~" else " " for char in self.leader[:24].ljust(24))
        return f"{leader[:9]}a{leader[10:]}"
