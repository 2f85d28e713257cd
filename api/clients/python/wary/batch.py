"""The rows of a world's next tick."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._encode import Settings, encode, encode_rows
from .enums import Attitude
from .v1.tick_pb2 import TickRequest


class Batch:
    """Gathers what happened since the last tick. Arrays are copied, so they may be used again.

    A number may be an array of shape (n,), and a point one of (n, 3), at any depth of a dict. That
    makes n rows, which share the other values. None leaves a field out. The server applies a tick's
    rows by kind, whatever order they were added in: despawns, then spawns, updates, poses, orders.
    """

    def __init__(self) -> None:
        self._rows: list[bytes] = []  # TickRequests, which merge when joined.

    def set_profile(self, profile: Settings) -> None:
        """Adds or replaces a profile."""
        self._rows.append(encode(TickRequest, profiles=[profile]))

    def set_relation(
        self, team: ArrayLike, toward: ArrayLike, attitude: Attitude | ArrayLike
    ) -> None:
        """Sets how one team regards another."""
        self._add("relations", team=team, toward=toward, attitude=attitude)

    def spawn(
        self,
        id: ArrayLike,
        position: ArrayLike | None = None,
        facing: ArrayLike | None = None,
        *,
        profile: str | None = None,
        team: ArrayLike | None = None,
        squad: ArrayLike | None = None,
    ) -> None:
        """Adds entities. A position is a body's feet."""
        self._add(
            "spawns",
            id=id,
            position=position,
            facing=facing,
            profile=profile,
            team=team,
            squad=squad,
        )

    def despawn(self, id: ArrayLike) -> None:
        self._rows.append(encode(TickRequest, despawns=_arrays.ids(id, "id")))

    def update(
        self,
        id: ArrayLike,
        *,
        profile: str | None = None,
        team: ArrayLike | None = None,
        squad: ArrayLike | None = None,
        leave_squad: ArrayLike | None = None,
        height: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        visibility: ArrayLike | None = None,
        perceptions: Sequence[Settings] | None = None,
        drop_perceptions: Sequence[str] | None = None,
    ) -> None:
        """Changes entities without a respawn."""
        self._add(
            "updates",
            id=id,
            profile=profile,
            team=team,
            squad=squad,
            leave_squad=leave_squad,
            height=height,
            speed=speed,
            visibility=visibility,
            perceptions=perceptions,
            drop_perceptions=drop_perceptions,
        )

    def pose(self, id: ArrayLike, position: ArrayLike, facing: ArrayLike | None = None) -> None:
        """Moves entities, a position each. They may share a facing; with none, they keep theirs."""
        ids, positions = _arrays.ids(id, "id"), _arrays.triples(position, "position")
        # Zeros, and not an empty list, so that these rows can be joined to others.
        facings = _arrays.triples((0, 0, 0) if facing is None else facing, "facing")
        counts = {"id": len(ids), "position": len(positions)}
        if len(facings) == 1:
            facings = np.broadcast_to(facings, positions.shape)
        else:
            counts["facing"] = len(facings)
        if len(set(counts.values())) > 1:
            raise _arrays.rows_differ(counts)
        poses = {"ids": ids, "positions": positions, "facings": facings}
        self._rows.append(encode(TickRequest, poses=poses))

    def teleport(self, id: ArrayLike, position: ArrayLike, facing: ArrayLike | None = None) -> None:
        """A pose from which no velocity is inferred."""
        self.pose(id, position, facing)
        self._rows.append(encode(TickRequest, poses={"teleported": _arrays.ids(id, "id")}))

    def set_part(
        self,
        name: str,
        *,
        mesh: str | None = None,
        transform: ArrayLike | None = None,
        enabled: bool | None = None,
    ) -> None:
        """Adds or changes a door, a lift or a crate. The transform is 3 by 4."""
        matrix = None if transform is None else _arrays.numbers(transform, "<f4", "transform")
        if matrix is not None and matrix.shape not in ((3, 4), (12,)):
            raise ValueError(f"transform: must have shape (3, 4), not {matrix.shape}")
        part = dict(name=name, mesh=mesh, transform=matrix, enabled=enabled)
        self._rows.append(encode(TickRequest, parts=[part]))

    def remove_part(self, name: str) -> None:
        self._rows.append(encode(TickRequest, parts=[{"name": name, "remove": True}]))

    def noise(
        self,
        *,
        range: ArrayLike,
        source: ArrayLike | None = None,
        position: ArrayLike | None = None,
        tag: str | None = None,
    ) -> None:
        self._add("noises", range=range, source=source, position=position, tag=tag)

    def damage(
        self,
        victim: ArrayLike,
        *,
        amount: ArrayLike | None = None,
        causer: ArrayLike | None = None,
        instigator: ArrayLike | None = None,
        from_: ArrayLike | None = None,
        impulse: ArrayLike | None = None,
        tag: str | None = None,
    ) -> None:
        who = {"victim": victim, "causer": causer, "instigator": instigator, "from": from_}
        self._add("damages", amount=amount, impulse=impulse, tag=tag, **who)

    def report(
        self,
        owner: ArrayLike,
        key: str,
        subject: ArrayLike,
        *,
        position: ArrayLike | None = None,
        strength: ArrayLike | None = None,
        memory_seconds: ArrayLike | None = None,
    ) -> None:
        """Writes to blackboards from a sense of the game's own."""
        sensed = {"position": position, "strength": strength, "memory_seconds": memory_seconds}
        self._add("reports", owner=owner, key=key, subject=subject, **sensed)

    def focus(self, npc: ArrayLike, subject: ArrayLike | None) -> None:
        """Sets whom tracking follows. None is nobody."""
        self._add("focus", npc=npc, subject=subject)

    def order(
        self,
        npc: ArrayLike,
        *,
        flee: Settings | None = None,
        move_to: Settings | None = None,
        chase: Settings | None = None,
        stop: Settings | None = None,
        steering: Settings | None = None,
    ) -> None:
        """Gives one kind of order: `move_to={"position": goals}`, `stop={}`."""
        kinds = {"flee": flee, "move_to": move_to, "chase": chase, "stop": stop}
        self._add("orders", npc=npc, steering=steering, **kinds)

    def discard(self) -> None:
        """Drops the rows that have not been sent."""
        self._rows.clear()

    def _add(self, name: str, /, **fields: Any) -> None:
        self._rows.append(encode_rows(TickRequest, name, **fields))
