"""Plays scenario.json through each client against the real server, and judges what came back.

A runner takes a server's address and the scenario, and prints a line of JSON for each step:
{"reply": the message} or {"error": a status name}. One whose client mirrors blackboards adds
"current", a list of [owner, key, subject, attitude]. The functions below give the rows of `expect`.

A step's `calls` are what a game does, in order, and its `tick` is one request with that effect. A
client that gathers rows plays the calls, and takes only the time and the options from the tick.
"""

import json
import os
import sys
from itertools import islice
from pathlib import Path
from unittest.mock import ANY

import pytest
from google.protobuf.json_format import ParseDict
from server import LUAS, ROOT, Server, run
from wary import Attitude, Change, MoveState, RouteStatus
from wary.v1.queries_pb2 import FindPathResponse, FindPositionsResponse, Hits
from wary.v1.tick_pb2 import TickResponse

HERE = Path(__file__).parent
SCENARIO = HERE / "scenario.json"
RUNNERS = {
    "cpp": [os.environ.get("CONFORMANCE_CPP", ROOT / "build/tests/clients/cpp/conformance_cpp")],
    "python": [sys.executable, "-B", HERE / "runner.py"],
    "node": ["node", HERE / "runner.mjs"],
    **{lua: [lua, HERE / "runner.lua"] for lua in LUAS},
}


def xyz(flat, row):
    return [flat[3 * row + axis] for axis in range(3)]


def point(vec3):
    return [vec3.x, vec3.y, vec3.z]


def changes(reply):
    for group in sorted(reply.changes, key=lambda group: group.key):
        for row, kind in enumerate(group.kinds):
            who = [group.key, str(group.owners[row]), str(group.subjects[row])]
            what = [Change(kind).name, Attitude(group.attitudes[row]).name]
            event = []
            if kind == Change.EVENT:
                instigator = str(group.instigators[row]) if group.instigated[row] else None
                event = [group.tags[row], instigator]
            yield [*who, *what, xyz(group.positions, row), group.strengths[row], *event]


def moves(reply):
    packed = reply.moves
    for row, npc in enumerate(packed.ids):
        state = MoveState(packed.states[row]).name
        yield [str(npc), state, xyz(packed.positions, row), xyz(packed.velocities, row)]


def crossings(reply):
    return [[str(it.npc), it.name, point(it.end)] for it in reply.moves.crossings]


def blackboards(reply):
    for board in reply.blackboards:
        for key, entry in sorted(board.entries.items()):
            lists = {"ENEMY": entry.enemies, "ALLY": entry.allies, "NEUTRAL": entry.neutrals}
            for attitude, contacts in lists.items():
                for it in contacts:
                    yield [
                        str(board.owner),
                        key,
                        str(it.id),
                        attitude,
                        it.current,
                        point(it.position),
                        it.sensed_at,
                    ]


def rejected(reply):
    return [[rejection.field, rejection.code] for rejection in reply.rejected]


def hits(reply):
    for row, index in enumerate(reply.object_indices):
        thing = [reply.objects[index].mesh, reply.objects[index].part] if index >= 0 else [None] * 2
        yield [reply.hit[row], reply.distances[row], xyz(reply.normals, row), *thing]


def bodies(reply):
    """Of a query that hit any."""
    ids = [
        str(id) if is_a_body else None for id, is_a_body in zip(reply.entities, reply.hit_entity)
    ]
    return ids if any(ids) else []


def spots(reply):
    found = iter(range(len(reply.scores)))
    for count in reply.counts:
        yield [[xyz(reply.positions, spot), reply.scores[spot]] for spot in islice(found, count)]


def exposures(reply):
    return [way.exposure for way in reply.paths if way.exposure]


def paths(reply):
    for way in reply.paths:
        passages = [[it.name, point(it.start), point(it.end)] for it in way.passages]
        yield [RouteStatus(way.status).name, passages]


# For each kind of step: its reply, and what is judged of that.
KINDS = {
    "tick": (TickResponse, (changes, moves, crossings, blackboards, rejected)),
    "raycast": (Hits, (hits, bodies)),
    "find_path": (FindPathResponse, (paths, exposures)),
    "find_positions": (FindPositionsResponse, (spots,)),
}


def roughly(value):
    if isinstance(value, list):
        return [roughly(item) for item in value]
    if value == "any":  # The API does not say.
        return ANY
    return pytest.approx(value, rel=1e-5, abs=2e-3) if type(value) in (int, float) else value


@pytest.fixture
def server():
    with Server("--max-tick-rows", 16) as running:
        yield running


@pytest.mark.parametrize("language", RUNNERS)
def test_scenario(server, language):
    address = server.url if language in LUAS else server.address
    answers = map(json.loads, run(*RUNNERS[language], address, SCENARIO).splitlines())
    for step, answer in zip(json.loads(SCENARIO.read_bytes())["steps"], answers, strict=True):
        expect, about = step["expect"], step["about"]
        assert answer.get("error") == expect.get("error"), about
        if "error" in expect:
            continue
        message, judged = next(KINDS[name] for name in step if name in KINDS)
        reply = ParseDict(answer["reply"], message())
        for rows in judged:
            assert list(rows(reply)) == roughly(expect.get(rows.__name__, [])), about
        if "tick" in step and language not in ("python", "node"):
            current = [[*map(str, row[:3]), row[3].split("_")[-1]] for row in answer["current"]]
            assert sorted(current) == expect["current"], about
