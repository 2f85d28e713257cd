# Written by api/generate.py: edit the protos, and run that.
# fmt: off
# flake8: noqa
# mypy: ignore-errors
from wary.v1 import level_pb2 as _level_pb2
from wary.v1 import orders_pb2 as _orders_pb2
from wary.v1 import profile_pb2 as _profile_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CHANNEL_MOVEMENT: Channel
CHANNEL_SIGHT: Channel
CHANNEL_UNSPECIFIED: Channel
DESCRIPTOR: _descriptor.FileDescriptor

class AvoidObstaclesRequest(_message.Message):
    __slots__ = ["avoidance", "origins", "world"]
    AVOIDANCE_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    avoidance: _profile_pb2.Avoidance
    origins: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., origins: _Optional[_Iterable[float]] = ..., avoidance: _Optional[_Union[_profile_pb2.Avoidance, _Mapping]] = ...) -> None: ...

class AvoidObstaclesResponse(_message.Message):
    __slots__ = ["found", "mean_hit_distances", "targets"]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    MEAN_HIT_DISTANCES_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    found: _containers.RepeatedScalarFieldContainer[bool]
    mean_hit_distances: _containers.RepeatedScalarFieldContainer[float]
    targets: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, found: _Optional[_Iterable[bool]] = ..., targets: _Optional[_Iterable[float]] = ..., mean_hit_distances: _Optional[_Iterable[float]] = ...) -> None: ...

class FindClearHeadingRequest(_message.Message):
    __slots__ = ["avoidance", "headings", "positions", "profile", "world"]
    AVOIDANCE_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    avoidance: _profile_pb2.Avoidance
    headings: _containers.RepeatedScalarFieldContainer[float]
    positions: _containers.RepeatedScalarFieldContainer[float]
    profile: str
    world: str
    def __init__(self, world: _Optional[str] = ..., profile: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., headings: _Optional[_Iterable[float]] = ..., avoidance: _Optional[_Union[_profile_pb2.Avoidance, _Mapping]] = ...) -> None: ...

class FindClearHeadingResponse(_message.Message):
    __slots__ = ["found", "headings"]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    found: _containers.RepeatedScalarFieldContainer[bool]
    headings: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, found: _Optional[_Iterable[bool]] = ..., headings: _Optional[_Iterable[float]] = ...) -> None: ...

class FindCoverRequest(_message.Message):
    __slots__ = ["corners", "positions", "profile", "threats", "world"]
    CORNERS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    THREATS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    corners: _profile_pb2.CornerSearch
    positions: _containers.RepeatedScalarFieldContainer[float]
    profile: str
    threats: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., profile: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., threats: _Optional[_Iterable[float]] = ..., corners: _Optional[_Union[_profile_pb2.CornerSearch, _Mapping]] = ...) -> None: ...

class FindCoverResponse(_message.Message):
    __slots__ = ["found", "positions"]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    found: _containers.RepeatedScalarFieldContainer[bool]
    positions: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, found: _Optional[_Iterable[bool]] = ..., positions: _Optional[_Iterable[float]] = ...) -> None: ...

class FindGroundRequest(_message.Message):
    __slots__ = ["max_distance", "positions", "world"]
    MAX_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    max_distance: float
    positions: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., max_distance: _Optional[float] = ...) -> None: ...

class FindPathRequest(_message.Message):
    __slots__ = ["goals", "hide_from", "profile", "starts", "world"]
    GOALS_FIELD_NUMBER: _ClassVar[int]
    HIDE_FROM_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    goals: _containers.RepeatedScalarFieldContainer[float]
    hide_from: _containers.RepeatedScalarFieldContainer[float]
    profile: str
    starts: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., profile: _Optional[str] = ..., starts: _Optional[_Iterable[float]] = ..., goals: _Optional[_Iterable[float]] = ..., hide_from: _Optional[_Iterable[float]] = ...) -> None: ...

class FindPathResponse(_message.Message):
    __slots__ = ["paths"]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    paths: _containers.RepeatedCompositeFieldContainer[FoundPath]
    def __init__(self, paths: _Optional[_Iterable[_Union[FoundPath, _Mapping]]] = ...) -> None: ...

