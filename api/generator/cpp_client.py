"""The C++ client's public structs, and their conversions to and from the messages."""

from __future__ import annotations

import re
from dataclasses import dataclass

from . import cpp, words
from .cpp_client_shapes import ZERO_NAMES, Header, Pairs, fields_of, headers, name_of, shape_of
from .notes import Amount
from .schema import Enum, Field, Message, Schema, SchemaError, Value, reached_from, snake

FOLDER = "api/clients/cpp"
STANDARD_HEADERS = ("array", "cstdint", "map", "optional", "string", "variant", "vector")
ALIASES = [
    "// The game's own. 0 is an id like any other.\nusing Id = std::uint64_t;",
    "// 3x4, row-major: the last column is the offset.\nusing Transform = std::array<float, 12>;",
]


@dataclass(frozen=True)
class Member:
    """Its statements take `in` and fill `out`. One is empty where that way is not possible."""

    type: str
    name: str
    about: str
    to_wire: str
    from_wire: str = ""
    initialiser: str = "{}"


def files(schema: Schema) -> dict[str, str]:
    client = _Client(schema)
    return client.public_headers() | client.conversions()


class _Client:
    def __init__(self, schema: Schema) -> None:
        self.headers = headers(schema)
        self.sent = reached_from((it for h in self.headers for it in h.sent), fields_of)
        self.received = reached_from((it for h in self.headers for it in h.received), fields_of)
        self.defaults = {it.note.default for m in schema.messages.values() for it in m.fields}
        self.declared: set[str] = set()

    def public_headers(self) -> dict[str, str]:
        texts = {}
        for header in self.headers:
            includes, blocks = [f'#include "wary/{header.includes}"'], self.declarations(header)
            if not header.includes:
                includes, blocks = [f"#include <{it}>" for it in STANDARD_HEADERS], ALIASES + blocks
            texts[f"{FOLDER}/include/wary/{header.name}"] = cpp.source(
                header.about,
                ["#pragma once", "", *includes],
                ["namespace wary", "inline namespace client_v1"],
                blocks,
            )
        return texts

    def is_new(self, name: str) -> bool:
        new = name not in self.declared
        self.declared.add(name)
        return new

    def declarations(self, header: Header) -> list[str]:
        blocks = []
        for item in reached_from(header.sent + header.received, fields_of):
            if not self.is_new(name_of(item)):
                continue
            if isinstance(item, Enum):
                blocks.append(self.enum(item))
                continue
            pairs = shape_of(item).pairs
            if pairs and self.is_new(pairs.struct):
                halves = [field for field in item.fields if field.name in pairs.fields]
                lines = [(f"Vec3 {_singular(it.name)}{{}};", it.text) for it in halves]
                blocks.append(cpp.block(f"struct {pairs.struct}", cpp.members(lines), "};"))
            blocks.append(self.struct(item))
        return blocks

    def enumerators(self, enum: Enum) -> dict[str, Value]:
        zero, *others = enum.values
        named = {cpp.constant(value): value for value in others}
        if enum.name in ZERO_NAMES or zero.name in self.defaults:
            return {ZERO_NAMES.get(enum.name, cpp.constant(zero)): zero} | named
        return named

    def enum(self, enum: Enum) -> str:
        lines = [(f"{name} = {it.number},", it.text) for name, it in self.enumerators(enum).items()]
        size = " : std::uint8_t" if enum in self.received else ""
        return cpp.block(f"enum class {name_of(enum)}{size}", cpp.members(lines), "};", enum.text)

    def struct(self, message: Message) -> str:
        name, about = name_of(message), shape_of(message).about or words.about_message(message)
        if _is_variant(message):
            return "\n".join([*cpp.comment(about), f"using {name} = {cpp.variant(message)};"])
        lines = [
            (f"{it.type} {it.name}{it.initialiser};", it.about) for it in self.members(message)
        ]
        return cpp.block(f"struct {name}", cpp.members(lines), "};", about)

    def members(self, message: Message) -> list[Member]:
        pairs = shape_of(message).pairs
        members = []
        for field in fields_of(message):
            if field.oneof:
                members += [_variant(message)] if field is message.kinds[0] else []
            elif pairs and field.name in pairs.fields:
                members += [_pairs(pairs)] if field.name == pairs.fields[0] else []
            elif field.repeated and shape_of(message).one_row:
                members.append(self.cell(message, field))
            elif field.repeated or field.map_key:
                members.append(_collection(field))
            else:
                members.append(self.single(message, field))
        return members

    def initialiser(self, message: Message, field: Field) -> str:
        default = field.note.default
        if isinstance(field.type, Enum):
            wanted = shape_of(message).starts_at.get(field.name, default)
            names = [
                n for n, it in self.enumerators(field.type).items() if wanted in (it.name, None)
            ]
            return f" = {name_of(field.type)}::{names[0]}"
        if isinstance(field.type, Message) or field.type == "string" or field.note.unit == "xyz":
            return "{}"
        if isinstance(default, Amount):
            return f" = {cpp.literal(default, field.type)}"
        return " = false" if field.type == "bool" else " = 0"

    def single(self, message: Message, field: Field) -> Member:
        name, about = field.name, words.about_field(field)
        read = f"out.{name} = {_from_wire(field, f'in.{name}()')};"
        optional = field.optional or field.note.default == "none"
        if optional and name not in shape_of(message).not_optional:
            write = f"if (in.{name}) {_store(field, f'*in.{name}')}"
            read = f"if (in.has_{name}()) {read}"
            return Member(f"std::optional<{_type(field)}>", name, about, write, read)
        write = _store(field, f"in.{name}")
        return Member(_type(field), name, about, write, read, self.initialiser(message, field))

    def cell(self, message: Message, field: Field) -> Member:
        """One row's value in a column."""
        if isinstance(field.type, Message):
            raise SchemaError(f"{field.place}: is no column, so cpp_client_shapes.py must omit it")
        name, at = _singular(field.name), "xyz_at" if field.note.unit == "xyz" else "row_of"
        read = f"out.{name} = {_from_wire(field, f'{at}(in.{field.name}(), row)')};"
        if flags := shape_of(message).given_if.get(field.name):
            read = f"if (row_of(in.{flags}(), row)) {read}"
            return Member(f"std::optional<{_type(field)}>", name, field.text, "", read)
        return Member(_type(field), name, field.text, "", read, self.initialiser(message, field))

    def conversions(self) -> dict[str, str]:
        functions = [self.to_wire(it) for it in self.sent if isinstance(it, Message)]
        functions += [self.from_wire(it) for it in self.received if isinstance(it, Message)]
        about = "The public structs to and from their messages. The server does the checking."
        included = ("wary/query_types.h", "wary/v1/queries.pb.h", "wary/v1/tick.pb.h")
        namespaces = ["namespace wary::detail"]
        return {
            f"{FOLDER}/src/conversions.h": cpp.source(
                about,
                ["#pragma once", "", *(f'#include "{name}"' for name in included)],
                namespaces,
                ["\n".join(f"{signature};" for signature, _ in functions)],
            ),
            f"{FOLDER}/src/conversions.cpp": cpp.source(
                "",
                ['#include "from_wire.h"', '#include "to_wire.h"'],
                namespaces,
                [cpp.function(*function) for function in functions],
            ),
        }

    def to_wire(self, message: Message) -> cpp.Function:
        skipped = shape_of(message).not_converted
        lines = [member.to_wire for member in self.members(message) if member.name not in skipped]
        if not all(lines):
            raise SchemaError(f"{message.place}: the C++ client can send no map")
        parameter = f"const {name_of(message)}&{' in' if lines else ''}"
        signature = f"v1::{message.name} to_wire({parameter})"
        return signature, [f"v1::{message.name} out;", *lines, "return out;"]

    def from_wire(self, message: Message) -> cpp.Function:
        name, lines = name_of(message), [member.from_wire for member in self.members(message)]
        if not all(lines):
            raise SchemaError(f"{message.place}: the C++ client can read no oneof or transform")
        signature = f"{name} from_wire(const v1::{message.name}& in)"
        if shape_of(message).one_row:
            signature = f"{name} {snake(name)}_at(const v1::{message.name}& in, int row)"
        return signature, [f"{name} out;", *lines, "return out;"]


