# Written by api/generate.py: edit the protos, and run that.
# fmt: off
# flake8: noqa
# mypy: ignore-errors
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ATTITUDE_ALLY: Attitude
ATTITUDE_ENEMY: Attitude
ATTITUDE_NEUTRAL: Attitude
ATTITUDE_UNSPECIFIED: Attitude
DESCRIPTOR: _descriptor.FileDescriptor
PLANNER_ESCAPE: Planner
PLANNER_SAMPLE: Planner
PLANNER_STRAIGHT: Planner
PLANNER_UNSPECIFIED: Planner
SWIMMING_CAN: Swimming
SWIMMING_ONLY: Swimming
SWIMMING_UNSPECIFIED: Swimming

class AreaCost(_message.Message):
    __slots__ = ["cost", "forbidden", "name"]
    COST_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    cost: float
    forbidden: bool
    name: str
    def __init__(self, name: _Optional[str] = ..., cost: _Optional[float] = ..., forbidden: bool = ...) -> None: ...

class Avoidance(_message.Message):
    __slots__ = ["distance", "divisions", "dynamic_magnitude", "first_clear", "magnitude", "min_distance", "slices", "speed", "threshold"]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DIVISIONS_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_MAGNITUDE_FIELD_NUMBER: _ClassVar[int]
    FIRST_CLEAR_FIELD_NUMBER: _ClassVar[int]
    MAGNITUDE_FIELD_NUMBER: _ClassVar[int]
    MIN_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    SLICES_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    distance: float
    divisions: int
    dynamic_magnitude: bool
    first_clear: bool
    magnitude: float
    min_distance: float
    slices: int
    speed: float
    threshold: float
    def __init__(self, distance: _Optional[float] = ..., slices: _Optional[int] = ..., divisions: _Optional[int] = ..., threshold: _Optional[float] = ..., magnitude: _Optional[float] = ..., dynamic_magnitude: bool = ..., min_distance: _Optional[float] = ..., speed: _Optional[float] = ..., first_clear: bool = ...) -> None: ...

class Body(_message.Message):
    __slots__ = ["acceleration", "drop_height", "eye_height", "flies", "height", "intangible", "jump_distance", "jump_height", "mass", "max_slope", "opens_doors", "radius", "speed", "step_height", "swims"]
    ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    DROP_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    EYE_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    FLIES_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    INTANGIBLE_FIELD_NUMBER: _ClassVar[int]
    JUMP_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    JUMP_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MAX_SLOPE_FIELD_NUMBER: _ClassVar[int]
    OPENS_DOORS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    STEP_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    SWIMS_FIELD_NUMBER: _ClassVar[int]
    acceleration: float
    drop_height: float
    eye_height: float
    flies: bool
    height: float
    intangible: bool
    jump_distance: float
    jump_height: float
    mass: float
    max_slope: float
    opens_doors: bool
    radius: float
    speed: float
    step_height: float
    swims: Swimming
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ..., eye_height: _Optional[float] = ..., speed: _Optional[float] = ..., max_slope: _Optional[float] = ..., step_height: _Optional[float] = ..., drop_height: _Optional[float] = ..., flies: bool = ..., intangible: bool = ..., acceleration: _Optional[float] = ..., mass: _Optional[float] = ..., jump_height: _Optional[float] = ..., jump_distance: _Optional[float] = ..., opens_doors: bool = ..., swims: _Optional[_Union[Swimming, str]] = ...) -> None: ...

class CornerSearch(_message.Message):
    __slots__ = ["distance", "divisions", "slices"]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DIVISIONS_FIELD_NUMBER: _ClassVar[int]
    SLICES_FIELD_NUMBER: _ClassVar[int]
    distance: float
    divisions: int
    slices: int
    def __init__(self, distance: _Optional[float] = ..., divisions: _Optional[int] = ..., slices: _Optional[int] = ...) -> None: ...

class DamageTaken(_message.Message):
    __slots__ = ["memory_seconds"]
    MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    memory_seconds: float
    def __init__(self, memory_seconds: _Optional[float] = ...) -> None: ...

