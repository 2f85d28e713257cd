"""A connection to a server, and its levels and worlds."""

from __future__ import annotations

from collections.abc import Sequence

from ._encode import Settings, encode
from ._protobuf import parse
from ._transport import Tls, Transport
from .errors import WaryError
from .level import Level, chunks
from .v1 import level_pb2, world_pb2
from .world import World


class Client:
    """Connects at the first call, and again as needed. Any thread may use it.

    `address` is HOST:PORT or unix:PATH, and `timeout` bounds each call, in seconds. Behind a pool,
    a level lives on the server of some world: name that in a level call's `world`.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:7451",
        *,
        token: str | None = None,
        tls: Tls | None = None,
        timeout: float = 60,
    ) -> None:
        self._transport = Transport(address, token, tls, timeout)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends every call. Levels and worlds stay on the server."""
        self._transport.close()

    def wait_until_ready(self) -> None:
        """Waits for a server that is starting. Other calls fail at once when there is none."""
        self._transport.wait_until_ready()

    def get_server_info(self) -> world_pb2.ServerInfo:
        return parse(world_pb2.ServerInfo, self._transport.call("Worlds/GetServerInfo", b""))

    def upload_level(self, level: Level, *, world: str | None = None) -> level_pb2.Level:
        """The same content again is a no-op."""
        return parse(level_pb2.Level, self._transport.upload(chunks(level), world))

    def get_level(self, name: str, *, world: str | None = None) -> level_pb2.Level:
        request = encode(level_pb2.GetLevelRequest, name=name)
        return parse(level_pb2.Level, self._transport.call("Worlds/GetLevel", request, world))

    def list_levels(self) -> list[level_pb2.Level]:
        reply = self._transport.call("Worlds/ListLevels", b"")
        return list(parse(level_pb2.ListLevelsResponse, reply).levels)

    def delete_level(self, name: str, *, world: str | None = None) -> None:
        request = encode(level_pb2.DeleteLevelRequest, name=name)
        self._transport.call("Worlds/DeleteLevel", request, world)

    def create_world(
        self,
        name: str,
        level: Level | str,
        *,
        profiles: Sequence[Settings] = (),
        relations: Sequence[Settings] = (),
        seed: int = 0,
        replace: bool = False,
    ) -> World:
        """`level` is one to upload first, or the name of one that the server has."""
        request = encode(
            world_pb2.CreateWorldRequest,
            name=name,
            level=level.name if isinstance(level, Level) else level,
            profiles=profiles,
            relations=relations,
            seed=seed,
            replace=replace,
        )
        if isinstance(level, Level):
            self.upload_level(level, world=name)
        reply = self._transport.call("Worlds/CreateWorld", request, name)
        return World(self._transport, parse(world_pb2.World, reply))

    def open_world(self, name: str) -> World:
        """A world that is there already, such as the "default" of `wary serve FILE`."""
        for world in self._worlds(name):
            if world.name == name:
                return World(self._transport, world)
        raise WaryError("NOT_FOUND", f"no world is named {name!r}")

    def list_worlds(self) -> list[world_pb2.World]:
        return self._worlds(None)

    def delete_world(self, name: str, *, epoch: str = "") -> None:
        """With an epoch, a world that has since taken the name is left alone."""
        request = encode(world_pb2.DeleteWorldRequest, name=name, epoch=epoch)
        self._transport.call("Worlds/DeleteWorld", request, name)

    def _worlds(self, beside: str | None) -> list[world_pb2.World]:
        reply = self._transport.call("Worlds/ListWorlds", b"", beside)
        return list(parse(world_pb2.ListWorldsResponse, reply).worlds)
