"""A connection to a server, and its levels and worlds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ._encode import Settings, encode
from ._protobuf import parse
from ._rows import Room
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
        return self._server_info(None)

    def upload_level(self, level: Level, *, world: str | None = None) -> level_pb2.Level:
        """The same content again is a no-op. Other content replaces a level that no world uses."""
        return self._upload(level, world, replace_world=False)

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
        uploaded = self._upload(level, name, replace) if isinstance(level, Level) else None
        world = parse(world_pb2.World, self._transport.call("Worlds/CreateWorld", request, name))
        # Until a world used the level, another game was free to replace it.
        if uploaded and self.get_level(uploaded.name, world=name).digest != uploaded.digest:
            self.delete_world(name, epoch=world.epoch)
            raise WaryError("ALREADY_EXISTS", f"another game replaced level {uploaded.name!r}")
        return self._open(world)

    def open_world(self, name: str) -> World:
        """A world that is there already, such as the "default" of `wary serve FILE`."""
        for world in self._worlds(name):
            if world.name == name:
                return self._open(world)
        raise WaryError("NOT_FOUND", f"no world is named {name!r}")

    def list_worlds(self) -> list[world_pb2.World]:
        return self._worlds(None)

    def delete_world(self, name: str, *, epoch: str = "") -> None:
        """With an epoch, a world that has since taken the name is left alone."""
        request = encode(world_pb2.DeleteWorldRequest, name=name, epoch=epoch)
        self._transport.call("Worlds/DeleteWorld", request, name)

    def _upload(self, level: Level, world: str | None, replace_world: bool) -> level_pb2.Level:
        pieces = chunks(level)
        try:
            return parse(level_pb2.Level, self._transport.upload(pieces, world))
        except WaryError as error:
            if error.code != "ALREADY_EXISTS":
                raise
            users = [user for user in self._worlds(world) if user.level == level.name]
            for user in users:
                if not (replace_world and user.name == world):
                    message = f"{error.message}, and world {user.name!r} uses it"
                    raise WaryError(error.code, message) from None
        with suppress(WaryError):  # If another game came between, the upload says what matters.
            for user in users:
                self.delete_world(user.name, epoch=user.epoch)
            self.delete_level(level.name, world=world)
        return parse(level_pb2.Level, self._transport.upload(pieces, world))

    def _open(self, world: world_pb2.World) -> World:
        limits = self._server_info(world.name).limits
        return World(self._transport, world, Room(limits.max_request_bytes, limits.max_tick_rows))

    def _server_info(self, beside: str | None) -> world_pb2.ServerInfo:
        reply = self._transport.call("Worlds/GetServerInfo", b"", beside)
        return parse(world_pb2.ServerInfo, reply)

    def _worlds(self, beside: str | None) -> list[world_pb2.World]:
        reply = self._transport.call("Worlds/ListWorlds", b"", beside)
        return list(parse(world_pb2.ListWorldsResponse, reply).worlds)
