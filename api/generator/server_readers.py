"""The functions that check a message against its notes, and convert it to the server's struct."""

from __future__ import annotations

from . import cpp, settings
from .notes import LENGTHS, Amount
from .schema import Enum, Field, Message, Schema, camel, listed, reached_from, snake
from .server_structs import (
    bound_name,
    enum_values,
    enumerator,
    members_of,
    struct_name,
    variant_name,
)

HEADER_INCLUDES = ['#include "jobs/tick/input.h"', '#include "service/wire/reader.h"']


def files(schema: Schema) -> dict[str, str]:
    whole = settings.whole_messages(schema)
    enums = [item for item in reached_from(whole) if isinstance(item, Enum)]
    functions = [_enum_reader(schema, enum) for enum in enums]
    functions += [_kind_reader(message) for message in whole if message.kinds]
    functions += [_message_reader(message) for message in whole]
    for row in settings.rows(schema):
        call = f"return read_{snake(row.name)}(reader, in, path);"
        functions.append((_signature(row.name, row, "read_row"), [call]))
    for query in settings.queries(schema):
        functions += [_number_reader(query, field) for field in settings.numbers_of(query)]

    about = "Settings and rows, from their messages. All of these throw Refusal."
    protos = ['#include "wary/v1/queries.pb.h"', '#include "wary/v1/tick.pb.h"']
    declarations = "\n".join(f"{signature};" for signature, _ in functions)
    definitions = [cpp.function(*function) for function in functions]
    namespaces = ["namespace wary::wire"]
    return {
        "generated/readers.h": cpp.source(
            about, ["#pragma once", "", *HEADER_INCLUDES, *protos], namespaces, [declarations]
        ),
        "generated/readers.cpp": cpp.source(
            "", ['#include "service/wire/rows.h"'], namespaces, definitions
        ),
    }


def _signature(result: str, message: Message, name: str = "") -> str:
    name = name or f"read_{snake(result)}"
    return f"{result} {name}(const Reader& reader, const v1::{message.name}& in, const Path& path)"


def _enum_reader(schema: Schema, enum: Enum) -> cpp.Function:
    values = enum_values(schema, enum)
    cases = [f"case v1::{it.name}: return {enumerator(enum, it.name)};" for it in values]
    fields = [field for message in schema.messages.values() for field in message.fields]
    if any(field.type is enum and field.note.default for field in fields):
        article = "an" if enum.name[0] in "AEIOU" else "a"
        reason = f'std::to_string(value) + " is not {article} {enum.name}"'
    else:
        reason = (
            f'"must be {listed((it.name for it in values), "or")}, not " + std::to_string(value)'
        )
    switch = cpp.function("switch (value)", [*cases, f"default: path.refuse({reason});"])
    return f"{enum.name} read_{snake(enum.name)}(int value, const Path& path)", [switch]


def _kind_reader(message: Message) -> cpp.Function:
    cases = [
        f"case v1::{message.name}::k{camel(kind.name)}: return {_singular(message, kind)};"
        for kind in message.kinds
    ]
    cases.append(f"case v1::{message.name}::KIND_NOT_SET: break;")
    names = listed((kind.name for kind in message.kinds), "and")
    return _signature(variant_name(message), message), [
        cpp.function("switch (in.kind_case())", cases),
        f'(path / "kind").refuse("needs one of {names}");',
    ]


def _message_reader(message: Message) -> cpp.Function:
    lines = [rule for field in message.fields for rule in _rules(message, field)]
    if message.note.together:
        most, first, second = message.note.together
        rows = f"in.{first}_size() + in.{second}_size()"
        lines.append(f'expect_together({rows}, {most}, "{first} and {second}", path);')
    lines.append(f"{struct_name(message)} out;")
    for field in members_of(message):
        lines += _assignment(message, field)
    if message.note.product:
        first, second, limit = message.note.product
        factors = f'out.{first}, out.{second}, "{first} times {second}"'
        lines.append(
            f"expect_product({factors}, {_bounds_to(Amount('0'), limit, 'uint32')}, path);"
        )
    lines += ["finish(reader, in, path, out);", "return out;"]
    return _signature(struct_name(message), message), lines


def _number_reader(query: Message, field: Field) -> cpp.Function:
    result = cpp.SCALARS[field.type_name]
    value = _with_default(query, field, f'"{field.name}"')
    if field.note.default == "none":
        result = f"std::optional<{result}>"
    parameters = f"[[maybe_unused]] const Reader& reader, const v1::{query.name}& in"
    return f"{result} read_{field.name}({parameters})", [f"return {value};"]


def _is_set(field: Field) -> str:
    """As the rules "needs" and "not with" mean it."""
    if field.repeated or (field.type == "string" and not field.optional):
        return f"!in.{field.name}().empty()"
    if isinstance(field.type, Message) or (field.optional and field.type != "bool"):
        return f"in.has_{field.name}()"
    return f"in.{field.name}()"