class FleeSettings(_message.Message):
    __slots__ = ["attempts", "corners", "escape_range", "hide_plane_distance", "max_steps", "planner", "run_radius"]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    CORNERS_FIELD_NUMBER: _ClassVar[int]
    ESCAPE_RANGE_FIELD_NUMBER: _ClassVar[int]
    HIDE_PLANE_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    MAX_STEPS_FIELD_NUMBER: _ClassVar[int]
    PLANNER_FIELD_NUMBER: _ClassVar[int]
    RUN_RADIUS_FIELD_NUMBER: _ClassVar[int]
    attempts: int
    corners: CornerSearch
    escape_range: float
    hide_plane_distance: float
    max_steps: int
    planner: Planner
    run_radius: float
    def __init__(self, planner: _Optional[_Union[Planner, str]] = ..., attempts: _Optional[int] = ..., run_radius: _Optional[float] = ..., max_steps: _Optional[int] = ..., corners: _Optional[_Union[CornerSearch, _Mapping]] = ..., hide_plane_distance: _Optional[float] = ..., escape_range: _Optional[float] = ...) -> None: ...

class Hearing(_message.Message):
    __slots__ = ["memory_seconds", "sensitivity"]
    MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SENSITIVITY_FIELD_NUMBER: _ClassVar[int]
    memory_seconds: float
    sensitivity: float
    def __init__(self, sensitivity: _Optional[float] = ..., memory_seconds: _Optional[float] = ...) -> None: ...

class Perception(_message.Message):
    __slots__ = ["damage_taken", "hearing", "identifier", "notices", "quiet", "refresh_seconds", "sight", "surroundings", "tracking"]
    DAMAGE_TAKEN_FIELD_NUMBER: _ClassVar[int]
    HEARING_FIELD_NUMBER: _ClassVar[int]
    IDENTIFIER_FIELD_NUMBER: _ClassVar[int]
    NOTICES_FIELD_NUMBER: _ClassVar[int]
    QUIET_FIELD_NUMBER: _ClassVar[int]
    REFRESH_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SIGHT_FIELD_NUMBER: _ClassVar[int]
    SURROUNDINGS_FIELD_NUMBER: _ClassVar[int]
    TRACKING_FIELD_NUMBER: _ClassVar[int]
    damage_taken: DamageTaken
    hearing: Hearing
    identifier: str
    notices: _containers.RepeatedScalarFieldContainer[Attitude]
    quiet: bool
    refresh_seconds: float
    sight: Sight
    surroundings: Surroundings
    tracking: Tracking
    def __init__(self, identifier: _Optional[str] = ..., refresh_seconds: _Optional[float] = ..., notices: _Optional[_Iterable[_Union[Attitude, str]]] = ..., quiet: bool = ..., surroundings: _Optional[_Union[Surroundings, _Mapping]] = ..., sight: _Optional[_Union[Sight, _Mapping]] = ..., tracking: _Optional[_Union[Tracking, _Mapping]] = ..., hearing: _Optional[_Union[Hearing, _Mapping]] = ..., damage_taken: _Optional[_Union[DamageTaken, _Mapping]] = ...) -> None: ...

class Profile(_message.Message):
    __slots__ = ["areas", "body", "flee", "name", "navmesh", "perceptions", "steering"]
    AREAS_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    FLEE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NAVMESH_FIELD_NUMBER: _ClassVar[int]
    PERCEPTIONS_FIELD_NUMBER: _ClassVar[int]
    STEERING_FIELD_NUMBER: _ClassVar[int]
    areas: _containers.RepeatedCompositeFieldContainer[AreaCost]
    body: Body
    flee: FleeSettings
    name: str
    navmesh: bool
    perceptions: _containers.RepeatedCompositeFieldContainer[Perception]
    steering: Steering
    def __init__(self, name: _Optional[str] = ..., body: _Optional[_Union[Body, _Mapping]] = ..., perceptions: _Optional[_Iterable[_Union[Perception, _Mapping]]] = ..., steering: _Optional[_Union[Steering, _Mapping]] = ..., flee: _Optional[_Union[FleeSettings, _Mapping]] = ..., navmesh: bool = ..., areas: _Optional[_Iterable[_Union[AreaCost, _Mapping]]] = ...) -> None: ...

