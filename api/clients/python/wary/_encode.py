"""Writes protobuf's wire format with NumPy, since filling a repeated field is per-row work.

A packed list of floats or fixed ids is its array's bytes. A varint may be padded, so a column of
them is written at the width of its largest. Then every row of a list of messages has the same
length, and the list is one matrix of bytes: some columns from arrays, the rest alike in each row.
"""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

from ._arrays import Bytes, Ids, numbers, rows_differ
from ._protobuf import Field, Message

# A message of wary.v1, or a dict of its fields. A Vec3 may also be three numbers.
Settings = Union[Message, Mapping[str, Any]]

_Piece = Union[bytes, Bytes]  # Alike in every row, or a matrix with a row for each.

_VARINT, _FIXED64, _DELIMITED, _FIXED32 = 0, 1, 2, 5
_SCALARS = {
    Field.TYPE_BOOL: ("?", _VARINT),
    Field.TYPE_DOUBLE: ("<f8", _FIXED64),
    Field.TYPE_ENUM: ("<i4", _VARINT),
    Field.TYPE_FIXED32: ("<u4", _FIXED32),
    Field.TYPE_FIXED64: ("<u8", _FIXED64),
    Field.TYPE_FLOAT: ("<f4", _FIXED32),
    Field.TYPE_INT32: ("<i4", _VARINT),
    Field.TYPE_SFIXED32: ("<i4", _FIXED32),
    Field.TYPE_UINT32: ("<u4", _VARINT),
    Field.TYPE_UINT64: ("<u8", _VARINT),
}
_IDS = (Field.TYPE_FIXED64, Field.TYPE_UINT64)  # In a tick's rows, nothing else has 64 bits.


def encode(kind: type[Message], /, **fields: Any) -> bytes:
    """One message. Messages of one kind merge when their bytes are joined."""
    pieces = _Encoder(by_row=False).message(kind.DESCRIPTOR, fields, "")
    return b"".join(map(bytes, pieces))


def encode_rows(
    kind: type[Message], name: str, /, **fields: Any
) -> tuple[list[bytes], dict[str, Ids]]:
    """For each row, a message with only that row in its list `name`. A value with a dimension more
    than its field has gives each row its own; the others are shared. With no such value, there is
    one row. Also returns the ids in the rows by their fields' paths, each of shape (n, k)."""
    field = kind.DESCRIPTOR.fields_by_name[name]
    encoder = _Encoder(by_row=True)
    pieces = _delimited(field, encoder.message(field.message_type, fields, name))
    if not encoder.row_counts:
        return [b"".join(map(bytes, pieces))], encoder.ids
    counts = set(encoder.row_counts.values())
    if len(counts) > 1:
        raise rows_differ(encoder.row_counts)
    matrix = np.empty((counts.pop(), sum(map(_width, pieces))), np.uint8)
    at = 0
    for piece in pieces:
        end = at + _width(piece)
        matrix[:, at:end] = np.frombuffer(piece, np.uint8) if isinstance(piece, bytes) else piece
        at = end
    ids = {k: np.broadcast_to(it, (len(matrix), it.shape[1])) for k, it in encoder.ids.items()}
    return matrix.view(f"V{at}").ravel().tolist(), ids


