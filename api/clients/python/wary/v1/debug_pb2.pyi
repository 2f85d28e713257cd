# Written by api/generate.py: edit the protos, and run that.
# fmt: off
# flake8: noqa
# mypy: ignore-errors
from wary.v1 import level_pb2 as _level_pb2
from wary.v1 import orders_pb2 as _orders_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

CANDIDATE_SOURCE_CORNER: CandidateSource
CANDIDATE_SOURCE_ESCAPE: CandidateSource
CANDIDATE_SOURCE_HIDE_PLANE: CandidateSource
CANDIDATE_SOURCE_QUERY: CandidateSource
CANDIDATE_SOURCE_SAMPLE: CandidateSource
CANDIDATE_SOURCE_SEARCH: CandidateSource
CANDIDATE_SOURCE_STRAIGHT: CandidateSource
CANDIDATE_SOURCE_UNSPECIFIED: CandidateSource
DESCRIPTOR: _descriptor.FileDescriptor
TRACE_KIND_RAY: TraceKind
TRACE_KIND_SWEEP: TraceKind
TRACE_KIND_UNSPECIFIED: TraceKind
TRACE_KIND_WALK: TraceKind
VERDICT_BEYOND_LEASH: Verdict
VERDICT_CHOSEN: Verdict
VERDICT_CLAIMED: Verdict
VERDICT_EXPOSED: Verdict
VERDICT_FAILED_TEST: Verdict
VERDICT_NO_GAIN: Verdict
VERDICT_NO_GROUND: Verdict
VERDICT_ON_ROUTE: Verdict
VERDICT_OUTRANKED: Verdict
VERDICT_OUTSCORED: Verdict
VERDICT_PAST_THREAT: Verdict
VERDICT_THREAT_REACHES: Verdict
VERDICT_UNREACHABLE: Verdict
VERDICT_UNSEEN: Verdict
VERDICT_UNSPECIFIED: Verdict

class Candidate(_message.Message):
    __slots__ = ["position", "readings", "score", "source", "verdict"]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    position: _level_pb2.Vec3
    readings: _containers.RepeatedCompositeFieldContainer[Reading]
    score: float
    source: CandidateSource
    verdict: Verdict
    def __init__(self, position: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., source: _Optional[_Union[CandidateSource, str]] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., score: _Optional[float] = ..., readings: _Optional[_Iterable[_Union[Reading, _Mapping]]] = ...) -> None: ...

class DebugLog(_message.Message):
    __slots__ = ["candidates", "owner", "traces"]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    TRACES_FIELD_NUMBER: _ClassVar[int]
    candidates: _containers.RepeatedCompositeFieldContainer[Candidate]
    owner: int
    traces: _containers.RepeatedCompositeFieldContainer[Trace]
    def __init__(self, owner: _Optional[int] = ..., traces: _Optional[_Iterable[_Union[Trace, _Mapping]]] = ..., candidates: _Optional[_Iterable[_Union[Candidate, _Mapping]]] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ["measure", "passed", "score", "value"]
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    measure: _orders_pb2.Measure
    passed: bool
    score: float
    value: float
    def __init__(self, measure: _Optional[_Union[_orders_pb2.Measure, str]] = ..., value: _Optional[float] = ..., score: _Optional[float] = ..., passed: bool = ...) -> None: ...

class Trace(_message.Message):
    __slots__ = ["blocked", "distance", "end", "kind", "mesh", "part", "purpose", "start"]
    BLOCKED_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    blocked: bool
    distance: float
    end: _level_pb2.Vec3
    kind: TraceKind
    mesh: str
    part: str
    purpose: str
    start: _level_pb2.Vec3
    def __init__(self, purpose: _Optional[str] = ..., kind: _Optional[_Union[TraceKind, str]] = ..., start: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., end: _Optional[_Union[_level_pb2.Vec3, _Mapping]] = ..., blocked: bool = ..., distance: _Optional[float] = ..., mesh: _Optional[str] = ..., part: _Optional[str] = ...) -> None: ...

class TraceKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class CandidateSource(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
