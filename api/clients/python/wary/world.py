"""A world's ticks, on a stream."""

from __future__ import annotations

import re
from collections import deque
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._arrays import ids
from ._clock import to_game_time
from ._encode import encode
from ._pending import Pending, Roster
from ._rows import Room, Tables, cut, to_request
from ._transport import Stream, Transport
from .batch import Batch
from .errors import WaryError, WorldLostError
from .queries import Queries
from .reply import Reply, join_replies, read_reply
from .v1 import world_pb2
from .v1.tick_pb2 import TickRequest

# How a stream ends when its connection, or a proxy's, breaks.
_BROKEN = ("UNAVAILABLE", "CANCELLED", "INTERNAL", "UNKNOWN")
_LOST = ("NOT_FOUND", "FAILED_PRECONDITION")
_BEHIND = re.compile(r"time: runs backwards by (\S+) s")
_HEADING_BYTES = 1024  # At most, for a request's names, numbers and the tags of its lists.


@dataclass
class _Sent:
    time: float  # The game's.
    server_time: float
    options: bytes
    pending: Pending  # Which the pieces came from.
    pieces: deque[Tables]  # Not yet answered. The first is on its way.
    in_doubt: bool = False  # That one went unanswered once, and so may have been applied.


class World(Batch, Queries):
    """Made by a Client. One thread at a time may add rows and tick."""

    def __init__(self, transport: Transport, world: world_pb2.World, room: Room = Room()) -> None:
        Batch.__init__(self)
        Queries.__init__(self, transport, world.name)
        self.epoch: str = world.epoch
        self.warnings: list[str] = list(world.warnings)
        self._room = room
        self._sequence: int = world.sequence
        self._server_time: float | None = None  # Of the last request that was applied.
        self._roster = Roster(set(), has_strangers=world.entities > 0)
        self._stream: Stream | None = None
        self._unanswered: _Sent | None = None
        self._replies: list[Reply] = []  # To pieces, until a tick's last.

    def tick(
        self,
        time: float,
        *,
        blackboards_of: ArrayLike | None = None,
        debug_of: ArrayLike | None = None,
        trace_budget: int | None = None,
        resync: bool = False,
    ) -> Reply:
        """`send`, then `receive`. `time` is the game's clock, in seconds. If it has gone back, no
        time passes in this tick, and the world carries on from there."""
        self.send(
            time,
            blackboards_of=blackboards_of,
            debug_of=debug_of,
            trace_budget=trace_budget,
            resync=resync,
        )
        return self.receive()

    def send(
        self,
        time: float,
        *,
        blackboards_of: ArrayLike | None = None,
        debug_of: ArrayLike | None = None,
        trace_budget: int | None = None,
        resync: bool = False,
    ) -> bool:
        """Starts a tick of the rows so far, and does not wait. While an earlier tick is unanswered
        it returns False instead, and the rows wait for the next."""
        if self._unanswered is not None:
            return False
        asked = {"blackboards_of": blackboards_of, "debug_of": debug_of}
        lists = {name: ids(value, name) for name, value in asked.items() if value is not None}
        options = TickRequest(trace_budget=trace_budget, resync=resync).SerializeToString()
        options += encode(TickRequest, **lists)
        server_time = self._clock.advance(time)

        pending, self._pending = self._pending, Pending()
        pending.settle(self._roster)
        whole = Room(self._room.bytes - _HEADING_BYTES, self._room.rows)
        beside = Room(whole.bytes - len(options), whole.rows - sum(map(len, lists.values())))
        if beside.bytes < whole.bytes / 2 or beside.rows < whole.rows / 2:
            pieces = cut(pending.take(whole), whole)
            pieces.append({})  # The options go by themselves.
        else:
            pieces = cut(pending.take(beside), beside)
        self._unanswered = _Sent(time, server_time, options, pending, deque(pieces))
        self._write(self._unanswered)
        return True

    def receive(self) -> Reply:
        """Waits for the reply to the tick that was sent.

        If no answer comes, the tick stays unanswered, and the next call sends it again; the server
        applies it once. If the server refuses it whole, its rows return to the batch.
        """
        sent = self._unanswered
        if sent is None:
            raise RuntimeError("no tick has been sent")
        try:
            while self._receive_piece(sent):
                self._write(sent)
        except WaryError as failure:
            if not sent.in_doubt or failure.code in (*_LOST, "INVALID_ARGUMENT"):
                sent.pending.put_back(sent.pieces, later=self._pending)
                sent.pieces.clear()
                self._unanswered, self._pending = None, sent.pending
            self._pending.settle(self._roster.after(sent.pieces))
            self._pending.thin()
            raise
        replies, self._replies, self._unanswered = self._replies, [], None
        to_game_time(replies[-1].blackboards.values(), self._clock.offset)
        return join_replies(replies, sent.pending.rejected)

    def close(self) -> None:
        """Ends the stream. The world stays on the server, and a later tick opens another."""
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def __del__(self) -> None:
        self.close()

    def _receive_piece(self, sent: _Sent) -> bool:
        """Returns whether there is more to send."""
        reply = read_reply(self._read(sent), sent.time)
        if reply.rejected and (refusal := reply.rejected[0]).whole_tick:
            # Only thus does a world that was opened tell its time, and to seven digits.
            if behind := _BEHIND.match(refusal.reason):
                sent.server_time = self._clock.skip(float(behind[1]) * (1 + 1e-6))
                self._server_time = None
                return True
            error = WorldLostError if refusal.code in _LOST else WaryError
            raise error(refusal.code, refusal.reason)
        self._sequence += 1
        self._server_time = self._time_of_piece(sent)
        piece, sent.in_doubt = sent.pieces.popleft(), False
        self._roster.apply(piece)
        for rejection in reply.rejected:
            if rejection.field in piece:
                rejection.row = int(piece[rejection.field]["row"][rejection.row])
        self._replies.append(reply)
        return bool(sent.pieces)

    def _time_of_piece(self, sent: _Sent) -> float:
        """Time passes in the last piece, when the world is whole."""
        is_last = len(sent.pieces) == 1
        return sent.server_time if is_last or self._server_time is None else self._server_time

    def _write(self, sent: _Sent) -> Stream:
        head = TickRequest(
            world=self.name,
            epoch=self.epoch,
            sequence=self._sequence + 1,
            time=self._time_of_piece(sent),
            trace_budget=None if len(sent.pieces) == 1 else 0,
        ).SerializeToString()
        options = sent.options if len(sent.pieces) == 1 else b""
        if self._stream is None:
            self._stream = self._transport.stream_ticks(self.name)
        self._stream.send(head + options + to_request(sent.pieces[0]))
        return self._stream

    def _read(self, sent: _Sent, again: bool = True) -> bytes:
        try:
            return (self._stream or self._write(sent)).receive()
        except WaryError as error:
            self.close()
            sent.in_doubt |= error.code in (*_BROKEN, "DEADLINE_EXCEEDED")
            if again and error.code in _BROKEN:  # It may have broken while idle.
                return self._read(sent, again=False)
            raise
