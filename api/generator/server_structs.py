"""The server's settings as plain structs, and their bounds as constants. They need no protobuf."""

from __future__ import annotations

from . import cpp, settings, words
from .notes import Amount
from .schema import Enum, Field, Message, Schema, Value, camel, reached_from

BY_HAND = ("Vec3", "Attitude")  # The headers below declare these.
# Members that no message has, with their comments.
ADDED = {
    "Body": [("std::shared_ptr<const AreaRules> areas;", "Its profile's, if any. A World sets it.")]
}
INCLUDES = """\
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/vec.h"
#include "jobs/world/attitude.h"
#include "jobs/world/ids.h"
""".splitlines()


def files(schema: Schema) -> dict[str, str]:
    return {"generated/bounds.h": _bounds(schema), "generated/settings.h": _structs(schema)}


def struct_name(message: Message) -> str:
    """jobs/world/settings.h builds Perception on its plain fields."""
    return "PerceptionOptions" if message.name == "Perception" else message.name


def variant_name(message: Message) -> str:
    return "Sense" if message.name == "Perception" else f"{message.name}Kind"


def members_of(message: Message) -> list[Field]:
    """With a oneof's first alternative standing for all."""
    kinds = [] if message.name == "Perception" else message.kinds[:1]
    return [field for field in settings.fields_of(message) if not field.oneof or field in kinds]


def bound_name(message: Message, *fields: str) -> str:
    return "k" + message.name + "And".join(map(camel, fields))


def enum_values(schema: Schema, enum: Enum) -> list[Value]:
    """Those that the server has. UNSPECIFIED is one only if it is some field's default."""
    fields = [field for message in settings.whole_messages(schema) for field in message.fields]
    is_default = any(field.note.default == enum.values[0].name for field in fields)
    return enum.values if is_default else enum.values[1:]


def enumerator(enum: Enum, name: object) -> str:
    value = enum.value(str(name))
    assert value, name
    return f"{enum.name}::{cpp.constant(value)}"


def _structs(schema: Schema) -> str:
    roots = [schema.messages["Profile"], schema.messages["Order"], *settings.in_queries(schema)]
    blocks = ["class AreaRules;\nstruct Perception;"]
    for item in reached_from(roots):
        if item.name in BY_HAND:
            continue
        if isinstance(item, Enum):
            values = enum_values(schema, item)
            lines = cpp.members([(cpp.constant(value) + ",", value.text) for value in values])
            blocks.append(
                cpp.block(f"enum class {item.name} : std::uint8_t", lines, "};", item.text)
            )
            continue
        if item.kinds:
            blocks.append(f"using {variant_name(item)} = {cpp.variant(item)};")
        blocks.append(_struct(schema, item))
    about = (
        "Every setting of a profile, an order or a query. Include jobs/world/settings.h for them."
    )
    return cpp.source(about, INCLUDES, ["namespace wary"], blocks)


def _struct(schema: Schema, message: Message) -> str:
    name = struct_name(message)
    members = [
        (_member(message, field), "" if field.oneof else words.about_field(field))
        for field in members_of(message)
    ] + ADDED.get(name, [])
    equality = f"  bool operator==(const {name}&) const = default;"
    parts = [cpp.indented(_constants(schema, message)), cpp.members(members), [equality]]
    lines = [line for part in parts if part for line in ["", *part]][1:]
    return cpp.block(f"struct {name}", lines, "};", words.about_message(message))


def _constants(schema: Schema, message: Message) -> list[str]:
    """What an alternative of a oneof says of itself."""
    kinds = [kind for holder in schema.messages.values() for kind in holder.kinds]
    kind = next((kind for kind in kinds if kind.type is message), None)
    lines = [f'static constexpr const char* kName = "{kind.name}";'] if kind else []
    if kind in schema.messages["Perception"].kinds:
        some = ", ".join(enumerator(schema.enums["Attitude"], it) for it in message.note.notices)
        value = f"{{{some}}}" if some else " = kEveryAttitude"
        lines.append(f"static constexpr Attitudes kNotices{value};")
    return lines


def _member(message: Message, field: Field) -> str:
    if field.oneof:
        return f"{variant_name(message)} {field.oneof};"
    name = "EntityId" if field.note.unit == "id" else cpp.SCALARS.get(field.type_name)
    name = name or field.type_name
    if name == "Perception":
        name = "std::shared_ptr<const Perception>"
    if field.repeated:
        return f"std::vector<{name}> {field.name};"
    if field.note.default == "none" or (field.optional and not field.note.default):
        return f"std::optional<{name}> {field.name};"
    return f"{name} {field.name}{_initialiser(message, field)};"


def _initialiser(message: Message, field: Field) -> str:
    default = field.note.default
    if field.type_name == "Vec3":
        return "{0}"
    if isinstance(field.type, Enum):
        return f" = {enumerator(field.type, default)}" if default else "{}"
    if field.type == "bool":
        return f" = {default or 'false'}"
    if isinstance(field.type, Message) or field.type == "string":
        return ""
    return f" = {_default_number(message, field)}"


def _default_number(message: Message, field: Field) -> str:
    """Where every other field has its default."""
    default = field.note.default
    if not isinstance(default, Amount):
        return "0"
    number = cpp.literal(default, field.type_name)
    other = message.field(default.of)
    return f"{number} * ({_default_number(message, other)})" if other else number


def _bounds(schema: Schema) -> str:
    ranges, defaults, most = [], [], []
    for message in schema.messages.values():
        if together := message.note.together:
            most.append(f"std::uint32_t {bound_name(message, *together[1:])} = {together[0]}")
        for field in message.fields:
            name, note = bound_name(message, field.name), field.note
            if note.range and not note.range[1].of:
                ranges.append(f"Range {name}{{{', '.join(map(cpp.literal, note.range))}}}")
            if note.range and isinstance(note.default, Amount) and not note.default.of:
                number = cpp.literal(note.default, field.type_name)
                defaults.append(f"{cpp.SCALARS[field.type_name]} {name} = {number}")
            if note.at_most:
                most.append(f"std::uint32_t {name} = {note.at_most[0]}")
    blocks = ["// Both ends are allowed.\nstruct Range {\n  float min;\n  float max;\n};"]
    for space, lines in {"range": ranges, "defaults": defaults, "most_rows": most}.items():
        constants = [f"inline constexpr {line};" for line in lines]
        blocks.append(cpp.block(f"namespace {space}", constants, f"}}  // namespace {space}"))
    about = "The ranges, defaults and lengths of lists that depend on no flag and no other field."
    return cpp.source(about, ["#pragma once", "", "#include <cstdint>"], ["namespace wary"], blocks)