class _Encoder:
    def __init__(self, by_row: bool) -> None:
        self.by_row = by_row
        self.row_counts: dict[str, int] = {}
        self.ids: dict[str, Ids] = {}  # A row for each, or one that all share.

    def message(self, descriptor: Any, value: Any, path: str) -> list[_Piece]:
        if isinstance(value, Message) and value.DESCRIPTOR.full_name == descriptor.full_name:
            if self.by_row and (ids := _ids_in(value)):
                self.ids[path] = np.array([ids], np.uint64)
            return [value.SerializeToString()]
        if not isinstance(value, Mapping):
            if descriptor.name != "Vec3":
                raise TypeError(f"{path}: must be a {descriptor.name}, or a dict of its fields")
            xyz = numbers(value, "<f4", path)
            if xyz.shape == (0,) and 0 in self.row_counts.values():  # No rows, from empty lists.
                xyz = xyz.reshape(0, 3)
            if xyz.shape[-1:] != (3,) or xyz.ndim > 1 + self.by_row:
                raise ValueError(f"{path}: must be x, y and z, not of shape {xyz.shape}")
            return [p for f in descriptor.fields for p in self.scalars(f, xyz[..., f.index], path)]
        given = {name: item for name, item in value.items() if item is not None}
        for oneof in descriptor.oneofs:
            chosen = [field.name for field in oneof.fields if field.name in given]
            if len(chosen) > 1:
                raise ValueError(f"{path}: give only one of {' and '.join(chosen)}")
        pieces = []
        for name, item in given.items():
            where = f"{path}.{name}" if path else name
            if name not in descriptor.fields_by_name:
                near = difflib.get_close_matches(str(name), list(descriptor.fields_by_name), 1)
                hint = f"; did you mean {near[0]}?" if near else ""
                raise ValueError(f"{where}: {descriptor.name} has no such field{hint}")
            pieces += self.field(descriptor.fields_by_name[name], item, where)
        return pieces

    def field(self, field: Any, value: Any, path: str) -> list[_Piece]:
        if field.type in _SCALARS:
            return self.scalars(field, value, path)
        if not _is_list(field):
            return self.item(field, value, path)
        if isinstance(value, (str, Mapping)) or not isinstance(value, Iterable):
            raise TypeError(f"{path}: must be a list")
        return [p for i, item in enumerate(value) for p in self.item(field, item, f"{path}[{i}]")]

    def item(self, field: Any, value: Any, path: str) -> list[_Piece]:
        if field.type == Field.TYPE_MESSAGE:
            return _delimited(field, self.message(field.message_type, value, path))
        if not isinstance(value, str):
            raise TypeError(f"{path}: must be one string, not {type(value).__name__}")
        return _delimited(field, [value.encode()])

    def scalars(self, field: Any, value: Any, path: str) -> list[_Piece]:
        dtype, wire_type = _SCALARS[field.type]
        if field.enum_type is not None:
            value = _enum_numbers(field.enum_type, value, path)
        array = numbers(value, dtype, path)
        is_list = _is_list(field)
        if array.ndim > is_list + self.by_row and (self.by_row or not is_list):
            raise ValueError(f"{path}: has too many dimensions, with shape {array.shape}")
        piece: _Piece
        has_rows = self.by_row and array.ndim > is_list
        if self.by_row and field.type in _IDS and array.size:
            self.ids[path] = array.reshape(len(array) if has_rows else 1, -1)
        if has_rows:
            self.row_counts[path] = len(array)
            cells = _cells(array, wire_type)
            piece = cells.reshape(len(array), cells.size // max(len(array), 1))
        else:
            piece = _cells(array, wire_type).tobytes()
        if is_list:
            return _delimited(field, [piece])
        return [_varint(field.number << 3 | wire_type), piece]


def _ids_in(message: Any) -> list[int]:
    """Whom an order's message names, such as its quarry or its threats."""
    ids: list[int] = []
    for field in message.DESCRIPTOR.fields:
        if field.type in _IDS:
            value = getattr(message, field.name)
            ids += value if _is_list(field) else [value]
    return ids


def _cells(array: NDArray[Any], wire_type: int) -> Bytes:
    """Each number's bytes, at one width, end to end."""
    flat = np.ascontiguousarray(array).reshape(-1)
    if wire_type != _VARINT:
        return flat.view(np.uint8)
    wide = flat.astype(np.uint64)  # A negative number takes all 64 bits, as on the wire.
    width = len(_varint(int(wide.max(initial=0))))
    cells = np.empty((len(wide), width), np.uint8)
    for place in range(width):
        cells[:, place] = (wide >> np.uint64(7 * place)) & np.uint64(0x7F)
    cells[:, :-1] |= 0x80
    return cells.reshape(-1)


def _enum_numbers(enum: Any, value: Any, path: str) -> Any:
    if isinstance(value, (list, tuple)):
        return [_enum_numbers(enum, item, path) for item in value]
    if not isinstance(value, str):
        return value
    if value not in enum.values_by_name:
        raise ValueError(f"{path}: must be one of {', '.join(enum.values_by_name)}, not {value!r}")
    return enum.values_by_name[value].number


def _is_list(field: Any) -> bool:
    if hasattr(field, "is_repeated"):  # Newer protobufs have this in place of `label`.
        return bool(field.is_repeated)
    return bool(field.label == Field.LABEL_REPEATED)


def _delimited(field: Any, pieces: list[_Piece]) -> list[_Piece]:
    return [_varint(field.number << 3 | _DELIMITED) + _varint(sum(map(_width, pieces))), *pieces]


def _width(piece: _Piece) -> int:
    return len(piece) if isinstance(piece, bytes) else piece.shape[1]


def _varint(number: int) -> bytes:
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    out.append(number)
    return bytes(out)
