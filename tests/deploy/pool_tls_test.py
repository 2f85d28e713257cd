"""deploy/haproxy.cfg with the lines that docs/deploy.md gives for TLS, over loopback TCP."""

import json
import re
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPSConnection

import pytest
from pool import TOKEN
from support import DEPLOY, HAPROXY, PATIENCE, ROOT, WARY, certificate

sys.path.insert(0, str(ROOT / "api/clients/python"))
import wary  # noqa: E402

FIELD = wary.Level("field", [wary.Mesh("floor", [0, 0, 0, 0, 0, 9, 9, 0, 0], [0, 1, 2])])


def configuration():
    (diff,) = re.findall(r"```diff\n(.*?)```", (ROOT / "docs/deploy.md").read_text(), re.DOTALL)
    text = (DEPLOY / "haproxy.cfg").read_text()
    for old, new in re.findall(r"^-(.*)\n((?:\+.*\n)+)", diff, re.MULTILINE):
        assert text.count(old + "\n") == 1
        text = text.replace(old + "\n", re.sub(r"^\+", "", new, flags=re.MULTILINE))
    return text


def start_server(start, pem):
    """Returns its gRPC and HTTP addresses."""
    listen = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
    command = [WARY, "serve", *listen, "--tls-cert", pem, "--tls-key", pem]
    server = start(*command, env={"WARY_TOKEN": TOKEN}, stderr=subprocess.PIPE, text=True)
    log = ""
    while not all(
        found := [re.search(rf"{it} (\S+:\d+)", log) for it in ("ing on", r"HTTP\S* on")]
    ):
        log += (line := server.stderr.readline())
        assert line, log
    return [match[1] for match in found]


@pytest.fixture
def pool(folder, start):
    """Starts one whose servers' certificate has that name, and returns its two ports."""

    def start_pool(server_name):
        text, pem = configuration(), certificate(folder, server_name)
        for number in (1, 2):
            for port, address in zip((7451, 7452), start_server(start, pem)):
                text = text.replace(f"192.0.2.{number}:{port}", address)
        text = text.replace("/etc/haproxy/ca.pem", pem).replace("127.0.0.1:7450", f"{folder}/peer")
        text = text.replace("/etc/haproxy/pool.pem", certificate(folder, "localhost"))
        with ExitStack() as stack:
            fronts = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in "12"]
            for port, front in zip((7451, 7452), fronts):
                text = text.replace(f"bind :{port}", f"bind fd@{front.fileno()}")
            assert not re.search(r"192\.0\.2|bind :", text), "an address was not moved"
            (folder / "haproxy.cfg").write_text(text)
            start(HAPROXY, "-dW", "-f", "haproxy.cfg", pass_fds=[it.fileno() for it in fronts])
            return [front.getsockname()[1] for front in fronts]

    return start_pool


def connect(port, folder):
    tls = wary.Tls(folder / "localhost.pem", server_name="localhost")
    return wary.Client(f"127.0.0.1:{port}", token=TOKEN, tls=tls, timeout=PATIENCE)


def test_grpc_and_http_reach_a_world_under_tls(pool, folder):
    grpc_port, http_port = pool("wary.internal")
    trust = ssl.create_default_context(cafile=folder / "localhost.pem")
    http = HTTPSConnection("localhost", http_port, context=trust, timeout=PATIENCE)
    with connect(grpc_port, folder) as client:
        for name in (f"match-{number}" for number in range(6)):
            world = client.create_world(name, FIELD)
            world.spawn(1)
            assert world.tick(0).sequence == 1
            headers = {"authorization": f"Bearer {TOKEN}", "wary-world": name}
            body = json.dumps({"world": name, "owners": [1]})
            http.request("POST", "/wary.v1.Worlds/GetBlackboards", body, headers)
            assert json.load(http.getresponse())["blackboards"][0]["owner"] == "1"


def test_the_proxy_sends_nothing_to_a_server_of_another_name(pool, folder):
    with connect(pool("other.internal")[0], folder) as client:
        with pytest.raises(wary.WaryError, match="UNAVAILABLE.*503"):
            client.get_server_info()
