"""Reads replies' packed lists as arrays, since reading a repeated field is per-row work.

On the wire, a packed list is a string of bytes. So protobuf parses a reply by a copy of the schema
in which those fields are `bytes`, and NumPy views them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Bools, Floats
from ._protobuf import Field, File, Message, message_factory
from .v1 import service_pb2

Enums = NDArray[np.unsignedinteger[Any]]


def _packed_as_bytes(file: Any, files: dict[str, Any]) -> None:
    for dependency in file.dependencies:
        _packed_as_bytes(dependency, files)
    files[file.name] = copy = File.FromString(file.serialized_pb)
    unpacked = (Field.TYPE_MESSAGE, Field.TYPE_STRING)
    for field in (field for message in copy.message_type for field in message.field):
        if field.label == Field.LABEL_REPEATED and field.type not in unpacked:
            field.type = Field.TYPE_BYTES
            field.ClearField("type_name")


def _view_classes() -> dict[str, Any]:
    files: dict[str, Any] = {}
    _packed_as_bytes(service_pb2.DESCRIPTOR, files)
    return dict(message_factory.GetMessages(list(files.values())))


_VIEWS = _view_classes()


def view(kind: type[Message], data: bytes) -> Any:
    """The message, with each packed field as runs of bytes for the functions below."""
    return _VIEWS[kind.DESCRIPTOR.full_name].FromString(data)


def fixed(runs: Sequence[bytes], dtype: str) -> NDArray[Any]:
    return np.frombuffer(bytearray().join(runs), dtype)  # A bytearray makes it writable.


def xyz(runs: Sequence[bytes]) -> Floats:
    return fixed(runs, "<f4").reshape(-1, 3)


def point(vec3: Any) -> Floats:
    return np.array([vec3.x, vec3.y, vec3.z], np.float32)


def varints(runs: Sequence[bytes]) -> Enums:
    octets = fixed(runs, "u1")
    is_last = octets < 0x80
    if is_last.all():
        return octets
    ends = np.flatnonzero(is_last) + 1
    starts = np.insert(ends[:-1], 0, 0)
    places = np.arange(len(octets)) - np.repeat(starts, ends - starts)
    return np.add.reduceat((octets & 0x7F).astype(np.uint64) << (7 * places).astype("u8"), starts)


def bools(runs: Sequence[bytes]) -> Bools:
    return varints(runs).astype(np.bool_)
