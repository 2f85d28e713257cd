"""What the client uses of protobuf, whose type stubs Debian does not have."""

from typing import TypeVar

from google.protobuf import message_factory  # type: ignore
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto  # type: ignore
from google.protobuf.message import Message  # type: ignore

__all__ = ["Field", "File", "Message", "message_factory", "parse"]

Field = FieldDescriptorProto
File = FileDescriptorProto

_Parsed = TypeVar("_Parsed", bound=Message)


def parse(kind: type[_Parsed], data: bytes) -> _Parsed:
    parsed: _Parsed = kind.FromString(data)
    return parsed
