"""The Python client's messages and enums."""

from __future__ import annotations

import tempfile
from pathlib import Path

from . import words
from .load import Protos
from .schema import Schema

FOLDER = "api/clients/python"
UNLINTED = f"# {words.NOTICE}\n# fmt: off\n# flake8: noqa\n# mypy: ignore-errors\n"
ENUMS = f'''\
# {words.NOTICE}
"""The API's enums, to compare with arrays: `changes.kinds == Change.GAINED`."""

from enum import IntEnum
'''


def files(schema: Schema, protos: Protos) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as out:
        protos.compile(f"--python_out={out}", f"--pyi_out={out}")
        messages = {
            f"{FOLDER}/wary/v1/{path.name}": UNLINTED + path.read_text("utf-8")
            for path in Path(out).glob("wary/v1/*")
        }
    return {**messages, f"{FOLDER}/wary/enums.py": _enums(schema)}


def _enums(schema: Schema) -> str:
    text = ENUMS
    for name, enum in sorted(schema.enums.items()):
        text += f"\n\nclass {name}(IntEnum):\n"
        text += "".join(f"    {value.short_name} = {value.number}\n" for value in enum.values)
    return text
