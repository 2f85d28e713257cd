"""Where things are, and how to wait for a process."""

import os
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
BUILD = Path(os.environ.get("BUILD_FOLDER", ROOT / "build"))
WARY = BUILD / "wary"
HAPROXY = shutil.which("haproxy") or "/usr/sbin/haproxy"  # Not on an ordinary user's PATH.
PATIENCE = 60  # Seconds.


def certificate(folder, host):
    """The path of a new self-signed one, with its key."""
    path = str(folder / f"{host}.pem")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -".split()
    names = ["-subj", f"/CN={host}", "-addext", f"subjectAltName=DNS:{host}"]
    pem = subprocess.check_output(["openssl", *request, *names], stderr=subprocess.DEVNULL)
    Path(path).write_bytes(pem)
    return path


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
