# Written by api/generate.py: edit the protos, and run that.
# fmt: off
# flake8: noqa
# mypy: ignore-errors
from wary.v1 import level_pb2 as _level_pb2
from wary.v1 import profile_pb2 as _profile_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CHANGE_ATTITUDE: Change
CHANGE_EVENT: Change
CHANGE_FORGOTTEN: Change
CHANGE_GAINED: Change
CHANGE_LOST: Change
CHANGE_UNSPECIFIED: Change
DESCRIPTOR: _descriptor.FileDescriptor

class Blackboard(_message.Message):
    __slots__ = ["entries", "owner"]
    class EntriesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Entry
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Entry, _Mapping]] = ...) -> None: ...
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.MessageMap[str, Entry]
    owner: int
    def __init__(self, owner: _Optional[int] = ..., entries: _Optional[_Mapping[str, Entry]] = ...) -> None: ...

class Changes(_message.Message):
    __slots__ = ["attitudes", "instigated", "instigators", "key", "kinds", "owners", "positions", "strengths", "subjects", "tags"]
    ATTITUDES_FIELD_NUMBER: _ClassVar[int]
    INSTIGATED_FIELD_NUMBER: _ClassVar[int]
    INSTIGATORS_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    OWNERS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    STRENGTHS_FIELD_NUMBER: _ClassVar[int]
    SUBJECTS_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    attitudes: _containers.RepeatedScalarFieldContainer[_profile_pb2.Attitude]
    instigated: _containers.RepeatedScalarFieldContainer[bool]
    instigators: _containers.RepeatedScalarFieldContainer[int]
    key: str
    kinds: _containers.RepeatedScalarFieldContainer[Change]
    owners: _containers.RepeatedScalarFieldContainer[int]
    positions: _containers.RepeatedScalarFieldContainer[float]
    strengths: _containers.RepeatedScalarFieldContainer[float]
    subjects: _containers.RepeatedScalarFieldContainer[int]
    tags: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, key: _Optional[str] = ..., owners: _Optional[_Iterable[int]] = ..., subjects: _Optional[_Iterable[int]] = ..., kinds: _Optional[_Iterable[_Union[Change, str]]] = ..., attitudes: _Optional[_Iterable[_Union[_profile_pb2.Attitude, str]]] = ..., positions: _Optional[_Iterable[float]] = ..., strengths: _Optional[_Iterable[float]] = ..., tags: _Optional[_Iterable[str]] = ..., instigators: _Optional[_Iterable[int]] = ..., instigated: _Optional[_Iterable[bool]] = ...) -> None: ...

class Contact(_message.Message):
    __slots__ = ["awareness", "current", "id", "instigator", "position", "sensed_at", "strength", "tag", "velocity"]
    AWARENESS_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INSTIGATOR_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SENSED_AT_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    awareness: float
    current: bool
    id: int
    instigator: int
    position: _level_pb2.Vec3
    sensed_at: float
    strength: float
    tag: str
    velocity: _level_pb2.Vec3
    def __init__(self, id: _Optional[int] = ..., position: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., velocity: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., current: bool = ..., strength: _Optional[float] = ..., awareness: _Optional[float] = ..., sensed_at: _Optional[float] = ..., instigator: _Optional[int] = ..., tag: _Optional[str] = ...) -> None: ...

class Entry(_message.Message):
    __slots__ = ["allies", "enemies", "neutrals", "refreshed_at"]
    ALLIES_FIELD_NUMBER: _ClassVar[int]
    ENEMIES_FIELD_NUMBER: _ClassVar[int]
    NEUTRALS_FIELD_NUMBER: _ClassVar[int]
    REFRESHED_AT_FIELD_NUMBER: _ClassVar[int]
    allies: _containers.RepeatedCompositeFieldContainer[Contact]
    enemies: _containers.RepeatedCompositeFieldContainer[Contact]
    neutrals: _containers.RepeatedCompositeFieldContainer[Contact]
    refreshed_at: float
    def __init__(self, enemies: _Optional[_Iterable[_Union[Contact, _Mapping]]] = ..., allies: _Optional[_Iterable[_Union[Contact, _Mapping]]] = ..., neutrals: _Optional[_Iterable[_Union[Contact, _Mapping]]] = ..., refreshed_at: _Optional[float] = ...) -> None: ...

class GetBlackboardsRequest(_message.Message):
    __slots__ = ["owners", "world"]
    OWNERS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    owners: _containers.RepeatedScalarFieldContainer[int]
    world: str
    def __init__(self, world: _Optional[str] = ..., owners: _Optional[_Iterable[int]] = ...) -> None: ...

class GetBlackboardsResponse(_message.Message):
    __slots__ = ["blackboards"]
    BLACKBOARDS_FIELD_NUMBER: _ClassVar[int]
    blackboards: _containers.RepeatedCompositeFieldContainer[Blackboard]
    def __init__(self, blackboards: _Optional[_Iterable[_Union[Blackboard, _Mapping]]] = ...) -> None: ...

class Change(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
