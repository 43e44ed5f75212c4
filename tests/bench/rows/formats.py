"""The collapsers whose inputs gen_formats.py and gen_tracers.py write."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from bench import ROOT, Context, Input, Row, at_most

MEGABYTES = 50
TARGETS = {"pprof-proto": [at_most(5, "cpu", "md5sum")]}


def recording(kind: str, generator: str = "gen_formats.py") -> Input:
    def find(context: Context) -> Path:
        size = f"{MEGABYTES * context.scale}M"

        def make(path: Path) -> None:
            with path.open("wb") as out:
                command = [sys.executable, str(ROOT / "tests/bench" / generator), kind, size]
                subprocess.run(command, stdout=out, check=True)

        return context.cached(f"{kind}-{size}", make)

    return find


def row(kind: str, what: str, flags: str = "", **peers: str) -> Row:
    return Row(
        f"collapse-{kind}",
        f"collapse {MEGABYTES} MB of {what}",
        recording(kind),
        f'collapse-{kind.split("-")[0]} -q {flags} "$INPUT"',
        {name: f'{command} "$INPUT"' for name, command in peers.items()},
        [at_most(1, "cpu", "inferno")] if "inferno" in peers else TARGETS.get(kind, []),
    )


def tracer_row(kind: str, what: str, md5sums: int = 6) -> Row:
    return Row(
        f"collapse-{kind}",
        f"collapse {MEGABYTES} MB of {what}",
        recording(kind, "gen_tracers.py"),
        f'collapse-{kind} -q "$INPUT"',
        targets=[at_most(md5sums, "cpu", "md5sum")],
    )


ROWS = [
    row("pprof-cpu", "a gperftools CPU profile"),
    row("pprof-heap", "a sampled heap profile"),
    row("pprof-proto", "profile.proto"),
    row("dtrace", "a DTrace aggregation", inferno="inferno-collapse-dtrace -n 1", perl="stackcollapse.pl"),
    row("bpftrace", "a bpftrace map", perl="stackcollapse-bpftrace.pl"),
    row("jstack", "Java thread dumps", perl="stackcollapse-jstack.pl"),
    row("vtune", "a VTune report", inferno="inferno-collapse-vtune"),
    # Calls are all that inferno counts.
    row("vsprof", "a Visual Studio call tree", "--weight calls", inferno="inferno-collapse-vsprof"),
    row("xctrace", "an xctrace export", inferno="inferno-collapse-xctrace"),
    tracer_row("jfr", "Flight Recorder chunks"),
    tracer_row("trace", "trace events", 10),
    tracer_row("heapprofile", "a V8 heap profile", 10),
    tracer_row("jemalloc", "a jemalloc heap profile"),
    tracer_row("heaptrack", "heaptrack's data"),
    tracer_row("bcc", "bcc's profile"),
    tracer_row("backtrace", "gdb's backtraces"),
    tracer_row("instruments", "a call tree copied from Instruments"),
    tracer_row("callgrind", "Xdebug's calls"),
]
