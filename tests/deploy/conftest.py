import subprocess
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def folder():
    """Short enough to hold Unix sockets, which pytest's own folders are not."""
    with tempfile.TemporaryDirectory(prefix="wary-", dir="/tmp") as name:
        yield Path(name)


@pytest.fixture
def start(folder):
    """Starts a process that ends with the test."""
    started = []

    def start_one(*command, **options):
        started.append(subprocess.Popen(command, cwd=folder, **options))
        return started[-1]

    yield start_one
    for process in started:
        process.kill()
        process.wait()
