"""The API as the emitters see it. Types refer to each other directly, and compare by identity."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .notes import MessageNote, Note

Faults = dict[str, str]  # What is wrong, by place.


class SchemaError(Exception):
    """Its text is for whoever edits the protos, a fault to a line."""


def snake(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def camel(name: str) -> str:
    return name.title().replace("_", "")


def listed(words: Iterable[str], last_joint: str) -> str:
    """Such as "a, b and c"."""
    *most, last = words
    return f"{', '.join(most)} {last_joint} {last}" if most else last


@dataclass(eq=False)
class Value:
    name: str
    short_name: str  # Without its enum's prefix.
    number: int
    text: str


@dataclass(eq=False)
class Enum:
    name: str
    text: str
    values: list[Value]  # The first is UNSPECIFIED.

    def value(self, name: str) -> Value | None:
        return next((value for value in self.values if value.name == name), None)


@dataclass(eq=False)
class Field:
    name: str
    number: int
    type: str | Enum | Message  # A string is a scalar's name in the proto. Of a map: its values'.
    text: str
    note: Note
    place: str  # Such as "profile.proto:25: Body.radius".
    repeated: bool = False
    optional: bool = False  # By the keyword.
    oneof: str | None = None
    map_key: str | None = None

    @property
    def type_name(self) -> str:
        return self.type if isinstance(self.type, str) else self.type.name

    @property
    def message(self) -> Message:
        assert isinstance(self.type, Message), self.place
        return self.type


@dataclass(eq=False)
class Message:
    name: str
    text: str
    note: MessageNote
    place: str
    fields: list[Field] = dataclasses.field(default_factory=list)

    def field(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.name == name), None)

    @property
    def kinds(self) -> list[Field]:
        """The alternatives of its oneof."""
        return [field for field in self.fields if field.oneof]


@dataclass(eq=False)
class Call:
    name: str
    text: str
    request: Message
    reply: Message
    streams_requests: bool
    streams_replies: bool


@dataclass(eq=False)
class Service:
    name: str
    text: str
    calls: list[Call]


@dataclass(eq=False)
class File:
    name: str  # Such as "tick".
    paragraphs: list[str]
    items: list[Service | Message | Enum]  # As they are written.


class Schema:
    def __init__(self, files: list[File]) -> None:
        self.files = files
        items = [item for file in files for item in file.items]
        self.services = {item.name: item for item in items if isinstance(item, Service)}
        self.messages = {item.name: item for item in items if isinstance(item, Message)}
        self.enums = {item.name: item for item in items if isinstance(item, Enum)}

    @property
    def calls(self) -> list[Call]:
        return [call for service in self.services.values() for call in service.calls]


def reached_from(
    roots: Iterable[Message], fields_of: Callable[[Message], list[Field]] = lambda it: it.fields
) -> list[Message | Enum]:
    """The roots and all the types in them, each after those that it holds."""
    found: list[Message | Enum] = []

    def visit(item: Message | Enum, holders: list[Message]) -> None:
        if item in found:
            return
        if isinstance(item, Message):
            if item in holders:
                raise SchemaError(f"{item.place}: holds itself, which a plain struct cannot")
            for field in fields_of(item):
                if not isinstance(field.type, str):
                    visit(field.type, [*holders, item])
        found.append(item)

    for root in roots:
        visit(root, [])
    return found


def messages_in(roots: Iterable[Message]) -> list[Message]:
    return [item for item in reached_from(roots) if isinstance(item, Message)]
