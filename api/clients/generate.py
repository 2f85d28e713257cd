#!/usr/bin/python3
"""Writes what follows from the protos: docs/reference.md and the Python client's messages.

With --check it writes nothing, and fails if one of them is out of date.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2  # type: ignore

Field = descriptor_pb2.FieldDescriptorProto

ROOT = Path(__file__).resolve().parents[2]
PROTOS = ROOT / "api/wary/v1"
PYTHON = ROOT / "api/clients/python"
COMMAND = "api/clients/generate.py"
FIRST_TOPICS = ["service", "level", "world", "profile", "tick", "orders", "blackboard", "queries"]

PYTHON_HEADER = f"# Written by {COMMAND}.\n# fmt: off\n# flake8: noqa\n# mypy: ignore-errors\n"
REFERENCE_HEADER = f"""\
<!-- Written by {COMMAND}: edit the protos, and run that. -->
# API reference

Every call, message and field of [`api/wary/v1/`](../api/wary/v1), whose comments these are.
[The API](api.md) explains errors and retries.
"""


def prose(comment: str) -> str:
    """A comment as Markdown, where only its code spans are markup."""
    pieces = re.split(r"(`[^`]*`)", " ".join(comment.split()))
    pieces[::2] = [re.sub(r"[<*\[\\]", r"\\\g<0>", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("|", r"\|")


def link(type_name: str) -> str:
    name = type_name.rpartition(".")[2]
    return f"[{name}](#{name.lower()})"


def field_type(message: Any, field: Any) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            return "map of " + " to ".join(field_type(entry, part) for part in entry.field)
    scalar: str = Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else scalar
    if field.label == Field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one `{message.oneof_decl[field.oneof_index].name}`"
    return name


class Topic:
    """One proto file's section. protoc finds a comment by a path of field numbers and indices."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.places = {tuple(place.path): place for place in file.source_code_info.location}

    def comment(self, *path: int) -> str:
        return prose(self.places[path].leading_comments + self.places[path].trailing_comments)

    def blocks(self) -> Iterator[str]:
        file = self.file
        yield f"## {Path(file.name).name}"
        yield from map(prose, self.places[(12,)].leading_comments.split("\n\n"))  # `syntax`.
        kinds = {6: file.service, 4: file.message_type, 5: file.enum_type}
        found = [((kind, i), it) for kind, items in kinds.items() for i, it in enumerate(items)]
        for path, item in sorted(found, key=lambda pair: int(self.places[pair[0]].span[0])):
            yield f"### {item.name}"
            yield self.comment(*path)
            yield self.table(path, item)

    def table(self, path: tuple[int, int], item: Any) -> str:
        if path[0] == 6:
            heads = ["Call", "Request", "Reply"]
            rows = [
                [
                    f"`{call.name}`",
                    "stream " * call.client_streaming + link(call.input_type),
                    "stream " * call.server_streaming + link(call.output_type),
                ]
                for call in item.method
            ]
        elif path[0] == 4:
            heads = ["Field", "Number", "Type"]
            rows = [[f"`{f.name}`", str(f.number), field_type(item, f)] for f in item.field]
        else:
            heads = ["Value", "Number"]
            rows = [[f"`{value.name}`", str(value.number)] for value in item.value]
        if not rows:
            return "No fields."
        lines = ["| " + " | ".join(heads) + " | |", "|---" * (len(heads) + 1) + "|"]
        for index, row in enumerate(rows):
            lines.append("| " + " | ".join([*row, self.comment(*path, 2, index)]) + " |")
        return "\n".join(lines)


def reference(schema: Any) -> str:
    files = {Path(file.name).stem: file for file in schema.file}
    names = FIRST_TOPICS + sorted(set(files) - set(FIRST_TOPICS))
    contents = " · ".join(f"[{name}](#{name}proto)" for name in names)
    blocks = [block for name in names for block in Topic(files[name]).blocks() if block]
    return "\n\n".join([REFERENCE_HEADER.rstrip(), contents, *blocks]) + "\n"


def generate() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        flags = [f"--python_out={out}", f"--pyi_out={out}", f"--descriptor_set_out={out}/schema"]
        protos = sorted(map(str, PROTOS.glob("*.proto")))
        subprocess.run(
            ["protoc", f"-I{ROOT / 'api'}", "--include_source_info", *flags, *protos], check=True
        )
        texts = {
            PYTHON / path.relative_to(out): PYTHON_HEADER + path.read_text("utf-8")
            for path in out.glob("wary/v1/*")
        }
        schema = descriptor_pb2.FileDescriptorSet.FromString((out / "schema").read_bytes())
    return {**texts, ROOT / "docs/reference.md": reference(schema)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    stale = {
        path: text
        for path, text in generate().items()
        if not path.exists() or path.read_text("utf-8") != text
    }
    for path, text in sorted(stale.items()):
        print(path.relative_to(ROOT))
        if not check:
            path.write_text(text, "utf-8")
    if check and stale:
        sys.exit(f"These are out of date. Run {COMMAND}")


if __name__ == "__main__":
    main()
