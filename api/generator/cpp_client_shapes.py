"""Which messages the C++ client has structs for, and where a struct is not just its message.

Programs initialise these structs by position, so a member's name and place never change. They are
in the order of the fields' numbers, so a new one comes last. A message that one of these comes to
hold needs no line here.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from . import settings
from .schema import Enum, Field, Message, Schema


@dataclass(frozen=True)
class Pairs:
    """Two lists of xyz, which the struct has as one list of pairs."""

    member: str
    struct: str
    fields: tuple[str, str]


@dataclass(frozen=True)
class Shape:
    name: str = ""
    about: str = ""
    omit: tuple[str, ...] = ()
    first: tuple[str, ...] = ()  # These lead, in this order.
    not_converted: tuple[str, ...] = ()
    not_optional: tuple[str, ...] = ()  # These start at their defaults, and are always sent.
    starts_at: dict[str, str] = dataclasses.field(default_factory=dict)  # Not the enum's first.
    pairs: Pairs | None = None
    one_row: bool = False  # The message has a column for each member, named in the plural.
    given_if: dict[str, str] = dataclasses.field(default_factory=dict)  # By a column of bools.


SEGMENT, ENCOUNTER = ("starts", "ends"), ("positions", "threats")
SHAPES = {
    "Frame": Shape(not_optional=("units_per_meter",)),
    "Mesh": Shape(
        about="Triangles, which block from both sides.", not_converted=("vertices", "indices")
    ),
    "Terrain": Shape(not_converted=("heights",)),
    "Part": Shape(omit=("remove",)),
    "Link": Shape(omit=("remove",)),
    "Volume": Shape(omit=("remove",)),
    "Perception": Shape(first=("kind",)),
    # Naming the escape planner asks for a bake, which leaving it to the server does not.
    "FleeSettings": Shape(starts_at={"planner": "PLANNER_UNSPECIFIED"}),
    "Order": Shape(omit=("npc", "steering")),  # Nothing is left but the variant.
    "Moves": Shape(
        "Move",
        "Advice: only a pose from the game moves an entity.",
        omit=("crossings",),
        one_row=True,
    ),
    "Changes": Shape(
        "Change",
        "One change to a blackboard.",
        omit=("instigated",),
        first=("owners",),
        one_row=True,
        given_if={"instigators": "instigated"},
    ),
    "Candidate": Shape(starts_at={"source": "CANDIDATE_SOURCE_SAMPLE"}),
    "TickStats": Shape(
        omit=("phase_seconds",), first=("traces", "deferred", "changes_pending", "events_dropped")
    ),
    "RaycastRequest": Shape(pairs=Pairs("rays", "Segment", SEGMENT)),
    "SweepRequest": Shape(pairs=Pairs("segments", "Segment", SEGMENT)),
    "FindPathRequest": Shape(pairs=Pairs("trips", "Segment", ("starts", "goals"))),
    "FindClearHeadingRequest": Shape(pairs=Pairs("walkers", "Bearing", ("positions", "headings"))),
    "FindCoverRequest": Shape(pairs=Pairs("encounters", "Encounter", ENCOUNTER)),
    "PlanFleeRequest": Shape(pairs=Pairs("encounters", "Encounter", ENCOUNTER)),
    "AvoidObstaclesResponse": Shape("AvoidanceTarget", one_row=True),
}
ENUM_NAMES = {"Change": "ChangeKind"}
# Other enums lack their UNSPECIFIED, unless that is some field's default.
ZERO_NAMES = {
    "Attitude": "kNone",
    "RouteStatus": "kNone",
    "Channel": "kAllButSky",
    "Planner": "kDefault",
}


@dataclass(frozen=True)
class Header:
    name: str
    includes: str  # The header before it, with whatever is written by hand on top of that.
    about: str
    sent: list[Message]
    received: list[Message]


def headers(schema: Schema) -> list[Header]:
    """A type goes in the first that needs it."""

    def named(names: str) -> list[Message]:
        return [schema.messages[name] for name in names.split()]

    return [
        Header(
            "level_types.h",
            "",
            "What levels are made of.",
            named("Vec3 Frame Mesh Terrain Part Link Volume"),
            [],
        ),
        Header(
            "profile.h",
            "level.h",
            "What a kind of NPC is. An absent setting takes its default, and 0 means 0. Metres "
            "here scale to the level's units.",
            named("Relation Profile"),
            [],
        ),
        Header(
            "rows.h",
            "profile.h",
            "What a game tells Wary between ticks.",
            named("Spawn Update Noise Damage Report Order"),
            [],
        ),
        Header(
            "news_types.h",
            "rows.h",
            "What News holds. A later server may send a value that an enum here does not name.",
            [],
            named("Moves Crossing Changes Blackboard DebugLog TickStats"),
        ),
        Header(
            "query_types.h",
            "news.h",
            "Queries, and the rows of their answers.",
            settings.queries(schema),
            named("AvoidObstaclesResponse FleePlan FoundPath"),
        ),
    ]


def shape_of(message: Message) -> Shape:
    return SHAPES.get(message.name, Shape())


def name_of(item: Message | Enum) -> str:
    if isinstance(item, Enum):
        return ENUM_NAMES.get(item.name, item.name)
    return shape_of(item).name or item.name.removesuffix("Request")


def fields_of(message: Message) -> list[Field]:
    """Those that the struct has, in its order. The client names the world itself."""
    shape = shape_of(message)
    omit = (*shape.omit, "world") if message.name.endswith("Request") else shape.omit
    places = {name: place for place, name in enumerate(shape.first)}
    kept = [field for field in message.fields if field.name not in omit]
    return sorted(kept, key=lambda it: (places.get(it.oneof or it.name, len(places)), it.number))
