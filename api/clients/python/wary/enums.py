# Written by api/generate.py: edit the protos, and run that.
"""The API's enums, to compare with arrays: `changes.kinds == Change.GAINED`."""

from enum import IntEnum


class Attitude(IntEnum):
    UNSPECIFIED = 0
    ENEMY = 1
    ALLY = 2
    NEUTRAL = 3


class Axis(IntEnum):
    UNSPECIFIED = 0
    Y = 1
    Z = 2


class CandidateSource(IntEnum):
    UNSPECIFIED = 0
    HIDE_PLANE = 1
    CORNER = 2
    SAMPLE = 3
    STRAIGHT = 4
    ESCAPE = 5
    QUERY = 6
    SEARCH = 7


class Change(IntEnum):
    UNSPECIFIED = 0
    GAINED = 1
    LOST = 2
    FORGOTTEN = 3
    ATTITUDE = 4
    EVENT = 5


class Channel(IntEnum):
    UNSPECIFIED = 0
    SIGHT = 1
    MOVEMENT = 2


class Measure(IntEnum):
    UNSPECIFIED = 0
    DISTANCE_TO_TARGET = 1
    ROUTE_LENGTH = 2
    SEEN = 3
    LINE_OF_FIRE = 4
    ROUTE_EXPOSURE = 5
    LEAD = 6
    FLANK = 7
    HEIGHT = 8
    RANDOM = 9


class MoveState(IntEnum):
    UNSPECIFIED = 0
    MOVING = 1
    TO_COVER = 2
    HIDDEN = 3
    DETOURING = 4
    ARRIVED = 5
    CORNERED = 6
    BLOCKED = 7
    NO_TARGET = 8
    DRIFTING = 9
    WAITING = 10
    CROSSING = 11


class Planner(IntEnum):
    UNSPECIFIED = 0
    SAMPLE = 1
    STRAIGHT = 2
    ESCAPE = 3


class RouteStatus(IntEnum):
    UNSPECIFIED = 0
    WHOLE = 1
    PARTIAL = 2
    NAVMESH_PENDING = 3
    NO_NAVMESH = 4
    OFF_NAVMESH = 5
    OBSTRUCTED = 6


class Swimming(IntEnum):
    UNSPECIFIED = 0
    CAN = 1
    ONLY = 2


class TraceKind(IntEnum):
    UNSPECIFIED = 0
    RAY = 1
    SWEEP = 2
    WALK = 3


class Verdict(IntEnum):
    UNSPECIFIED = 0
    CHOSEN = 1
    OUTRANKED = 2
    NO_GROUND = 3
    EXPOSED = 4
    UNREACHABLE = 5
    THREAT_REACHES = 6
    CLAIMED = 7
    NO_GAIN = 8
    PAST_THREAT = 9
    BEYOND_LEASH = 10
    ON_ROUTE = 11
    FAILED_TEST = 12
    OUTSCORED = 13
    UNSEEN = 14
