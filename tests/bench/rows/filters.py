"""The filters on folded stacks."""

from __future__ import annotations

import random
from pathlib import Path

from bench import Context, Row, at_most, generated, need

PROFILES = 1000
STACKS_IN_PROFILE = 100
RECORDINGS = 8
FLEET_RECIPE = "parallel --halt now,fail=1 'collapse-guess --meta {} | symbolize' ::: \"$INPUT\"/* | folded-filter"


def first_size(context: Context) -> Context:
    return Context(context.data, context.runs)


def profiles(context: Context) -> Path:
    """A folder of profiles, each with some of the stacks of one program."""
    count = PROFILES * context.scale

    def make(folder: Path) -> None:
        stacks = generated("folded", 15)(first_size(context)).read_bytes().splitlines(keepends=True)
        folder.mkdir()
        for host in range(count):
            picks = sorted(random.Random(host).sample(range(len(stacks)), STACKS_IN_PROFILE))
            (folder / f"{host}.folded").write_bytes(b"".join(stacks[pick] for pick in picks))

    return context.cached(f"fleet-profiles-{count}", make)


def recordings(context: Context) -> Path:
    """A folder of perf recordings, which are links to one so as to spare the disk."""
    need("parallel")
    count = RECORDINGS * context.scale

    def make(folder: Path) -> None:
        source = generated("perf", 200)(first_size(context))
        folder.mkdir()
        for host in range(count):
            (folder / f"{host}.txt").hardlink_to(source)

    return context.cached(f"fleet-recordings-{count}", make)


def filter_row(name: str, command: str, peers: dict[str, str] | None = None, reads: int = 1) -> Row:
    """A filter may spend twice md5sum's CPU for each time that it is given the input."""
    what = "run `" + command.replace('"$INPUT"', "FILE") + "` on 50 MB of folded stacks"
    return Row(name, what, generated("folded", 50), command, peers or {}, [at_most(2 * reads, "cpu", "md5sum")])


ROWS = [
    filter_row("folded-top", 'folded-top "$INPUT"'),
    filter_row("folded-top-callers", 'folded-top --callers parse "$INPUT"'),
    filter_row("folded-top-tree", 'folded-top --tree "$INPUT"'),
    filter_row("folded-filter-merge", 'folded-filter "$INPUT"'),
    filter_row("folded-filter-patterns", "folded-filter --focus 'parse|scan' --hide '^lock::' \"$INPUT\""),
    filter_row("folded-filter-reshape", 'folded-filter --fold-recursion --min-share 0.01 --root host "$INPUT"'),
    filter_row("folded-filter-reverse", 'folded-filter --reverse "$INPUT"'),
    filter_row("folded-filter-rename", "folded-filter --rename '([a-z]+)::=\\1.' \"$INPUT\""),
    filter_row(
        "folded-diff",
        'folded-diff "$INPUT" "$INPUT"',
        {"inferno": 'inferno-diff-folded "$INPUT" "$INPUT"', "FlameGraph": 'difffolded.pl "$INPUT" "$INPUT"'},
        reads=2,
    ),
    filter_row("folded-diff-report", 'folded-diff --report "$INPUT" "$INPUT"', reads=2),
    filter_row("folded-export-pprof", 'folded-export --format pprof "$INPUT"'),
    filter_row("folded-export-speedscope", 'folded-export --format speedscope "$INPUT"'),
    Row(
        "fleet-merge",
        "merge 1,000 folded profiles of one program",
        profiles,
        'folded-filter "$INPUT"/*',
        targets=[at_most(2, "cpu", "md5sum")],
    ),
    Row(
        "fleet-parallel",
        "collapse, symbolize and merge 8 perf recordings of 200 MB with GNU parallel",
        recordings,
        FLEET_RECIPE,
        {
            "one at a time": FLEET_RECIPE.replace("parallel", "parallel -j1"),
        },
    ),
]
