"""Notes in words, for the reference and for comments in generated code."""

from __future__ import annotations

from .notes import Amount
from .schema import Field, Message

NOTICE = "Written by api/generate.py: edit the protos, and run that."


def unit(field: Field) -> str:
    return "" if field.note.unit in (None, "number", "name") else str(field.note.unit)


def default(field: Field) -> str:
    return "needed" if field.note.needed else _amount(field.note.default or "")


def bounds(field: Field) -> str:
    note = field.note
    parts = []
    if note.unit == "name":
        parts.append("not empty")
    if note.range:
        least = f"`{note.at_least}`" if note.at_least else _amount(note.range[0])
        parts.append(f"{least} to {_amount(note.range[1])}")
    if note.at_most:
        parts.append("at most {} {}".format(*note.at_most))
    if note.needs:
        parts.append(f"needs `{note.needs}`")
    if note.not_with:
        parts.append(f"not with `{note.not_with}`")
    return "; ".join(parts)


def about_field(field: Field) -> str:
    """Its prose, and then what its type does not tell of its note."""
    measure = f" {unit(field)}" if unit(field) and field.note.range else ""
    facts = [bounds(field) + measure]
    if field.note.needed:
        facts.append("needed")
    elif field.optional and field.note.default not in (None, "none"):
        facts.append(f"default {default(field)}")
    summary = "; ".join(filter(None, facts)).replace("`", "")
    if not summary:
        return field.text
    sentence = f"From {summary}" if field.note.range else summary.capitalize()
    return f"{field.text} {sentence}.".strip()


def about_message(message: Message) -> str:
    note = message.note
    sentences = [message.text]
    if note.notices:
        sentences.append(f"By default it notices only {' and '.join(note.notices)}.")
    if note.product:
        first, second, most = note.product
        sentences.append(f"`{first}` times `{second}` is at most {_amount(most)}.")
    if note.together:
        sentences.append("At most {} `{}` and `{}` together.".format(*note.together))
    return " ".join(sentences).strip()


def _amount(amount: Amount | str) -> str:
    return (
        f"{amount.times}`{amount.of}`" if isinstance(amount, Amount) and amount.of else str(amount)
    )
