"""A world's ticks, on a stream."""

from __future__ import annotations

from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._arrays import ids
from ._encode import encode
from ._transport import Stream, Transport
from .batch import Batch
from .errors import WaryError, WorldLostError
from .queries import Queries
from .reply import Reply, read_reply
from .v1 import world_pb2
from .v1.tick_pb2 import TickRequest

# How a stream ends when its connection, or a proxy's, breaks.
_BROKEN = ("UNAVAILABLE", "CANCELLED", "INTERNAL", "UNKNOWN")
_LOST = ("NOT_FOUND", "FAILED_PRECONDITION")


@dataclass
class _Sent:
    time: float
    rows: list[bytes]
    request: bytes
    in_doubt: bool = False  # It went unanswered once, and so may have been applied.


class World(Batch, Queries):
    """Made by a Client. One thread at a time may add rows and tick."""

    def __init__(self, transport: Transport, world: world_pb2.World) -> None:
        Batch.__init__(self)
        Queries.__init__(self, transport, world.name)
        self.epoch: str = world.epoch
        self.warnings: list[str] = list(world.warnings)
        self._sequence: int = world.sequence
        self._stream: Stream | None = None
        self._unanswered: _Sent | None = None

    def tick(
        self,
        time: float,
        *,
        blackboards_of: ArrayLike | None = None,
        debug_of: ArrayLike | None = None,
        trace_budget: int | None = None,
        resync: bool = False,
    ) -> Reply:
        """`send`, then `receive`. `time` is the game's clock, in seconds."""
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
        head = TickRequest(
            world=self.name,
            epoch=self.epoch,
            sequence=self._sequence + 1,
            time=time,
            trace_budget=trace_budget,
            resync=resync,
        ).SerializeToString()
        if blackboards_of is not None:
            head += encode(TickRequest, blackboards_of=ids(blackboards_of, "blackboards_of"))
        if debug_of is not None:
            head += encode(TickRequest, debug_of=ids(debug_of, "debug_of"))
        self._unanswered = _Sent(time, self._rows, b"".join([head, *self._rows]))
        self._rows = []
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
            reply = read_reply(self._read(sent), sent.time)
            for rejection in reply.rejected[:1]:
                if rejection.whole_tick:
                    error = WorldLostError if rejection.code in _LOST else WaryError
                    raise error(rejection.code, rejection.reason)
        except WaryError as failure:
            if not sent.in_doubt or failure.code in (*_LOST, "INVALID_ARGUMENT"):
                self._unanswered = None
                self._rows[:0] = sent.rows
            raise
        self._unanswered = None
        self._sequence += 1
        return reply

    def close(self) -> None:
        """Ends the stream. The world stays on the server, and a later tick opens another."""
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def __del__(self) -> None:
        self.close()

    def _write(self, sent: _Sent) -> Stream:
        if self._stream is None:
            self._stream = self._transport.stream_ticks(self.name)
        self._stream.send(sent.request)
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
