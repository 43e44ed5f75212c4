"""From real perf.data recordings to a graph."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from bench import ROOT, Context, Input, Row, Skip, need, times_less

PROGRAMS = ROOT / "tests/programs"
PERIOD_NS = 100_000
CPU_SECONDS = 11
LEAST_SAMPLES = 100_000


def record(path: Path, command: list[str], scale: int) -> None:
    options = ["-q", "-g", "--no-bpf-event", "-e", "cpu-clock", "-c", str(PERIOD_NS), "-o", str(path)]
    recording = subprocess.run(
        ["perf", "record", *options, "--", *command, str(CPU_SECONDS * scale)],
        cwd=path.parent,
        stdout=subprocess.DEVNULL,
        check=False,
    )
    if recording.returncode:
        raise Skip("perf may not record here")
    tids = subprocess.run(["perf", "script", "-G", "-F", "tid", "-i", path], capture_output=True, check=True)
    if tids.stdout.count(b"\n") < LEAST_SAMPLES * scale:
        raise Skip("the kernel does not allow 10,000 samples a second")


def recording(name: str, command: Callable[[Context], list[str]]) -> Input:
    def find(context: Context) -> Path:
        need("perf")
        argv = command(context)
        return context.cached(f"{name}-{context.scale}.data", lambda path: record(path, argv, context.scale))

    return find


def cpp_command(context: Context) -> list[str]:
    need("c++")
    build = ["c++", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread", str(PROGRAMS / "busy.cpp"), "-o"]
    return [str(context.cached("busy", lambda path: subprocess.run([*build, path], check=True)).resolve())]


def node_command(_: Context) -> list[str]:
    """Its JIT map stays in /tmp; once that is gone, delete the recording too."""
    need("node")
    return ["node", "--perf-basic-prof", "--logfile=/dev/null", "--no-logfile-per-isolate", str(PROGRAMS / "busy.js")]


def with_symbolizer(find: Input) -> Input:
    def checked(context: Context) -> Path:
        need("llvm-symbolizer")
        return find(context)

    return checked


PEERS = {
    "inferno": 'perf script -i "$INPUT" | inferno-collapse-perf | inferno-flamegraph',
    "perf script alone": 'perf script -i "$INPUT"',
}

ROWS = [
    row
    for name, what, find in [
        ("cpp", "a C++ program", recording("cpp", cpp_command)),
        ("node", "node", recording("node", node_command)),
    ]
    for row in [
        Row(
            f"perf-data-{name}-symbols",
            f"perf.data of {what} to SVG, with symbol tables alone",
            find,
            'collapse-perf "$INPUT" | symbolize --symbolizer none | flamegraph',
            PEERS,
            [times_less(35, "cpu", "inferno")],
        ),
        Row(
            f"perf-data-{name}-inlined",
            f"perf.data of {what} to SVG, with inlined frames",
            with_symbolizer(find),
            'collapse-perf "$INPUT" | symbolize | flamegraph',
            PEERS,
            [times_less(15, "cpu", "inferno")],
        ),
        Row(
            f"perf-data-{name}-collapse",
            f"collapse perf.data of {what}; compare its memory with --scale 10",
            find,
            'collapse-perf "$INPUT"',
        ),
    ]
]
