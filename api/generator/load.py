"""Reads the protos into a Schema, through protoc."""

from __future__ import annotations

import dataclasses
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf import descriptor_pb2  # type: ignore

from . import notes, settings
from .notes import Note, NoteError
from .schema import (
    Call,
    Enum,
    Faults,
    Field,
    File,
    Message,
    Schema,
    SchemaError,
    Service,
    Value,
    snake,
)

FieldProto = descriptor_pb2.FieldDescriptorProto
AnyNote = TypeVar("AnyNote")

# protoc finds a comment by a path of field numbers in descriptor.proto, and of indices.
MESSAGES, ENUMS, SERVICES, SYNTAX = 4, 5, 6, 12
MEMBERS = 2


@dataclasses.dataclass(frozen=True)
class Protos:
    folder: Path  # It holds wary/v1/.
    protoc: str = "protoc"

    def compile(self, *flags: str) -> None:
        files = sorted(map(str, self.folder.glob("wary/v1/*.proto")))
        if subprocess.run([self.protoc, f"-I{self.folder}", *flags, *files]).returncode != 0:
            raise SchemaError("protoc failed")


def load(protos: Protos) -> Schema:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "descriptors"
        protos.compile("--include_source_info", f"--descriptor_set_out={out}")
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes())
    types: dict[str, Any] = {}
    faults: Faults = {}
    # protoc puts each file after those that it imports.
    schema = Schema([_FileReader(file, types, faults).read() for file in descriptors.file])
    if not faults:
        not_borrowed = _borrow_notes(schema)
        faults = settings.faults(schema) | not_borrowed
    if faults:
        raise SchemaError("\n".join(f"{place}: {fault}" for place, fault in faults.items()))
    return schema


def _borrow_notes(schema: Schema) -> Faults:
    """Fills in each note that says "as Message.field"."""
    by_name = {f"{m.name}.{f.name}": f for m in schema.messages.values() for f in m.fields}
    faults = {}
    for field in by_name.values():
        note = field.note
        if not note.same_as:
            continue
        other = by_name.get(note.same_as)
        if not other or other.note.same_as or not other.note.range or other.type != field.type:
            faults[field.place] = f"{note.same_as} is no {field.type_name} with its own range"
        elif note.unit or note.range:
            faults[field.place] = f"its unit and range are those of {note.same_as}"
        else:
            default = note.default or (other.note.default if field.optional else None)
            field.note = dataclasses.replace(
                note, unit=other.note.unit, range=other.note.range, default=default
            )
    return faults


class _FileReader:
    def __init__(self, file: Any, types: dict[str, Any], faults: Faults) -> None:
        self.file = file
        self.types = types  # By full name, of all files so far.
        self.faults = faults
        self.locations = {tuple(it.path): it for it in file.source_code_info.location}

    def read(self) -> File:
        items: dict[tuple[int, int], Service | Message | Enum] = {}
        for index, proto in enumerate(self.file.enum_type):
            items[ENUMS, index] = self.declare(self.enum(proto, ENUMS, index))
        messages = []
        for index, proto in enumerate(self.file.message_type):
            place = self.place(proto.name, MESSAGES, index)
            text, note = self.noted(notes.message_note, place, MESSAGES, index)
            messages.append(Message(proto.name, text, note, place))
            items[MESSAGES, index] = self.declare(messages[-1])
        for index, proto in enumerate(self.file.message_type):
            messages[index].fields = [
                self.field(proto, field, MESSAGES, index, MEMBERS, row)
                for row, field in enumerate(proto.field)
            ]
        for index, proto in enumerate(self.file.service):
            items[SERVICES, index] = self.service(proto, SERVICES, index)
        opening = self.locations[(SYNTAX,)].leading_comments.split("\n\n")
        return File(
            Path(self.file.name).stem,
            [" ".join(paragraph.split()) for paragraph in opening],
            [items[path] for path in sorted(items, key=lambda path: self.line(*path))],
        )

    def declare(self, item: Message | Enum) -> Message | Enum:
        self.types[f".{self.file.package}.{item.name}"] = item
        return item

    def enum(self, proto: Any, *path: int) -> Enum:
        prefix = snake(proto.name).upper() + "_"
        values = [
            Value(it.name, it.name.removeprefix(prefix), it.number, self.text(*path, MEMBERS, row))
            for row, it in enumerate(proto.value)
        ]
        if values[0].name != prefix + "UNSPECIFIED":
            self.faults[self.place(proto.name, *path)] = f"must open with {prefix}UNSPECIFIED"
        return Enum(proto.name, self.text(*path), values)

    def field(self, message: Any, proto: Any, *path: int) -> Field:
        place = self.place(f"{message.name}.{proto.name}", *path)
        note: Note
        text, note = self.noted(notes.field_note, place, *path)
        for entry in message.nested_type:
            if entry.options.map_entry and proto.type_name.endswith(f".{entry.name}"):
                key, value = (self.type_of(part, place) for part in entry.field)
                return Field(proto.name, proto.number, value, text, note, place, map_key=str(key))
        field = Field(proto.name, proto.number, self.type_of(proto, place), text, note, place)
        field.repeated = proto.label == FieldProto.LABEL_REPEATED
        field.optional = proto.proto3_optional
        if proto.HasField("oneof_index") and not field.optional:
            field.oneof = message.oneof_decl[proto.oneof_index].name
        return field

    def type_of(self, field: Any, place: str) -> str | Enum | Message:
        if not field.type_name:
            return str(FieldProto.Type.Name(field.type)).removeprefix("TYPE_").lower()
        if field.type_name not in self.types:
            raise SchemaError(f"{place}: {field.type_name} must be declared outside any message")
        found: Enum | Message = self.types[field.type_name]
        return found

    def service(self, proto: Any, *path: int) -> Service:
        calls = [
            Call(
                call.name,
                self.text(*path, MEMBERS, row),
                self.types[call.input_type],
                self.types[call.output_type],
                call.client_streaming,
                call.server_streaming,
            )
            for row, call in enumerate(proto.method)
        ]
        return Service(proto.name, self.text(*path), calls)

    def line(self, *path: int) -> int:
        return int(self.locations[path].span[0]) + 1

    def place(self, name: str, *path: int) -> str:
        return f"{Path(self.file.name).name}:{self.line(*path)}: {name}"

    def text(self, *path: int) -> str:
        location = self.locations[path]
        return " ".join((location.leading_comments + location.trailing_comments).split())

    def noted(
        self, parse: Callable[[list[str]], AnyNote], place: str, *path: int
    ) -> tuple[str, AnyNote]:
        try:
            prose, clauses = notes.split(self.text(*path))
            return prose, parse(clauses)
        except NoteError as error:
            self.faults[place] = str(error)
            return "", parse([])
