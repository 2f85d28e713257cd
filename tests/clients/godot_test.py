"""The loop of docs/hosts/godot.md in headless Godot 3, in lockstep with a relay to the real server.

After each frame the game waits until the relay has answered any request, so no count is timed.
"""

import json
import re
import socket
import subprocess
from http.client import HTTPConnection, parse_headers

import pytest
import wary
from server import ROOT, clean_environment

GODOT_3_NAMES = {
    "JSON.stringify(": "to_json(",
    "JSON.parse_string(": "parse_json(",
    "PackedByteArray": "PoolByteArray",
    ".is_empty()": ".empty()",
}
FRAMES, DEER = 120, 200  # So many that a reply takes several reads.
GAME = """
extends SceneTree

var wary = load("res://wary.gd").new()
var relay = StreamPeerTCP.new()

func add(id, x, z, profile, team):
    var body = Spatial.new()
    root.add_child(body)
    body.translation = Vector3(x, 0, z)
    body.rotation.y = PI / 2
    wary.spawn(id, body, profile, team)

func _idle(_delta):
    wary.port = %(http)d
    relay.connect_to_host("127.0.0.1", %(frames)d)
    add(1000, -20, 0, "", 1)
    for id in %(deer)d:
        add(id, 0, 2 * id, "deer", 0)
    wary.order(0, {"flee": {"known_enemies": true}})
    for id in range(1, %(deer)d):
        wary.order(id, {"move_to": {"position": {"x": -40, "z": 2 * id}}})
    for frame in %(count)d:
        if frame == 30:
            add(2000, 9, 9, "", 0)
            wary.despawn(2000)
            wary.despawn(7)
        wary._physics_process(1.0 / 60)
        relay.put_u8(int(wary.http.get_status() == HTTPClient.STATUS_REQUESTING))
        relay.get_u8()
    print("at ", wary.bodies[0].translation.length(), " ", wary.bodies[99].translation.x)
    quit()
"""


def godot_3_port():
    (script,) = re.findall(
        r"```gdscript\n(.*?)```", (ROOT / "docs/hosts/godot.md").read_text(), re.S
    )
    for new, old in GODOT_3_NAMES.items():
        script = script.replace(new, old)
    return script


def listener():
    listening = socket.create_server(("127.0.0.1", 0))
    listening.settimeout(120)
    return listening


def relay(frames, http, server, before_reply):
    """Returns how many connections the game made, and each reply that the server gave a tick."""
    upstream = HTTPConnection(server.url.removeprefix("http://"), timeout=120)
    connections, replies, game = 0, [], None
    while frame := frames.recv(1):
        if frame == b"\1":
            if game is None:
                game, connections = http.accept()[0], connections + 1
                game.settimeout(120)
            with game.makefile("rb") as stream:
                path = stream.readline().split()[1].decode()
                request = stream.read(int(parse_headers(stream)["content-length"]))
            upstream.request("POST", path, request)
            reply = upstream.getresponse()
            body = reply.read()
            if path.endswith("/Tick") and reply.status == 200:
                replies.append(json.loads(body))
            if before_reply(len(replies), reply.status) == "hang up":
                game.close()
                game = None
            else:
                head = f"HTTP/1.1 {reply.status} -\r\nContent-Length: {len(body)}\r\n\r\n"
                game.sendall(head.encode() + body)
        frames.sendall(b"\0")
    return connections, replies


@pytest.mark.parametrize("fault", ["none", "a lost reply", "a lost world"])
def test_the_loop_ticks_on_each_frame_over_one_connection(server, tmp_path, fault):
    corners = [[-500, 0, -500], [500, 0, -500], [500, 0, 500], [-500, 0, 500]]
    faults = [fault]

    def before_reply(ticks, _status):
        due = faults.pop() if ticks == 50 and faults else None
        if due == "a lost world":
            client.delete_world("match")
        return "hang up" if due == "a lost reply" else None

    with wary.Client(server.address) as client, listener() as http, listener() as frames:
        client.upload_level(
            wary.Level("default", [wary.Mesh("floor", corners, [0, 1, 2, 0, 2, 3])])
        )
        ports = {"http": http.getsockname()[1], "frames": frames.getsockname()[1]}
        (tmp_path / "project.godot").write_text("config_version=4\n")
        (tmp_path / "wary.gd").write_text(godot_3_port())
        (tmp_path / "game.gd").write_text(GAME % {**ports, "deer": DEER, "count": FRAMES})
        with subprocess.Popen(
            ["godot3-server", "--path", tmp_path, "-s", "game.gd"],
            env=clean_environment(HOME=str(tmp_path), XDG_DATA_HOME=str(tmp_path)),
            stdout=subprocess.PIPE,
            text=True,
        ) as godot:
            try:
                with frames.accept()[0] as game:
                    game.settimeout(120)
                    connections, replies = relay(game, http, server, before_reply)
                said = godot.communicate(timeout=120)[0]
            finally:
                godot.kill()
        assert [world.entities for world in client.list_worlds()] == [DEER]

    assert connections == (2 if fault == "a lost reply" else 1)
    assert len(replies) > 0.9 * FRAMES and not any("rejected" in reply for reply in replies)
    fled, walked = map(float, re.search(r"^at (\S+) (\S+)", said, re.M).groups())
    # It loses a tenth of a second in getting up to speed, and as much again after a restart.
    assert fled > 3 and walked == pytest.approx(-4 * (FRAMES / 60 - 0.2), abs=0.6)
