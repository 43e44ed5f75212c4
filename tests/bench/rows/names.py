"""The wait for names after a short recording, with an empty cache and with one that another recording filled."""

import os
import subprocess
from pathlib import Path

from bench import ROOT, Context, Input, Row, Skip, at_most, need

SECONDS = "2"


def record(path: Path, command: list[str]) -> None:
    """Writes the located stacks of one run."""
    data = path.with_suffix(".data")
    options = ["-q", "-g", "-N", "--no-bpf-event", "-e", "cpu-clock", "-F", "999", "-o", str(data)]
    if subprocess.run(["perf", "record", *options, "--", *command], stdout=subprocess.DEVNULL, check=False).returncode:
        raise Skip("perf may not record here")
    with path.open("wb") as out:
        subprocess.run(["collapse-perf", "-q", data], stdout=out, check=True)
    data.unlink()


def second_run(name: str) -> Input:
    """The stacks of busy.cpp's second run. Beside them, in a folder, is the cache that its first run left."""

    def find(context: Context) -> Path:
        need("perf", "c++")
        build = ["c++", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread", ROOT / "tests/programs/busy.cpp"]
        program = context.cached(f"{name}-program", lambda path: subprocess.run([*build, "-o", path], check=True))
        first, second = (
            context.cached(f"{name}-{run}.folded", lambda path: record(path, [str(program.resolve()), SECONDS]))
            for run in (1, 2)
        )
        environment = {**os.environ, "XDG_CACHE_HOME": f"{second.resolve()}.cache"}
        subprocess.run(["symbolize", "-q", first], env=environment, stdout=subprocess.DEVNULL, check=True)
        return second

    return find


COLD = 'env XDG_CACHE_HOME="$PWD/cache" symbolize "$INPUT"'

ROWS = [
    Row(
        "names-second-profile",
        "name a second 2 s recording of a C++ program",
        second_run("names"),
        # Links, as a run replaces the entries that it adds to.
        f'cp -al "$INPUT.cache" cache && {COLD}',
        {"an empty cache": COLD, "llvm-symbolizer": 'symbolize --no-cache --symbolizer llvm-symbolizer "$INPUT"'},
        [at_most(1 / 3, "wall", "llvm-symbolizer")],
    ),
]
