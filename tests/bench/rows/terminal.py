"""How long folded-view takes from a key to its picture, at a million frames."""

from __future__ import annotations

import fcntl
import os
import pty
import random
import select
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path
from typing import NamedTuple

from bench import Context, Custom, Figure, need

FRAMES = 1_000_000
FUNCTIONS = 50_000
ROWS_AND_COLUMNS = (50, 200)
LONGEST_KEY_MS = 16
# A picture is complete when the terminal has been silent for this long.
SILENCE = 0.15
# What is timed, the keys that lead up to it, and the timed keys. Each of those changes the screen.
STEPS = [
    ("move", "", "jjjlhk"),
    ("zoom in and out", "", "\rj\r0"),
    ("switch view", "", "2341"),
    ("type a search", "/", "f12"),
    ("next match", "\r", "nnN"),
    ("move in the table", "3", "jGo"),
    ("choose a span", "1/\r0g", "]]+-a"),
    ("the same, bottom-up", "2", "]]+-a"),
    ("the same, in the table", "3", "]]+-a"),
]


def write_stacks(path: Path) -> None:
    """Each sample branches from an earlier stack, until the call tree has FRAMES nodes."""
    rng = random.Random(1)
    stacks = [["main"]]
    text = path.with_suffix(".txt")
    frames = 1
    with text.open("w") as out:
        while frames < FRAMES:
            stem = rng.choice(stacks)[: rng.randint(1, 30)]
            added = [f"app::part{n % 97}::f{n}" for n in rng.sample(range(FUNCTIONS), rng.randint(1, 7))]
            stacks.append(stem + added)
            frames += len(added)
            out.write(f"app 1/{rng.randint(1, 8)} {100 + len(stacks) / 1000:.6f}: 1 cpu-clock:\n")
            out.writelines(f"\t1 {name} (/app)\n" for name in reversed(stacks[-1]))
            out.write("\n")
    with path.open("wb") as out:
        subprocess.run(["collapse-perf", "--times", "--no-threads", text], stdout=out, check=True)
    text.unlink()


class Times(NamedTuple):
    """In milliseconds. The CPU time includes a search that goes on behind the picture."""

    wall: float
    cpu: float


def cpu_so_far(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


def press(pid: int, terminal: int, keys: str) -> Times:
    """Types, and measures up to the last byte of the picture."""
    cpu, start = cpu_so_far(pid), time.perf_counter()
    os.write(terminal, keys.encode())
    wait, end = 60.0, None
    while select.select([terminal], [], [], wait)[0]:
        os.read(terminal, 1 << 20)
        wait, end = SILENCE, time.perf_counter()
    if end is None:
        raise subprocess.CalledProcessError(1, "folded-view, which drew nothing,")
    return Times((end - start) * 1000, cpu_so_far(pid) - cpu)


def session(folded: Path) -> dict[str, list[Times]]:
    pid, terminal = pty.fork()
    if pid == 0:
        fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("4H", *ROWS_AND_COLUMNS, 0, 0))
        environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        os.execvpe("folded-view", ["folded-view", str(folded)], environment)
    try:
        times = {"open": [press(pid, terminal, "")]}
        for step, before, keys in STEPS:
            if before:
                press(pid, terminal, before)
            times[step] = [press(pid, terminal, key) for key in keys]
        return times
    finally:
        os.close(terminal)
        os.waitpid(pid, 0)


def run(context: Context) -> list[Figure]:
    need("folded-view")
    folded = context.cached("million-frames", write_stacks)
    sessions = [session(folded) for _ in range(context.runs)]
    figures = []
    for step in sessions[0]:
        by_key = zip(*(times[step] for times in sessions))
        wall, cpu = map(max, zip(*(map(statistics.median, zip(*runs)) for runs in by_key)))
        text = f"{step}: {wall:.1f} ms ({cpu:.1f} ms of CPU)"
        figures.append(Figure(text, None if step == "open" else wall < LONGEST_KEY_MS))
    return figures


ROWS = [Custom("folded-view", "the slowest key of each kind in a terminal, at a million frames", run)]
