"""Where things are, and how to wait for a process."""

import os
import shutil
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
BUILD = Path(os.environ.get("BUILD_FOLDER", ROOT / "build"))
WARY = BUILD / "wary"
HAPROXY = shutil.which("haproxy") or "/usr/sbin/haproxy"  # Not on an ordinary user's PATH.
PATIENCE = 60  # Seconds.


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
