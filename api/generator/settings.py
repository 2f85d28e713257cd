"""Which fields are settings, and what the note of each must and may say.

A clause that nothing would act on is a fault, as is a number with no bounds. So the emitters can
trust every note, and a user can trust the reference.
"""

from __future__ import annotations

from .notes import MEASURES, VECTORS, Amount, MessageNote, NoteError, clause_name
from .schema import Enum, Faults, Field, Message, Schema, listed, messages_in

NUMBERS = ("float", "uint32")  # These have a range.
MOST_COUNTED = 1 << 24  # A range is a pair of floats, which are exact this far.
WIDE = ("uint64", "fixed64")

# service/wire reads these itself.
ROWS_BY_HAND = ("Link", "Mesh", "Part", "Volume")
FIELDS_BY_HAND = {"Perception": ("identifier", "notices")}


def rows(schema: Schema) -> list[Message]:
    """The messages that a tick has lists of."""
    lists = [field for field in schema.messages["TickRequest"].fields if field.repeated]
    found = [field.type for field in lists if isinstance(field.type, Message)]
    return [message for message in found if message.name not in ROWS_BY_HAND]


def queries(schema: Schema) -> list[Message]:
    return [call.request for call in schema.services["Queries"].calls]


def in_queries(schema: Schema) -> list[Message]:
    """The messages that queries hold, such as Avoidance."""
    held = [field.type for query in queries(schema) for field in query.fields]
    return [item for item in held if isinstance(item, Message)]


def whole_messages(schema: Schema) -> list[Message]:
    """Those whose every field is a setting, and whose readers are generated."""
    return [it for it in messages_in(rows(schema) + in_queries(schema)) if it.name != "Vec3"]


def numbers_of(message: Message) -> list[Field]:
    """Of a query, these alone are settings."""
    return [field for field in message.fields if field.type in NUMBERS and not field.repeated]


def fields_of(message: Message) -> list[Field]:
    by_hand = FIELDS_BY_HAND.get(message.name, ())
    return [field for field in message.fields if field.name not in by_hand]


def faults(schema: Schema) -> Faults:
    whole = whole_messages(schema)
    requests = messages_in(call.request for call in schema.calls)
    settings = [field for message in whole for field in fields_of(message)]
    settings += schema.messages["Frame"].fields
    loose = [field for query in queries(schema) for field in numbers_of(query)]
    found = {}
    for message in schema.messages.values():
        for field in message.fields:
            try:
                if field in settings or field in loose:
                    _check_setting(schema, message, field, alone=field in loose)
                else:
                    _check_data(field, in_request=message in requests)
            except NoteError as error:
                found[field.place] = str(error)
        try:
            _check_message(schema, message, message in whole)
        except NoteError as error:
            found[message.place] = str(error)
    return found


def _expect(holds: object, complaint: str) -> None:
    if not holds:
        raise NoteError(complaint)


def _allow_only(field: Field, allowed: set[str]) -> None:
    extra = sorted(field.note.clauses() - allowed)
    if extra:
        raise NoteError(f"nothing would act on its note's {clause_name(extra[0])}")


def _expect_unit(field: Field, units: tuple[str, ...]) -> None:
    _expect(field.note.unit in units, f"its note needs one of {listed(units, 'or')}")


def _check_data(field: Field, in_request: bool) -> None:
    """A field that is no setting says only what shape it has in the clients."""
    allowed = set()
    if field.type == "float" and field.repeated:
        _expect_unit(field, ("xyz", "transform", *MEASURES))
        allowed = {"unit"}
    elif field.type in WIDE and (in_request or field.note.unit):
        _expect_unit(field, ("id", "number"))
        allowed = {"unit"}
    elif isinstance(field.type, Message) and field.note.default == "none":
        allowed = {"default"}
    _allow_only(field, allowed)


def _check_setting(schema: Schema, message: Message, field: Field, alone: bool) -> None:
    """`alone`: it is read by itself, and so can refer to no other field."""
    note = field.note
    _expect(not field.map_key, "a setting cannot be a map")
    _expect(field.type_name != "Perception" or note.at_most, "perceptions come as a bounded list")
    if field.oneof:
        plain = isinstance(field.type, Message) and field.type_name != "Vec3"
        uses = [kind.type for kind in message.kinds].count(field.type)
        _expect(plain and uses == 1, "each kind needs a message of its own")
        _expect(field.oneof == "kind", 'a setting\'s oneof must be named "kind"')
        return _allow_only(field, set())
    earlier = [] if alone else message.fields[: message.fields.index(field)]
    allowed = _check_type(schema, field, earlier)
    if field.repeated:
        bounded = note.at_most or field.name in (message.note.together or ())
        _expect(bounded, 'a list needs a bound, such as "at most 16 points"')
        allowed = allowed & {"unit", "range", "same_as"} | {"at_most", "needed"}
    else:
        _check_default(schema, field, earlier)
    _allow_only(field, allowed)
    for name in filter(None, [note.needs, note.not_with]):
        other = message.field(name)
        _expect(other and other is not field, f"{message.name} has no other field {name}")


