"""A copy of the protos, to change and to run api/generate.py on."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Checkout:
    def __init__(self, root):
        self.root = root
        shutil.copytree(ROOT / "api/wary", root / "api/wary")

    def edit(self, topic, old, new):
        path = self.root / f"api/wary/v1/{topic}.proto"
        text = path.read_text()
        assert text.count(old) == 1
        path.write_text(text.replace(old, new))

    def add_kind(self, topic, line, messages):
        self.edit(topic, "  oneof kind {\n", f"  oneof kind {{\n    {line}\n")
        with (self.root / f"api/wary/v1/{topic}.proto").open("a") as proto:
            proto.write(messages)

    def generate(self, *flags):
        command = [sys.executable, "-B", ROOT / "api/generate.py", "--root", self.root, *flags]
        return subprocess.run(command, capture_output=True, text=True)
