"""A client for Wary that takes and returns NumPy arrays. See docs/clients.md."""

from ._encode import Settings
from ._transport import Tls
from .client import Client
from .enums import Attitude, Change, Channel, Measure, MoveState, RouteStatus, Swimming
from .errors import WaryError, WorldLostError
from .level import DOOM, GODOT, UNITY, UNREAL, Frame, Level, Mesh, Terrain, box_between
from .queries import (
    Avoidances,
    Covers,
    FleePlan,
    FoundPath,
    Headings,
    Hits,
    Overlaps,
    Passage,
    Positions,
)
from .reply import Changes, Crossing, Moves, Reply
from .world import World

__all__ = [
    "Attitude",
    "Avoidances",
    "Change",
    "Changes",
    "Channel",
    "Client",
    "Covers",
    "Crossing",
    "DOOM",
    "FleePlan",
    "FoundPath",
    "Frame",
    "GODOT",
    "Headings",
    "Hits",
    "Level",
    "Measure",
    "Mesh",
    "MoveState",
    "Moves",
    "Overlaps",
    "Passage",
    "Positions",
    "Reply",
    "RouteStatus",
    "Settings",
    "Swimming",
    "Terrain",
    "Tls",
    "UNITY",
    "UNREAL",
    "WaryError",
    "World",
    "WorldLostError",
    "box_between",
]
