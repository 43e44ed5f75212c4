"""What a module in rows/ needs in order to describe its benchmarks.

Each such module has a list, ROWS, of Row and Custom values.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).resolve().parents[2]
Metric = Literal["cpu", "wall", "memory"]

# Stands in a memory target where a peer's name would, for the input's size.
INPUT_SIZE = "the input's size"


class Skip(Exception):
    """The row cannot run on this machine; the message says why."""


@dataclass(frozen=True)
class Context:
    data: Path  # keeps inputs from run to run
    runs: int  # how many timed runs a median is taken over
    scale: int = 1  # an input must be this many times its usual size

    def cached(self, name: str, make: Callable[[Path], object]) -> Path:
        """The file or folder called name, which make(path) writes the first time."""
        path = self.data / name
        if not path.exists():
            print(f"  making {name}", file=sys.stderr, flush=True)
            self.data.mkdir(parents=True, exist_ok=True)
            staging = Path(tempfile.mkdtemp(prefix="partial-", dir=self.data))
            try:
                make(staging / name)
                # The input comes last, so that one which exists has its side files.
                for made in sorted(staging.iterdir(), key=lambda each: each.name == name):
                    made.replace(self.data / made.name)
            finally:
                shutil.rmtree(staging)
        return path


Input = Callable[[Context], Path]


def need(*programs: str) -> None:
    """Skips the row unless every program is on PATH."""
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        raise Skip(f"not on PATH: {', '.join(missing)}")


def generated(kind: str, megabytes: int) -> Input:
    """The output of gen_workload.py. A samply profile has its symbols beside it."""

    def find(context: Context) -> Path:
        size = f"{megabytes * context.scale}M"

        def make(path: Path) -> None:
            command = [sys.executable, str(ROOT / "tests/bench/gen_workload.py"), kind, size]
            if kind == "samply":
                command += ["--syms", f"{path}.syms.json"]
            with path.open("wb") as out:
                subprocess.run(command, stdout=out, check=True)

        return context.cached(f"{kind}-{size}", make)

    return find


@dataclass(frozen=True)
class Target:
    """Ours may use at most `ratio` times what `peer` uses of `metric`."""

    metric: Metric
    peer: str
    ratio: float


def times_less(factor: float, metric: Metric, peer: str) -> Target:
    return Target(metric, peer, 1 / factor)


def at_most(factor: float, metric: Metric, peer: str) -> Target:
    return Target(metric, peer, factor)


@dataclass(frozen=True)
class Row:
    """Commands that do the same work, timed in turn.

    A command is a bash pipeline that finds its input in $INPUT and writes its
    result to standard output. Our tools are first on PATH. A peer is left out
    when the first word of one of its stages is not on PATH. Every row also has
    the peer "md5sum", which reads the same input.
    """

    name: str
    what: str
    input: Input
    ours: str
    peers: dict[str, str] = field(default_factory=dict)
    targets: Sequence[Target] = ()


@dataclass(frozen=True)
class Figure:
    """A line of results, and whether it meets its target if it has one."""

    text: str
    met: bool | None = None
    brief: str = ""  # a Row's target and what it reached, for a table


@dataclass(frozen=True)
class Custom:
    """A benchmark that takes its own measurements, such as in a browser."""

    name: str
    what: str
    run: Callable[[Context], Sequence[Figure]]
