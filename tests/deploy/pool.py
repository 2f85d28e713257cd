"""deploy/haproxy.cfg before two real servers, with its addresses moved to Unix sockets."""

import csv
import json
import re
import socket
import subprocess

from support import DEPLOY, HAPROXY, PATIENCE, WARY, wait_until

TOKEN = "0123456789abcdef" * 4


def post(path, method, request, world=None):
    """Calls the HTTP front end on the socket `path`. Returns the status and the reply."""
    command = ["curl", "-sS", "--unix-socket", path, "-m", str(PATIENCE), "-w", "\n%{http_code}"]
    command += ["-H", f"authorization: Bearer {TOKEN}", "-d", json.dumps(request)]
    command += ["-H", f"wary-world: {world}"] if world else []
    output = subprocess.check_output([*command, f"http://localhost/wary.v1.Worlds/{method}"])
    body, _, status = output.rpartition(b"\n")
    return int(status), json.loads(body)


class Pool:
    def __init__(self, folder, start):
        self.folder, self.start = folder, start
        self.grpc, self.http = f"unix:{folder}/7451", folder / "7452"
        text = (DEPLOY / "haproxy.cfg").read_text()
        text = re.sub(r"192\.0\.2\.(\d):(\d+)", rf"{folder}/wary\1.\2", text)
        text = re.sub(r" (?:127\.0\.0\.1)?:(745\d)", rf" {folder}/\1", text)
        assert not re.search(r":\d{4}", text), "an address was not moved"
        text = text.replace("\nglobal\n", f"\nglobal\n  stats socket {folder}/stats\n")
        (folder / "haproxy.cfg").write_text(text)

        self.servers = {}
        for name in ("wary1", "wary2"):
            self.start_server(name)
        self.proxy = start(HAPROXY, "-f", "haproxy.cfg")
        for name in self.servers:
            self.await_state(name, "UP")

    def start_server(self, name):
        listen, http = (f"unix:{self.folder}/{name}.{port}" for port in (7451, 7452))
        self.servers[name] = self.start(
            WARY, "serve", "--listen", listen, "--http", http, env={"WARY_TOKEN": TOKEN}
        )
        subprocess.check_call([WARY, "health", "--to", listen, "--wait", "--timeout", "60"])

    def reload(self):
        def may_hand_over():  # Once it has stopped waiting for a table itself: two low bits.
            return int(re.search(r"flags=(\w+)", self.ask_proxy("show peers"))[1], 16) & 3 == 3

        wait_until(may_hand_over, "HAProxy has settled")
        old = self.proxy
        self.proxy = self.start(HAPROXY, "-f", "haproxy.cfg", "-sf", str(old.pid))
        old.wait(PATIENCE)

    def ask_proxy(self, command):
        with socket.socket(socket.AF_UNIX) as stats:
            if stats.connect_ex(str(self.folder / "stats")) != 0:
                return ""
            stats.sendall(command.encode() + b"\n")
            return stats.makefile().read()

    def await_state(self, name, state):
        def reached():
            rows = csv.DictReader(self.ask_proxy("show stat").splitlines())
            return [row["status"] for row in rows if row["svname"] == name] == [state, state]

        wait_until(reached, f"{name} is {state}")

    def worlds_on(self, name):
        """Asks the server itself."""
        _, reply = post(self.folder / f"{name}.7452", "ListWorlds", {})
        return {world["name"] for world in reply.get("worlds", [])}