def _rules(message: Message, field: Field) -> list[str]:
    """Those that can be checked before anything is read."""
    note, is_set = field.note, _is_set(field)
    broken = {}  # Reasons, by condition.
    if note.needed and (field.repeated or isinstance(field.type, Message)):
        broken[f"!({is_set})"] = "is needed"
    if other := message.field(note.needs or ""):
        broken[f"{is_set} && !({_is_set(other)})"] = f"needs {other.name}"
    if other := message.field(note.not_with or ""):
        broken[f"{is_set} && {_is_set(other)}"] = f"cannot go with {other.name}"
    if note.at_most and field.type_name != "Perception":
        most, things = note.at_most
        broken[f"in.{field.name}_size() > {most}"] = f"takes at most {most} {things}"
    return [f'if ({it}) (path / "{field.name}").refuse("{why}");' for it, why in broken.items()]


def _assignment(message: Message, field: Field) -> list[str]:
    name, path = field.name, f'path / "{field.name}"'
    if field.oneof:
        return [f"out.kind = read_{snake(variant_name(message))}(reader, in, path);"]
    if field.type_name == "Perception":
        most = f"most_rows::{bound_name(message, name)}"
        return [f"out.{name} = read_perceptions(reader, in.{name}(), {most}, {path});"]
    if field.repeated:
        value = _value(message, field, f"in.{name}(row)", f"({path})[row]")
        loop = f"for (int row = 0; row < in.{name}_size(); ++row)"
        return [cpp.function(loop, [f"out.{name}.push_back({value});"])]
    lines = [f"out.{name} = {_with_default(message, field, path)};"]
    if other := field.note.at_least:
        least = f"out.{other}"
        shown = f"reader.frame().length_out({least})" if field.note.unit in LENGTHS else least
        refusal = f'refuse_under(in.{name}(), {shown}, "the {other}", {path});'
        lines.append(f"if (out.{name} < {least}) {refusal}")
    return lines


def _singular(message: Message, field: Field) -> str:
    return _value(message, field, f"in.{field.name}()", f'path / "{field.name}"')


def _with_default(message: Message, field: Field, path: str) -> str:
    value = _value(message, field, f"in.{field.name}()", path)
    default, given = field.note.default, f"in.has_{field.name}()"
    if default == "none" or (field.optional and not default):
        return f"{given} ? std::optional({value}) : std::nullopt"
    if isinstance(field.type, Enum) and default:
        return f"in.{field.name}() != 0 ? {value} : {enumerator(field.type, default)}"
    return f"{given} ? {value} : {_default(field)}" if field.optional else value


def _default(field: Field) -> str:
    """Moved into its range, where a flag or another field has narrowed that."""
    note = field.note
    if not (isinstance(note.default, Amount) and note.range):
        return str(note.default)
    scalar, (_, most) = cpp.SCALARS[field.type_name], note.range
    value = _amount(note.default, field.type_name)
    if note.at_least:
        value = f"std::max<{scalar}>({value}, out.{note.at_least})"
    if most.of or note.default.of or note.at_least:
        value = f"std::min<{scalar}>({value}, {_amount(most, field.type_name)})"
    return value


def _value(message: Message, field: Field, source: str, path: str) -> str:
    note = field.note
    if note.range:
        least, most = note.range
        bounds = f"range::{bound_name(message, field.name)}"
        if most.of:
            bounds = _bounds_to(least, most, field.type_name)
        read = "read_count" if field.type == "uint32" else "read_number"
        return f"{'reader.length' if note.unit in LENGTHS else read}({source}, {bounds}, {path})"
    if field.type == "string":
        return f"{'read_name' if note.unit == 'name' else 'read_text'}({source}, {path})"
    if field.type_name == "Vec3":
        return f"reader.{note.unit}({source}, {path})"
    if isinstance(field.type, Enum):
        return f"read_{snake(field.type.name)}({source}, {path})"
    if isinstance(field.type, Message):
        return f"read_{snake(field.type.name)}(reader, {source}, {path})"
    return source


def _bounds_to(least: Amount, most: Amount, scalar: str) -> str:
    """A Bounds, which names what sets its upper end."""
    top = _amount(most, scalar)
    top = top if scalar == "float" else f"static_cast<float>({top})"
    source = str(most) if most.is_flag else f"{most.times}the {most.of}"
    name = f'"{source}"' if most.of else "nullptr"
    return f"{{{{{cpp.literal(least)}, {top}}}, {name}}}"


def _amount(amount: Amount, scalar: str) -> str:
    if not amount.of:
        return cpp.literal(amount, scalar)
    limit = "reader.limits().world." + amount.of[2:].replace("-", "_")
    base = limit if amount.is_flag else f"out.{amount.of}"
    return base if amount.value == 1 else f"{cpp.literal(amount, scalar)} * {base}"
