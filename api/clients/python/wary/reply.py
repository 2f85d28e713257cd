"""A tick's reply. Arrays in one object pair by row; docs/reference.md describes each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import Bools, Floats, Ids
from ._decode import Enums, bools, fixed, varints, view, xyz
from .v1 import blackboard_pb2, debug_pb2, tick_pb2


@dataclass(frozen=True, eq=False)
class Moves:
    """Where NPCs should go. Only a pose moves them."""

    ids: Ids
    positions: Floats  # (n, 3), as are the next three.
    velocities: Floats
    facings: Floats
    goals: Floats
    states: Enums  # MoveState.
    routes: Enums  # RouteStatus.

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True, eq=False)
class Changes:
    """What changed under one blackboard key, in order."""

    owners: Ids
    subjects: Ids
    kinds: Enums  # Change.
    attitudes: Enums  # Attitude.
    positions: Floats  # (n, 3).
    strengths: Floats
    tags: Sequence[str]  # These three are empty unless some row is an event.
    instigators: Ids
    instigated: Bools

    def __len__(self) -> int:
        return len(self.owners)


class _ChangesByKey(dict[str, Changes]):
    def __missing__(self, key: str) -> Changes:
        return _changes(view(blackboard_pb2.Changes, b""))


@dataclass(frozen=True, eq=False)
class Reply:
    time: float  # Of the tick that this answers.
    sequence: int
    changes: dict[str, Changes]  # By key. A key under which nothing changed gives no rows.
    moves: Moves
    blackboards: dict[int, blackboard_pb2.Blackboard]  # By owner.
    debug: dict[int, debug_pb2.DebugLog]  # By owner.
    rejected: Sequence[tick_pb2.Rejection]  # Rows that were skipped.
    more_rejected: int
    warnings: Sequence[str]  # About this tick's profiles.
    stats: tick_pb2.TickStats


def read_reply(data: bytes, time: float) -> Reply:
    packed = view(tick_pb2.TickResponse, data)
    changes = _ChangesByKey((group.key, _changes(group)) for group in packed.changes)
    moves = _moves(packed.moves)
    packed.ClearField("changes")
    packed.ClearField("moves")
    rest = tick_pb2.TickResponse.FromString(packed.SerializeToString())
    return Reply(
        time=time,
        sequence=rest.sequence,
        changes=changes,
        moves=moves,
        blackboards={board.owner: board for board in rest.blackboards},
        debug={log.owner: log for log in rest.debug},
        rejected=rest.rejected,
        more_rejected=rest.more_rejected,
        warnings=rest.warnings,
        stats=rest.stats,
    )


def _moves(packed: Any) -> Moves:
    states, routes = varints(packed.states), varints(packed.routes)
    return Moves(
        ids=fixed(packed.ids, "<u8"),
        positions=xyz(packed.positions),
        velocities=xyz(packed.velocities),
        facings=xyz(packed.facings),
        goals=xyz(packed.goals),
        states=states,
        routes=routes if len(routes) else np.zeros_like(states),
    )


def _changes(packed: Any) -> Changes:
    return Changes(
        owners=fixed(packed.owners, "<u8"),
        subjects=fixed(packed.subjects, "<u8"),
        kinds=varints(packed.kinds),
        attitudes=varints(packed.attitudes),
        positions=xyz(packed.positions),
        strengths=fixed(packed.strengths, "<f4"),
        tags=packed.tags,
        instigators=fixed(packed.instigators, "<u8"),
        instigated=bools(packed.instigated),
    )