def _check_type(schema: Schema, field: Field, earlier: list[Field]) -> set[str]:
    """Returns the clauses that its type allows."""
    if field.type == "float":
        _expect_unit(field, MEASURES)
        _check_range(schema, field, earlier)
        return {"unit", "range", "at_least", "default", "same_as"}
    if field.type == "uint32":
        _check_range(schema, field, earlier)
        return {"range", "at_least", "default", "same_as"}
    if field.type in WIDE or field.type == "int32":
        _expect_unit(field, ("id", "number") if field.type in WIDE else ("number",))
        return {"unit"}
    if field.type == "bool":
        return {"default", "needs", "not_with"}
    if field.type == "string":
        return {"unit"} if field.note.unit == "name" else set()
    _expect(not isinstance(field.type, str), f"a setting cannot be a {field.type_name}")
    _expect(not field.optional, 'it needs no "optional": say "default none"')
    if field.type_name == "Vec3":
        _expect_unit(field, VECTORS)
        return {"unit", "default", "needed"}
    return {"default", "needed"}


def _check_range(schema: Schema, field: Field, earlier: list[Field]) -> None:
    if not field.note.range:
        raise NoteError('its note needs a range, such as "0 to 100"')
    least, most = field.note.range
    for amount in (least, most, Amount("1", field.note.at_least or "")):
        _check_amount(schema, field, amount, earlier)
    _expect(most.of or least.value <= most.value, f"{least} to {most} is no range")
    absent = field.note.default == "none"
    _expect(not (absent and field.note.at_least), '"at least" cannot go with "default none"')


def _check_amount(schema: Schema, field: Field, amount: Amount, earlier: list[Field]) -> None:
    if field.type == "uint32":
        whole = amount.value.denominator == 1 and 0 <= amount.value <= MOST_COUNTED
        _expect(whole, f"{amount} is no count from 0 to {MOST_COUNTED:,}")
    _expect(abs(amount.value) < 3e38, f"{amount} is too large for a float")
    if amount.is_flag:
        limit = schema.messages["Limits"].field(amount.of[2:].replace("-", "_"))
        _expect(limit and limit.type == field.type, f"{amount.of} is no {field.type} of Limits")
    elif amount.of:
        alike = [it for it in earlier if (it.type, it.note.unit) == (field.type, field.note.unit)]
        names = [it.name for it in alike if not it.repeated and it.note.default != "none"]
        _expect(amount.of in names, f"{amount.of} is no earlier field with a value in this unit")


def _check_default(schema: Schema, field: Field, earlier: list[Field]) -> None:
    note, default = field.note, field.note.default
    _expect(not (note.needed and default), "it cannot both be needed and have a default")
    if isinstance(field.type, Enum):
        named = isinstance(default, str) and field.type.value(default)
        _expect(note.needed or named, f'its note needs "needed", or a default of {field.type.name}')
    elif field.type_name == "Vec3":
        said = note.needed or default in ("none", Amount("0"))
        _expect(said, 'its note needs "needed", "default none" or "default 0"')
    elif isinstance(field.type, Message):
        _expect(default in (None, "none"), 'a message can only have "default none"')
    elif field.type not in (*NUMBERS, "bool"):
        return
    elif not field.optional:
        _expect(not default, 'a default needs "optional", or absent would look like 0')
    elif field.type == "bool":
        _expect(
            default in ("true", "false", "none"), "its note needs a default: true, false or none"
        )
    elif isinstance(default, Amount) and note.range:
        _expect(not default.is_flag, "a default cannot follow a flag")
        _check_amount(schema, field, default, earlier)
        least, most = note.range
        outside = default.value < least.value or (not most.of and default.value > most.value)
        _expect(default.of or not outside, f"its default, {default}, is outside {least} to {most}")
    else:
        _expect(default == "none", 'its note needs a default: an amount, or "default none"')


def _check_message(schema: Schema, message: Message, is_whole: bool) -> None:
    note = message.note
    _expect(is_whole or note == MessageNote(), "nothing would act on its note")
    if note.notices:
        senses = [kind.type for kind in schema.messages["Perception"].kinds]
        _expect(message in senses, "only a sense notices")
    for name in note.notices:
        value = schema.enums["Attitude"].value(name)
        _expect(value and value.number, f"{name} is no attitude")
    if note.product:
        *names, most = note.product
        counts = [it for it in numbers_of(message) if it.type == "uint32"]
        counts = [it for it in counts if it.name in names and it.note.default != "none"]
        _expect(len(counts) == 2, f"{' and '.join(names)} must be two counts with values")
        _check_amount(schema, counts[0], most, [])
    if note.together:
        lists = [it for it in message.fields if it.repeated and it.name in note.together]
        _expect(len(lists) == 2, f"{note.together[1]} and {note.together[2]} must be two lists")