class Sight(_message.Message):
    __slots__ = ["body_points", "field_of_view", "grace_seconds", "lose_range", "max_contacts", "memory_seconds", "notice_seconds", "range"]
    BODY_POINTS_FIELD_NUMBER: _ClassVar[int]
    FIELD_OF_VIEW_FIELD_NUMBER: _ClassVar[int]
    GRACE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LOSE_RANGE_FIELD_NUMBER: _ClassVar[int]
    MAX_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    NOTICE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    body_points: int
    field_of_view: float
    grace_seconds: float
    lose_range: float
    max_contacts: int
    memory_seconds: float
    notice_seconds: float
    range: float
    def __init__(self, range: _Optional[float] = ..., lose_range: _Optional[float] = ..., field_of_view: _Optional[float] = ..., body_points: _Optional[int] = ..., max_contacts: _Optional[int] = ..., grace_seconds: _Optional[float] = ..., memory_seconds: _Optional[float] = ..., notice_seconds: _Optional[float] = ...) -> None: ...

class Steering(_message.Message):
    __slots__ = ["angle_limit", "arrive_distance", "avoidance", "detour_factor", "exposed_cost", "exposed_range", "keep_facing", "no_random_turn", "pitch_limit", "step_seconds", "stop_if_blocked", "zigzag"]
    ANGLE_LIMIT_FIELD_NUMBER: _ClassVar[int]
    ARRIVE_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    AVOIDANCE_FIELD_NUMBER: _ClassVar[int]
    DETOUR_FACTOR_FIELD_NUMBER: _ClassVar[int]
    EXPOSED_COST_FIELD_NUMBER: _ClassVar[int]
    EXPOSED_RANGE_FIELD_NUMBER: _ClassVar[int]
    KEEP_FACING_FIELD_NUMBER: _ClassVar[int]
    NO_RANDOM_TURN_FIELD_NUMBER: _ClassVar[int]
    PITCH_LIMIT_FIELD_NUMBER: _ClassVar[int]
    STEP_SECONDS_FIELD_NUMBER: _ClassVar[int]
    STOP_IF_BLOCKED_FIELD_NUMBER: _ClassVar[int]
    ZIGZAG_FIELD_NUMBER: _ClassVar[int]
    angle_limit: float
    arrive_distance: float
    avoidance: Avoidance
    detour_factor: float
    exposed_cost: float
    exposed_range: float
    keep_facing: bool
    no_random_turn: bool
    pitch_limit: float
    step_seconds: float
    stop_if_blocked: bool
    zigzag: bool
    def __init__(self, step_seconds: _Optional[float] = ..., angle_limit: _Optional[float] = ..., pitch_limit: _Optional[float] = ..., detour_factor: _Optional[float] = ..., arrive_distance: _Optional[float] = ..., avoidance: _Optional[_Union[Avoidance, _Mapping]] = ..., zigzag: bool = ..., stop_if_blocked: bool = ..., keep_facing: bool = ..., no_random_turn: bool = ..., exposed_cost: _Optional[float] = ..., exposed_range: _Optional[float] = ...) -> None: ...

class Surroundings(_message.Message):
    __slots__ = ["max_contacts", "radius"]
    MAX_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    max_contacts: int
    radius: float
    def __init__(self, radius: _Optional[float] = ..., max_contacts: _Optional[int] = ...) -> None: ...

class Tracking(_message.Message):
    __slots__ = ["memory_seconds", "range"]
    MEMORY_SECONDS_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    memory_seconds: float
    range: float
    def __init__(self, range: _Optional[float] = ..., memory_seconds: _Optional[float] = ...) -> None: ...

class Attitude(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Swimming(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Planner(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
