#!/usr/bin/python3
"""Runs clang-tidy on the given .cpp files, from the root of a checkout with a configured build/.

Nearly all of a run goes to parsing headers, so a folder's files are joined into one text and
checked together. Joined, not included: some checks look at the main file only. A batch can pass its
files but never fail them: those that it blames are checked alone, and that is the report. A pass is
remembered under a hash of the tool, its settings, the flags, the file and our headers in it.
"""

import bisect
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# From version 21 on, checks skip system headers. GCC reports deprecations; Clang finds one in
# libstdc++ itself.
TIDY = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy"]
TIDY += ["--extra-arg=-Wno-deprecated-declarations", "--extra-arg=-ferror-limit=0"]
ROOT = Path.cwd()
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wary/tidy"

# clang-format starts what is declared in a namespace, and nothing else, in the first column.
DECLARED = re.compile(
    r"^(?:struct|class|enum class|enum) (\w+)"
    r"|^(?!namespace|using)\w[^=({\n]*[ *&](\w+) ?[=({\[;]"
    r"|^using (\w+) =(?! [\w:]+::\3;)",  # An alias that only shortens a name may repeat.
    re.MULTILINE,
)
USING = re.compile(r"^using (?!namespace)[\w:]+::(\w+);", re.MULTILINE)
INCLUDE = re.compile(r'^#include (?:"(.+)"|<(wary/.+)>)', re.MULTILINE)


@functools.cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]  # Empty if the build does not compile it.

    def own_names(self) -> set[str]:
        return {"".join(groups) for groups in DECLARED.findall(read(self.path))}

    def macros(self) -> dict[str, str]:
        return {flag.partition("=")[0]: flag for flag in self.flags if flag.startswith("-D")}

    def clashes_with(self, other: "Source") -> bool:
        theirs = other.macros()
        return bool(self.own_names() & other.own_names()) or any(
            theirs.get(name, flag) != flag for name, flag in self.macros().items()
        )

    def must_be_alone(self) -> bool:
        """Its macros would leak, or a neighbour could hide its unused using-declaration."""
        code = re.sub(r"//.*", "", read(self.path))
        unused = any(not re.search(rf"(?<![\w:]){name}\b", code) for name in USING.findall(code))
        return unused or "\n#define " in code or not self.flags

    def with_headers(self) -> list[Path]:
        folders = [ROOT, ROOT / "build/api"]
        folders += [Path(flag[2:]) for flag in self.flags if flag.startswith("-I")]
        found = [self.path]
        for path in found:
            for groups in INCLUDE.findall(read(path)):
                places = (folder / "".join(groups) for folder in [path.parent, *folders])
                header = next((place for place in places if place.is_file()), None)
                if header and header not in found:
                    found.append(header)
        return found

    def pass_file(self) -> Path:
        flags = " ".join(self.flags).replace(str(ROOT), "")
        decisive = [tool_and_settings(), flags, *map(read, self.with_headers())]
        return PASSES / hashlib.sha256("\0".join(decisive).encode()).hexdigest()[:40]


@functools.cache
def tool_and_settings() -> str:
    version = subprocess.check_output([TIDY[0], "--version"], text=True)
    return version + " ".join(TIDY) + read(ROOT / ".clang-tidy")


def compile_flags() -> dict[Path, tuple[str, ...]]:
    flags = {}
    for entry in json.loads(read(ROOT / "build/compile_commands.json")):
        words = shlex.split(entry["command"].replace(" -isystem ", " -isystem"))
        flags[Path(entry["file"]).resolve()] = tuple(words[1 : words.index("-o")])
    return flags


def into_batches(sources: list[Source]) -> list[list[Source]]:
    alone = [source for source in sources if source.must_be_alone()]
    folders: dict[tuple[str, ...], list[list[Source]]] = {}
    for source in sources:
        if source in alone:
            continue
        batches = folders.setdefault(source.path.parent.relative_to(ROOT).parts[:2], [])
        fitting = (batch for batch in batches if not any(map(source.clashes_with, batch)))
        if batch := next(fitting, None):
            batch.append(source)
        else:
            batches.append([source])
    joined = [batch for batches in folders.values() for batch in batches]
    return sorted(joined, key=len, reverse=True) + [[source] for source in alone]


def tidy(*arguments: str) -> tuple[bool, str]:
    done = subprocess.run(
        [*TIDY, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return done.returncode == 0, done.stdout


def suspects(batch: list[Source]) -> list[Source]:
    """Checks the files as one. Returns none if they pass, and all if no one file is to blame."""
    texts = [read(source.path) + "\n" for source in batch]
    flags = dict.fromkeys(flag for source in batch for flag in source.flags)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".cpp") as joined:
        joined.write("".join(texts))
        joined.flush()
        passed, report = tidy(joined.name, "--", *flags)
    if passed:
        return []
    last_lines = list(itertools.accumulate(text.count("\n") for text in texts))
    lines = re.findall(rf"^{re.escape(joined.name)}:(\d+):\d+: error", report, re.MULTILINE)
    blamed = {bisect.bisect_left(last_lines, int(line)) for line in lines}
    return [source for index, source in enumerate(batch) if index in blamed] or batch


def check(batch: list[Source]) -> bool:
    if len(batch) == 1:
        passed, report = tidy("-p", "build", str(batch[0].path))
        if not passed:
            print(report, flush=True)
            return False
    elif blamed := suspects(batch):
        print("Checking alone:", *(source.path.relative_to(ROOT) for source in blamed), flush=True)
        rest = [source for source in batch if source not in blamed]
        return all([check(part) for part in [*([source] for source in blamed), rest] if part])
    for source in batch:
        source.pass_file().touch()
    return True


def main(names: list[str]) -> int:
    flags = compile_flags()
    sources = [Source(path, flags.get(path, ())) for path in (Path(n).resolve() for n in names)]
    PASSES.mkdir(parents=True, exist_ok=True)
    changed = [source for source in sources if not source.pass_file().exists()]
    batches = into_batches(changed)
    print(f"clang-tidy: {len(changed)} of {len(sources)} files, in {len(batches)} runs", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, batches))) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
