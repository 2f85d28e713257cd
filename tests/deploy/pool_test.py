"""Games behind deploy/haproxy.cfg."""

import queue
import signal
import subprocess
from urllib.parse import quote

import grpc
import pytest
from google.protobuf import descriptor_pb2, message_factory
from pool import TOKEN, Pool, post
from support import DEPLOY, HAPROXY, PATIENCE, ROOT, wait_until

WORLDS = [f"match-{number}" for number in range(10)] + ["Größe, 50% / 世界"]


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    path = tmp_path_factory.mktemp("protos") / "set"
    subprocess.check_call(
        ["protoc", "-I", ROOT / "api", "--include_imports", "-o", path, "wary/v1/service.proto"]
    )
    files = descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes()).file
    return {
        name.removeprefix("wary.v1."): kind
        for name, kind in message_factory.GetMessages(files).items()
    }


class Game:
    """One world's calls. All games share a connection, so routing cannot be by connection."""

    def __init__(self, channel, messages, world):
        self.channel, self.messages, self.world = channel, messages, world
        self.header = quote(world, safe="")

    def call(self, shape, method, request, reply):
        metadata = [("authorization", f"Bearer {TOKEN}")]
        metadata += [("wary-world", self.header)] if self.header else []
        return getattr(self.channel, shape)(
            f"/wary.v1.Worlds/{method}",
            lambda message: message.SerializeToString(),
            self.messages[reply].FromString,
        )(request, metadata=metadata, timeout=PATIENCE)

    def set_up(self):
        """The level is this world's alone, so the world can only be made where its upload went."""
        floor = {"vertices": [0, 0, 0, 0, 0, 9, 9, 0, 0], "indices": [0, 1, 2]}
        chunk = self.messages["LevelChunk"](name=self.world, meshes=[floor])
        self.call("stream_unary", "UploadLevel", iter([chunk]), "Level")
        request = self.messages["CreateWorldRequest"](name=self.world, level=self.world)
        self.epoch = self.call("unary_unary", "CreateWorld", request, "World").epoch

    def tick_request(self, **fields):
        return self.messages["TickRequest"](world=self.world, epoch=self.epoch, **fields)

    def tick(self):
        return self.call("unary_unary", "Tick", self.tick_request(), "TickResponse")

    def open_stream(self):
        self.requests = queue.Queue()
        requests = iter(self.requests.get, None)
        self.replies = self.call("stream_stream", "StreamTicks", requests, "TickResponse")

    def stream_tick(self, **fields):
        self.requests.put(self.tick_request(**fields))
        return next(self.replies)


@pytest.fixture
def pool(folder, start):
    return Pool(folder, start)


@pytest.fixture
def games(pool, messages):
    with grpc.insecure_channel(pool.grpc, [("grpc.default_authority", "localhost")]) as channel:
        games = [Game(channel, messages, world) for world in WORLDS]
        for game in games:
            game.set_up()
            game.open_stream()
            assert not game.stream_tick().rejected
        yield games
        for game in games:
            game.requests.put(None)


def failure(call):
    with pytest.raises(grpc.RpcError) as caught:
        call()
    return caught.value


def http_tick(pool, game):
    return post(pool.http, "Tick", {"world": game.world, "epoch": game.epoch}, game.header)


def test_the_file_as_it_ships_is_valid():
    subprocess.check_call([HAPROXY, "-c", "-dW", "-f", DEPLOY / "haproxy.cfg"])


def test_worlds_spread_and_every_kind_of_call_finds_its_own(pool, games, messages):
    first, second = pool.worlds_on("wary1"), pool.worlds_on("wary2")
    assert first and second and sorted([*first, *second]) == sorted(WORLDS)
    for game in games:
        assert not game.tick().rejected
        assert http_tick(pool, game)[0] == 200
    # Far larger than HAProxy's buffers, both ways.
    ids = range(20_000)
    reply = games[0].stream_tick(
        spawns=[{"id": i, "position": {}} for i in ids], blackboards_of=ids
    )
    assert len(reply.blackboards) == len(ids)

    nameless = Game(games[0].channel, messages, "")
    refusal = failure(nameless.set_up)
    assert refusal.code() == grpc.StatusCode.INVALID_ARGUMENT and "wary-world" in refusal.details()
    status, refusal = post(pool.http, "ListWorlds", {})
    assert status == 400 and "wary-world" in refusal["message"]
    assert post(pool.http, "GetServerInfo", {})[0] == 200


def lose_wary1(pool, games, how):
    lost = pool.worlds_on("wary1")
    pool.servers["wary1"].send_signal(how)
    for game in games:
        if game.world in lost:
            assert failure(game.stream_tick).code() != grpc.StatusCode.DEADLINE_EXCEEDED
            game.requests.put(None)
            wait_until(lambda: failure(game.tick).code() == grpc.StatusCode.NOT_FOUND, "it moves")
            game.set_up()
            game.open_stream()
        assert not game.stream_tick().rejected
    assert pool.worlds_on("wary2") == set(WORLDS)


def test_only_a_dead_servers_worlds_move(pool, games):
    lose_wary1(pool, games, signal.SIGKILL)


def test_a_hung_servers_worlds_move_and_neither_its_return_nor_a_reload_moves_them(pool, games):
    lose_wary1(pool, games, signal.SIGSTOP)
    pool.await_state("wary1", "DOWN")
    pool.servers["wary1"].kill()
    pool.servers["wary1"].wait()
    pool.start_server("wary1")
    pool.await_state("wary1", "UP")
    for game in games:
        assert not game.tick().rejected
        game.requests.put(None)

    pool.reload()
    wait_until(lambda: f"used:{len(WORLDS)}" in pool.ask_proxy("show table"), "the table is over")
    assert [http_tick(pool, game)[0] for game in games] == [200] * len(WORLDS)
