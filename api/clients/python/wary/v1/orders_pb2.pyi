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

DESCRIPTOR: _descriptor.FileDescriptor
MOVE_STATE_ARRIVED: MoveState
MOVE_STATE_BLOCKED: MoveState
MOVE_STATE_CORNERED: MoveState
MOVE_STATE_CROSSING: MoveState
MOVE_STATE_DETOURING: MoveState
MOVE_STATE_DRIFTING: MoveState
MOVE_STATE_HIDDEN: MoveState
MOVE_STATE_MOVING: MoveState
MOVE_STATE_NO_TARGET: MoveState
MOVE_STATE_TO_COVER: MoveState
MOVE_STATE_UNSPECIFIED: MoveState
MOVE_STATE_WAITING: MoveState
ROUTE_STATUS_NAVMESH_PENDING: RouteStatus
ROUTE_STATUS_NO_NAVMESH: RouteStatus
ROUTE_STATUS_OBSTRUCTED: RouteStatus
ROUTE_STATUS_OFF_NAVMESH: RouteStatus
ROUTE_STATUS_PARTIAL: RouteStatus
ROUTE_STATUS_UNSPECIFIED: RouteStatus
ROUTE_STATUS_WHOLE: RouteStatus

class Chase(_message.Message):
    __slots__ = ["allow_reverse", "eight_way", "entity", "find_path", "last_known"]
    ALLOW_REVERSE_FIELD_NUMBER: _ClassVar[int]
    EIGHT_WAY_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    FIND_PATH_FIELD_NUMBER: _ClassVar[int]
    LAST_KNOWN_FIELD_NUMBER: _ClassVar[int]
    allow_reverse: bool
    eight_way: bool
    entity: int
    find_path: bool
    last_known: bool
    def __init__(self, entity: _Optional[int] = ..., last_known: bool = ..., find_path: bool = ..., eight_way: bool = ..., allow_reverse: bool = ...) -> None: ...

class Crossing(_message.Message):
    __slots__ = ["end", "name", "npc"]
    END_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    end: _level_pb2.Vec3
    name: str
    npc: int
    def __init__(self, npc: _Optional[int] = ..., name: _Optional[str] = ..., end: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ...) -> None: ...

class Flee(_message.Message):
    __slots__ = ["entities", "known_enemies", "leash", "positions", "settings"]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    KNOWN_ENEMIES_FIELD_NUMBER: _ClassVar[int]
    LEASH_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    entities: _containers.RepeatedScalarFieldContainer[int]
    known_enemies: bool
    leash: Leash
    positions: _containers.RepeatedCompositeFieldContainer[_level_pb2.Vec3]
    settings: _profile_pb2.FleeSettings
    def __init__(self, entities: _Optional[_Iterable[int]] = ..., positions: _Optional[_Iterable[_Union[_level_pb2.Vec3, _Mapping]]] = ..., known_enemies: bool = ..., settings: _Optional[_Union[_profile_pb2.FleeSettings, _Mapping]] = ..., leash: _Optional[_Union[Leash, _Mapping]] = ...) -> None: ...

class Leash(_message.Message):
    __slots__ = ["home", "radius"]
    HOME_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    home: _level_pb2.Vec3
    radius: float
    def __init__(self, home: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., radius: _Optional[float] = ...) -> None: ...

class MoveTo(_message.Message):
    __slots__ = ["find_path", "position"]
    FIND_PATH_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    find_path: bool
    position: _level_pb2.Vec3
    def __init__(self, position: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., find_path: bool = ...) -> None: ...

class Moves(_message.Message):
    __slots__ = ["crossings", "facings", "goals", "ids", "positions", "routes", "states", "velocities"]
    CROSSINGS_FIELD_NUMBER: _ClassVar[int]
    FACINGS_FIELD_NUMBER: _ClassVar[int]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    VELOCITIES_FIELD_NUMBER: _ClassVar[int]
    crossings: _containers.RepeatedCompositeFieldContainer[Crossing]
    facings: _containers.RepeatedScalarFieldContainer[float]
    goals: _containers.RepeatedScalarFieldContainer[float]
    ids: _containers.RepeatedScalarFieldContainer[int]
    positions: _containers.RepeatedScalarFieldContainer[float]
    routes: _containers.RepeatedScalarFieldContainer[RouteStatus]
    states: _containers.RepeatedScalarFieldContainer[MoveState]
    velocities: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., positions: _Optional[_Iterable[float]] = ..., velocities: _Optional[_Iterable[float]] = ..., facings: _Optional[_Iterable[float]] = ..., goals: _Optional[_Iterable[float]] = ..., states: _Optional[_Iterable[_Union[MoveState, str]]] = ..., routes: _Optional[_Iterable[_Union[RouteStatus, str]]] = ..., crossings: _Optional[_Iterable[_Union[Crossing, _Mapping]]] = ...) -> None: ...

class Order(_message.Message):
    __slots__ = ["chase", "flee", "move_to", "npc", "steering", "stop"]
    CHASE_FIELD_NUMBER: _ClassVar[int]
    FLEE_FIELD_NUMBER: _ClassVar[int]
    MOVE_TO_FIELD_NUMBER: _ClassVar[int]
    NPC_FIELD_NUMBER: _ClassVar[int]
    STEERING_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    chase: Chase
    flee: Flee
    move_to: MoveTo
    npc: int
    steering: _profile_pb2.Steering
    stop: Stop
    def __init__(self, npc: _Optional[int] = ..., flee: _Optional[_Union[Flee, _Mapping]] = ..., move_to: _Optional[_Union[MoveTo, _Mapping]] = ..., chase: _Optional[_Union[Chase, _Mapping]] = ..., stop: _Optional[_Union[Stop, _Mapping]] = ..., steering: _Optional[_Union[_profile_pb2.Steering, _Mapping]] = ...) -> None: ...

class Stop(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class MoveState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RouteStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