def _is_variant(message: Message) -> bool:
    return bool(message.kinds) and set(fields_of(message)) == set(message.kinds)


def _singular(plural: str) -> str:
    return re.sub("ies$", "y", plural).removesuffix("s")


def _type(field: Field) -> str:
    """Of one value."""
    if not isinstance(field.type, str):
        return name_of(field.type)
    return {"id": "Id", "xyz": "Vec3"}.get(field.note.unit or "", cpp.SCALARS[field.type])


def _store(field: Field, value: str) -> str:
    """Sets the field of `out`, or adds a row to it."""
    if isinstance(field.type, Message):
        return f"*out.{'add' if field.repeated else 'mutable'}_{field.name}() = to_wire({value});"
    if field.note.unit == "xyz":
        return f"append({value}, out.mutable_{field.name}());"
    if isinstance(field.type, Enum):
        value = f"static_cast<v1::{field.type.name}>({value})"
    return f"out.{'add' if field.repeated else 'set'}_{field.name}({value});"


def _from_wire(field: Field, value: str) -> str:
    if isinstance(field.type, Enum):
        return f"static_cast<{name_of(field.type)}>({value})"
    return f"from_wire({value})" if isinstance(field.type, Message) else value


def _variant(message: Message) -> Member:
    name = str(message.kinds[0].oneof)
    variant = "in" if _is_variant(message) else f"in.{name}"
    lines = [
        f"if (const auto* kind = std::get_if<{it.type_name}>(&{variant})) {_store(it, '*kind')}"
        for it in message.kinds
    ]
    return Member(cpp.variant(message), name, "", "\n".join(lines))


def _pairs(pairs: Pairs) -> Member:
    first, second = pairs.fields
    write = cpp.function(
        f"for (const auto& [first, second] : in.{pairs.member})",
        [f"append(first, out.mutable_{first}());", f"append(second, out.mutable_{second}());"],
    )
    return Member(f"std::vector<{pairs.struct}>", pairs.member, "", write)


def _collection(field: Field) -> Member:
    name, about = field.name, words.about_field(field)
    if field.note.unit == "transform":
        write = f"if (in.{name}) out.mutable_{name}()->Add(in.{name}->begin(), in.{name}->end());"
        return Member("std::optional<Transform>", name, about, write)
    if field.map_key:
        value = _from_wire(field, "value")
        read = f"for (const auto& [key, value] : in.{name}()) out.{name}[key] = {value};"
        return Member(
            f"std::map<{cpp.SCALARS[field.map_key]}, {_type(field)}>", name, about, "", read
        )
    write = f"for (const auto& row : in.{name}) {_store(field, 'row')}"
    read = f"for (const auto& row : in.{name}()) out.{name}.push_back({_from_wire(field, 'row')});"
    if field.note.unit == "xyz":
        read = f"out.{name} = points_of(in.{name}());"
    return Member(f"std::vector<{_type(field)}>", name, about, write, read)
