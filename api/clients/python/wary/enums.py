"""The API's enums, to compare with arrays: `changes.kinds == Change.GAINED`."""

from enum import IntEnum


class Attitude(IntEnum):
    UNSPECIFIED = 0
    ENEMY = 1
    ALLY = 2
    NEUTRAL = 3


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


class RouteStatus(IntEnum):
    UNSPECIFIED = 0
    WHOLE = 1
    PARTIAL = 2
    NAVMESH_PENDING = 3
    NO_NAVMESH = 4
    OFF_NAVMESH = 5
    OBSTRUCTED = 6
