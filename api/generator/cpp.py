"""How C++ spells things, for the emitters of the server and of the client."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from . import words
from .notes import Amount
from .schema import Field, Message, Value, camel

WIDTH = 100
SCALARS = {
    "bool": "bool",
    "float": "float",
    "double": "double",
    "string": "std::string",
    "int32": "std::int32_t",
    "sfixed32": "std::int32_t",
    "uint32": "std::uint32_t",
    "fixed32": "std::uint32_t",
    "uint64": "std::uint64_t",
    "fixed64": "std::uint64_t",
}

Line = tuple[str, str]  # Code, and its comment.
Function = tuple[str, list[str]]  # A signature, and statements.


def constant(value: Value) -> str:
    return "k" + camel(value.short_name)


def literal(amount: Amount, scalar: str = "float") -> str:
    """Of its number alone."""
    if scalar != "float":
        return str(amount.value)
    top, _, bottom = amount.number.replace(",", "'").partition("/")
    top += "F" if "." in top or "e" in top else ".0F"
    return f"{top} / {bottom}" if bottom else top


def alternatives(message: Message) -> list[Field]:
    """In a variant's order. Stop leads, so that an order that was never set does nothing."""
    return sorted(message.kinds, key=lambda kind: (kind.type_name != "Stop", kind.number))


def variant(message: Message) -> str:
    return f"std::variant<{', '.join(kind.type_name for kind in alternatives(message))}>"


def comment(text: str, indent: str = "") -> list[str]:
    start = indent + "// "
    return textwrap.wrap(
        text, WIDTH, initial_indent=start, subsequent_indent=start, break_on_hyphens=False
    )


def members(lines: list[Line]) -> list[str]:
    """With the comments in a column if they all fit there, and otherwise above."""
    column = max((len(code) for code, text in lines if text), default=0)
    if all(len(f"  {'':{column}}  // {text}") <= WIDTH for _, text in lines):
        return [f"  {code:{column}}  // {text}" if text else f"  {code}" for code, text in lines]
    return [line for code, text in lines for line in [*comment(text, "  "), f"  {code}"]]


def block(opening: str, lines: Iterable[str], closing: str = "}", about: str = "") -> str:
    """`lines` come indented."""
    body = "".join(f"\n{line}" for line in lines)
    return "\n".join([*comment(about), opening + " {" + body + "\n" * bool(body) + closing])


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for text in lines for line in text.split("\n")]


def function(signature: str, statements: Iterable[str]) -> str:
    return block(signature, indented(statements))


def source(about: str, includes: list[str], namespaces: list[str], blocks: list[str]) -> str:
    """`includes` are the lines after the opening comment, and `namespaces` open with a keyword."""
    head = [*comment(about), f"// {words.NOTICE}", "// clang-format off", *includes]
    opening = "\n".join(f"{namespace} {{" for namespace in namespaces)
    closing = "\n".join(f"}}  // {it.removeprefix('inline ')}" for it in reversed(namespaces))
    return "\n\n".join(["\n".join(head), opening, *blocks, closing]) + "\n"
