"""What the Lua client must know of the messages, since JSON does not say."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable

from . import words
from .notes import Amount
from .schema import Field, Message, Schema, SchemaError, messages_in
from .settings import WIDE

WIDTH = 100


def files(schema: Schema) -> dict[str, str]:
    requests = [it for it in messages_in(c.request for c in schema.calls) if it.name != "Vec3"]
    replies = messages_in(call.reply for call in schema.calls)
    holders = [field for it in requests for field in it.fields if field.type in requests]
    outer = [call.request for call in schema.calls] + [it.message for it in holders if it.repeated]
    inner: dict[str, list[Message]] = {}
    for field in holders:
        if not field.repeated:
            inner.setdefault(field.name, []).append(field.message)
    perception = schema.messages["Perception"]
    height = schema.messages["Body"].field("height")
    assert height and isinstance(height.note.default, Amount)
    lines = [
        f"-- {words.NOTICE}",
        "return {",
        f"  default_height = {float(height.note.default.value)}, -- Metres.",
        *_table("senses", [f'"{kind.name}"' for kind in perception.kinds]),
        *_table(
            "perception_fields", [f"{f.name} = true" for f in perception.fields if not f.oneof]
        ),
        "  -- The fields of requests, and of the rows of their lists, that hold points or ids.",
        *_table("outer", _shapes(outer, _request_shape)),
        "  -- Those of other messages, by the field that holds the message.",
        "  inner = {",
        *(
            line
            for name, messages in sorted(inner.items())
            for line in _table(name, _shapes(messages, _request_shape), "    ")
        ),
        "  },",
        "  -- The fields of replies that hold points or text.",
        *_table("replies", _shapes(replies, _reply_shape)),
        "}",
    ]
    return {"api/clients/lua/wary/schema.lua": "\n".join(lines) + "\n"}


def _request_shape(field: Field) -> str | None:
    if field.note.unit == "xyz":
        return "xyz"
    if field.note.unit == "id" or field.type_name == "Vec3":
        return ("id" if field.type in WIDE else "point") + "s" * field.repeated
    return None


def _reply_shape(field: Field) -> str | None:
    if field.type_name == "Vec3":
        return "point"
    return "text" if field.type == "string" else None


def _shapes(messages: Iterable[Message], shape_of: Callable[[Field], str | None]) -> list[str]:
    """The client looks a field up by its name alone, so fields of one name must agree."""
    known: dict[str, Field] = {}
    for field in (field for message in messages for field in message.fields):
        other = known.setdefault(field.name, field)
        if shape_of(other) != shape_of(field):
            raise SchemaError(f"{field.place}: the Lua client would take it for {other.place}")
    shapes = {name: shape_of(field) for name, field in sorted(known.items())}
    return [f'{_key(name)} = "{shape}"' for name, shape in shapes.items() if shape]


def _key(name: str) -> str:
    keywords = (
        "and break do else elseif end for function goto if in local not or repeat return then"
    )
    return f'["{name}"]' if name in f"{keywords} until while".split() else name


def _table(name: str, items: list[str], indent: str = "  ") -> list[str]:
    opening = f"{indent}{_key(name)} = {{"
    whole = f"{opening} {', '.join(items)} }}," if items else f"{opening}}},"
    if len(whole) <= WIDTH:
        return [whole]
    unbroken = ", ".join(item.replace(" ", "\0") for item in items) + ","
    lines = textwrap.wrap(unbroken, WIDTH - len(indent) - 2)
    return [opening, *(f"{indent}  " + line.replace("\0", " ") for line in lines), f"{indent}}},"]