class FindPositionsRequest(_message.Message):
    __slots__ = ["positions", "profile", "query", "seed", "targets", "world"]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    positions: _containers.RepeatedScalarFieldContainer[float]
    profile: str
    query: _orders_pb2.PositionQuery
    seed: int
    targets: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., profile: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., targets: _Optional[_Iterable[float]] = ..., query: _Optional[_Union[_orders_pb2.PositionQuery, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class FindPositionsResponse(_message.Message):
    __slots__ = ["counts", "positions", "scores"]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedScalarFieldContainer[int]
    positions: _containers.RepeatedScalarFieldContainer[float]
    scores: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, counts: _Optional[_Iterable[int]] = ..., positions: _Optional[_Iterable[float]] = ..., scores: _Optional[_Iterable[float]] = ...) -> None: ...

class FleePlan(_message.Message):
    __slots__ = ["goal", "passages", "path", "route", "state"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    goal: _level_pb2.Vec3
    passages: _containers.RepeatedCompositeFieldContainer[Passage]
    path: _containers.RepeatedScalarFieldContainer[float]
    route: _orders_pb2.RouteStatus
    state: _orders_pb2.MoveState
    def __init__(self, state: _Optional[_Union[_orders_pb2.MoveState, str]] = ..., goal: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., path: _Optional[_Iterable[float]] = ..., route: _Optional[_Union[_orders_pb2.RouteStatus, str]] = ..., passages: _Optional[_Iterable[_Union[Passage, _Mapping]]] = ...) -> None: ...

class FoundPath(_message.Message):
    __slots__ = ["exposure", "length", "passages", "path", "status"]
    EXPOSURE_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    exposure: float
    length: float
    passages: _containers.RepeatedCompositeFieldContainer[Passage]
    path: _containers.RepeatedScalarFieldContainer[float]
    status: _orders_pb2.RouteStatus
    def __init__(self, status: _Optional[_Union[_orders_pb2.RouteStatus, str]] = ..., path: _Optional[_Iterable[float]] = ..., length: _Optional[float] = ..., passages: _Optional[_Iterable[_Union[Passage, _Mapping]]] = ..., exposure: _Optional[float] = ...) -> None: ...

class HitObject(_message.Message):
    __slots__ = ["mesh", "part"]
    MESH_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    mesh: str
    part: str
    def __init__(self, mesh: _Optional[str] = ..., part: _Optional[str] = ...) -> None: ...

class Hits(_message.Message):
    __slots__ = ["distances", "entities", "hit", "hit_entity", "normals", "object_indices", "objects"]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    HIT_ENTITY_FIELD_NUMBER: _ClassVar[int]
    HIT_FIELD_NUMBER: _ClassVar[int]
    NORMALS_FIELD_NUMBER: _ClassVar[int]
    OBJECTS_FIELD_NUMBER: _ClassVar[int]
    OBJECT_INDICES_FIELD_NUMBER: _ClassVar[int]
    distances: _containers.RepeatedScalarFieldContainer[float]
    entities: _containers.RepeatedScalarFieldContainer[int]
    hit: _containers.RepeatedScalarFieldContainer[bool]
    hit_entity: _containers.RepeatedScalarFieldContainer[bool]
    normals: _containers.RepeatedScalarFieldContainer[float]
    object_indices: _containers.RepeatedScalarFieldContainer[int]
    objects: _containers.RepeatedCompositeFieldContainer[HitObject]
    def __init__(self, hit: _Optional[_Iterable[bool]] = ..., distances: _Optional[_Iterable[float]] = ..., normals: _Optional[_Iterable[float]] = ..., object_indices: _Optional[_Iterable[int]] = ..., objects: _Optional[_Iterable[_Union[HitObject, _Mapping]]] = ..., entities: _Optional[_Iterable[int]] = ..., hit_entity: _Optional[_Iterable[bool]] = ...) -> None: ...

class OverlapRequest(_message.Message):
    __slots__ = ["centers", "max_contacts", "radius", "world"]
    CENTERS_FIELD_NUMBER: _ClassVar[int]
    MAX_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    centers: _containers.RepeatedScalarFieldContainer[float]
    max_contacts: int
    radius: float
    world: str
    def __init__(self, world: _Optional[str] = ..., centers: _Optional[_Iterable[float]] = ..., radius: _Optional[float] = ..., max_contacts: _Optional[int] = ...) -> None: ...

class OverlapResponse(_message.Message):
    __slots__ = ["counts", "ids"]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedScalarFieldContainer[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, counts: _Optional[_Iterable[int]] = ..., ids: _Optional[_Iterable[int]] = ...) -> None: ...

class Passage(_message.Message):
    __slots__ = ["end", "name", "start"]
    END_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    end: _level_pb2.Vec3
    name: str
    start: _level_pb2.Vec3
    def __init__(self, name: _Optional[str] = ..., start: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., end: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ...) -> None: ...

class PlanFleeRequest(_message.Message):
    __slots__ = ["positions", "profile", "seed", "threats", "world"]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    THREATS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    positions: _containers.RepeatedScalarFieldContainer[float]
    profile: str
    seed: int
    threats: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., profile: _Optional[str] = ..., positions: _Optional[_Iterable[float]] = ..., threats: _Optional[_Iterable[float]] = ..., seed: _Optional[int] = ...) -> None: ...

class PlanFleeResponse(_message.Message):
    __slots__ = ["plans"]
    PLANS_FIELD_NUMBER: _ClassVar[int]
    plans: _containers.RepeatedCompositeFieldContainer[FleePlan]
    def __init__(self, plans: _Optional[_Iterable[_Union[FleePlan, _Mapping]]] = ...) -> None: ...

class RaycastRequest(_message.Message):
    __slots__ = ["any_hit", "channel", "ends", "entities", "ignore", "starts", "world"]
    ANY_HIT_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    ENDS_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    any_hit: bool
    channel: Channel
    ends: _containers.RepeatedScalarFieldContainer[float]
    entities: bool
    ignore: _containers.RepeatedScalarFieldContainer[int]
    starts: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., starts: _Optional[_Iterable[float]] = ..., ends: _Optional[_Iterable[float]] = ..., channel: _Optional[_Union[Channel, str]] = ..., any_hit: bool = ..., entities: bool = ..., ignore: _Optional[_Iterable[int]] = ...) -> None: ...

class SweepRequest(_message.Message):
    __slots__ = ["ends", "entities", "height", "ignore", "radius", "starts", "world"]
    ENDS_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    STARTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    ends: _containers.RepeatedScalarFieldContainer[float]
    entities: bool
    height: float
    ignore: _containers.RepeatedScalarFieldContainer[int]
    radius: float
    starts: _containers.RepeatedScalarFieldContainer[float]
    world: str
    def __init__(self, world: _Optional[str] = ..., starts: _Optional[_Iterable[float]] = ..., ends: _Optional[_Iterable[float]] = ..., radius: _Optional[float] = ..., height: _Optional[float] = ..., entities: bool = ..., ignore: _Optional[_Iterable[int]] = ...) -> None: ...

class Channel(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
