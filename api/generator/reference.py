"""docs/reference.md."""

from __future__ import annotations

import re
from collections.abc import Iterator

from . import words
from .schema import Enum, Field, File, Message, Schema, Service

FIRST_TOPICS = ["service", "level", "world", "profile", "tick", "orders", "blackboard", "queries"]
HEADER = f"""\
<!-- {words.NOTICE} -->
# API reference

Every call, message and field of [`api/wary/v1/`](../api/wary/v1), whose comments these are. Their
notes fill the columns Unit, Default and Range. [The API](api.md) explains errors and retries."""


def files(schema: Schema) -> dict[str, str]:
    by_name = {file.name: file for file in schema.files}
    names = FIRST_TOPICS + sorted(set(by_name) - set(FIRST_TOPICS))
    contents = " · ".join(f"[{name}](#{name}proto)" for name in names)
    blocks = [block for name in names for block in _topic(by_name[name]) if block]
    return {"docs/reference.md": "\n\n".join([HEADER, contents, *blocks]) + "\n"}


def _prose(comment: str) -> str:
    """A comment as Markdown, where only its code spans are markup."""
    pieces = re.split(r"(`[^`]*`)", comment)
    pieces[::2] = [re.sub(r"[<*\[\\]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("|", r"\|")


def _link(item: Message | Enum) -> str:
    return f"[{item.name}](#{item.name.lower()})"


def _type(field: Field) -> str:
    name = field.type if isinstance(field.type, str) else _link(field.type)
    if field.map_key:
        return f"map of {field.map_key} to {name}"
    if field.oneof:
        return f"{name}, one `{field.oneof}`"
    return "repeated " * field.repeated + "optional " * field.optional + name


def _topic(file: File) -> Iterator[str]:
    yield f"## {file.name}.proto"
    yield from map(_prose, file.paragraphs)
    for item in file.items:
        yield f"### {item.name}"
        yield _prose(words.about_message(item) if isinstance(item, Message) else item.text)
        yield _table(_rows(item))


def _rows(item: Service | Message | Enum) -> list[dict[str, str]]:
    if isinstance(item, Enum):
        return [
            {"Value": f"`{value.name}`", "Number": str(value.number), "": _prose(value.text)}
            for value in item.values
        ]
    if isinstance(item, Service):
        return [
            {
                "Call": f"`{call.name}`",
                "Request": "stream " * call.streams_requests + _link(call.request),
                "Reply": "stream " * call.streams_replies + _link(call.reply),
                "": _prose(call.text),
            }
            for call in item.calls
        ]
    return [
        {
            "Field": f"`{field.name}`",
            "Number": str(field.number),
            "Type": _type(field),
            "Unit": words.unit(field),
            "Default": words.default(field),
            "Range": words.bounds(field),
            "": _prose(field.text),
        }
        for field in item.fields
    ]


def _table(rows: list[dict[str, str]]) -> str:
    """Leaves out the columns that are empty."""
    if not rows:
        return "No fields."
    heads = [head for head in rows[0] if any(row[head] for row in rows)]
    lines = [heads, *([row[head] for head in heads] for row in rows)]
    texts = ["|" + "".join(f" {cell} |" if cell else " |" for cell in line) for line in lines]
    return "\n".join([texts[0], "|---" * len(heads) + "|", *texts[1:]])
