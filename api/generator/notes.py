"""The note that ends a comment in a proto, such as [m; 0.01 to 10; default 0.5]."""

from __future__ import annotations

import re
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

LENGTHS = ("m", "m/s", "m/s^2")  # These scale to the level's units.
MEASURES = (*LENGTHS, "s", "degrees", "number")
VECTORS = ("point", "direction", "velocity")
UNITS = (*MEASURES, *VECTORS, "id", "name", "xyz", "transform")

NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+/[1-9]\d*|\d+(?:\.\d+)?(?:e\d+)?)"
FIELD = r"[a-z][a-z0-9_]*"
FLAG = r"--[a-z][a-z-]*"
VALUE = r"[A-Z][A-Z0-9_]*"


class NoteError(ValueError):
    """Says what is wrong. Whoever catches it says where."""


@dataclass(frozen=True)
class Amount:
    """A number, or that many times a flag or an earlier field."""

    number: str  # As written: "0.5", "1/35", "86,400".
    of: str = ""

    @property
    def value(self) -> Fraction:
        return Fraction(self.number.replace(",", ""))

    @property
    def is_flag(self) -> bool:
        return self.of.startswith("--")

    @property
    def times(self) -> str:
        """The words that go before `of`."""
        return {"1": "", "2": "twice "}.get(self.number, f"{self.number} times ")

    def __str__(self) -> str:
        return self.times + self.of if self.of else self.number


@dataclass(frozen=True)
class Note:
    """A field's. A member is None, or False, where its clause is absent."""

    unit: str | None = None
    range: tuple[Amount, Amount] | None = None  # Both ends are allowed.
    at_least: str | None = None
    default: Amount | str | None = None  # Or "none", "true", "false", or an enum's value.
    needed: bool = False
    needs: str | None = None
    not_with: str | None = None
    at_most: tuple[int, str] | None = None  # Rows of a list, and what to call them.
    same_as: str | None = None  # "Message.field", whose unit, range and default it borrows.

    def clauses(self) -> set[str]:
        return {member.name for member in fields(self) if getattr(self, member.name)}


@dataclass(frozen=True)
class MessageNote:
    notices: tuple[str, ...] = ()  # The Attitudes of a sense, if not all.
    product: tuple[
        str, str, Amount
    ] | None = None  # Two counts, and the most that they multiply to.
    together: tuple[int, str, str] | None = None  # The most rows that two lists have.


def split(comment: str) -> tuple[str, list[str]]:
    """A comment's prose, and the clauses of its note."""
    text = " ".join(comment.split())
    found = re.fullmatch(r"(.*?) ?\[([^\[\]]*)\]", text)
    prose, clauses = (found[1], found[2].split(";")) if found else (text, [])
    if re.search(r"[\[\]]", re.sub(r"`[^`]*`", "", prose)):
        raise NoteError("square brackets are for one note, which ends the comment")
    return prose, [clause.strip() for clause in clauses]


def field_note(clauses: list[str]) -> Note:
    return Note(**_once_each([_field_clause(clause) for clause in clauses]))


def message_note(clauses: list[str]) -> MessageNote:
    return MessageNote(**_once_each([_message_clause(clause) for clause in clauses]))


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in pairs]
    for name in names:
        if names.count(name) > 1:
            raise NoteError(f"the note has more than one {clause_name(name)}")
    return dict(pairs)


def clause_name(member: str) -> str:
    return member if member in ("unit", "range", "default") else f'"{member.replace("_", " ")}"'


def _amount(text: str) -> Amount:
    if re.fullmatch(NUMBER, text):
        return Amount(text)
    if found := re.fullmatch(rf"(?:(twice)|({NUMBER}) times|) ?({FLAG}|{FIELD})", text):
        return Amount("2" if found[1] else found[2] or "1", found[3])
    raise NoteError(f'"{text}" is not a number, a --flag, a field, or N times one of those')


def _field_clause(text: str) -> tuple[str, Any]:
    if text in UNITS:
        return "unit", text
    if text == "needed":
        return "needed", True
    if found := re.fullmatch(rf"default (?:(none|true|false|{VALUE})|(.+))", text):
        return "default", found[1] or _amount(found[2])
    if found := re.fullmatch(rf"({NUMBER}) to (.+)", text):
        return "range", (Amount(found[1]), _amount(found[2]))
    if found := re.fullmatch(rf"(at least|needs|not with) ({FIELD})", text):
        return found[1].replace(" ", "_"), found[2]
    if found := re.fullmatch(r"at most ([1-9]\d*) ([a-z]+)", text):
        return "at_most", (int(found[1]), found[2])
    if found := re.fullmatch(rf"as (\w+\.{FIELD})", text):
        return "same_as", found[1]
    raise NoteError(
        f'"{text}" is no clause. There are: a unit ({", ".join(UNITS)}), "NUMBER to AMOUNT", '
        '"default X", "needed", "at least FIELD", "needs FIELD", "not with FIELD", '
        '"at most N THINGS" and "as Message.field"'
    )


def _message_clause(text: str) -> tuple[str, Any]:
    if found := re.fullmatch(rf"notices ({VALUE}(?: and {VALUE})*)", text):
        return "notices", tuple(found[1].split(" and "))
    if found := re.fullmatch(rf"({FIELD}) times ({FIELD}) at most (.+)", text):
        return "product", (found[1], found[2], _amount(found[3]))
    if found := re.fullmatch(rf"at most ([1-9]\d*) ({FIELD}) and ({FIELD})", text):
        return "together", (int(found[1]), found[2], found[3])
    raise NoteError(
        f'"{text}" is no clause for a message. There are: "notices VALUE and VALUE", '
        '"FIELD times FIELD at most AMOUNT" and "at most N FIELD and FIELD"'
    )
