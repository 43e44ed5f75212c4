"""The collapsers for pprof, DTrace, bpftrace, jstack, VTune, Visual Studio and xctrace."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

from bench import ROOT, Context, Input, Row, at_most

MEGABYTES = 50


def recording(kind: str) -> Input:
    def find(context: Context) -> Path:
        size = f"{MEGABYTES * context.scale}M"

        def make(path: Path) -> None:
            with path.open("wb") as out:
                command = [sys.executable, str(ROOT / "tests/bench/gen_formats.py"), kind, size]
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
        [at_most(1, "cpu", "inferno")] if "inferno" in peers else [],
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
]
