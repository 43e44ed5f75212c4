"""Runs commands and takes the medians of what they cost."""

from __future__ import annotations

import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench import ROOT, Context

# The CPU seconds that the timed runs of one command may take in all.
BUDGET = 4


class Cost(NamedTuple):
    cpu: float  # user and system seconds, children included
    wall: float
    memory: float  # peak resident bytes of the largest process


class Failed(Exception):
    """A command did not do its work, so its time would mean nothing."""


def installed(command: str) -> bool:
    """Whether the first word of each stage of a pipeline is on PATH."""
    words = shlex.split(command)
    return all(shutil.which(word) for before, word in zip(["|", *words], words) if before == "|")


def launcher(context: Context) -> Path:
    source = ROOT / "tests/bench/measure.c"
    compiler = shlex.split(os.environ.get("CC", "cc"))
    return context.cached("measure", lambda path: subprocess.run([*compiler, "-o", path, source], check=True))


def run_once(context: Context, command: str, source: Path, check_output: bool = False) -> Cost:
    with tempfile.TemporaryDirectory(dir=context.data) as scratch:
        report, result = Path(scratch, ".report"), Path(scratch, ".result")
        with open(result if check_output else os.devnull, "wb") as out:
            done = subprocess.run(
                [launcher(context), report, "bash", "-o", "pipefail", "-c", command],
                env={
                    **os.environ,
                    "INPUT": str(source),
                    "ROOT": str(ROOT),
                    "XDG_CACHE_HOME": str(context.data / "cache"),
                },
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=subprocess.PIPE,
                check=False,
            )
        if done.returncode != 0:
            raise Failed(f"`{command}` exited {done.returncode}: {done.stderr.decode(errors='replace')[-400:].strip()}")
        if check_output and result.stat().st_size == 0:
            raise Failed(f"`{command}` wrote nothing")
        return Cost(*map(float, report.read_text().split()))


def medians(context: Context, jobs: dict[str, tuple[str, Path]]) -> dict[str, Cost]:
    """The cost of each named (command, input).

    An untimed run fills the page cache and checks that there is a result. Then
    the commands take turns, so that a busy spell falls on all of them alike. A
    slow one gets fewer turns, and if it has none, its first run counts.
    """
    launcher(context)
    first = {name: run_once(context, *job, check_output=True) for name, job in jobs.items()}
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for turn in range(1, context.runs + 1):
        for name, job in jobs.items():
            if turn * first[name].cpu <= BUDGET:
                costs[name].append(run_once(context, *job))
    return {name: Cost(*map(statistics.median, zip(*(runs or [first[name]])))) for name, runs in costs.items()}
