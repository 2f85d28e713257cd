# Written by api/generate.py: edit the protos, and run that.
# fmt: off
# flake8: noqa
# mypy: ignore-errors
from wary.v1 import blackboard_pb2 as _blackboard_pb2
from wary.v1 import level_pb2 as _level_pb2
from wary.v1 import queries_pb2 as _queries_pb2
from wary.v1 import tick_pb2 as _tick_pb2
from wary.v1 import world_pb2 as _world_pb2
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor
