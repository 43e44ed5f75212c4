#!/usr/bin/env python3
"""Time the suite beside its peers and print median ratios. `make bench` runs this.

The peers, inferno, samply and the FlameGraph scripts, take part when they are on PATH;
md5sum always does. Exits 1 if a command fails. A missed target is printed and
is no failure, since timings depend on what else the machine is doing.
"""

from __future__ import annotations

import argparse
import dataclasses
import importlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from bench import INPUT_SIZE, ROOT, Context, Custom, Figure, Row, Skip, Target
from tables import Result, refresh, short
from timing import Cost, Failed, installed, medians

MD5SUM = 'if [ -d "$INPUT" ]; then cd "$INPUT" && md5sum -- *; else md5sum "$INPUT"; fi'
PAGE = ROOT / "docs/performance.md"
METRICS = {"cpu": "CPU", "wall": "wall time", "memory": "memory"}
# How much faster than the input a cost may grow: sorting adds a logarithm, and a
# larger table misses the cache more often.
GROWTH_ALLOWANCE = 2


def all_rows() -> list[Row | Custom]:
    modules = sorted((ROOT / "tests/bench/rows").glob("*.py"))
    return [row for path in modules for row in importlib.import_module(f"rows.{path.stem}").ROWS]


def size(source: Path) -> int:
    return sum(path.stat().st_size for path in (source.iterdir() if source.is_dir() else [source]))


def cost_line(name: str, cost: Cost) -> str:
    return f"{name:<16}{cost.cpu:8.3f} s CPU{cost.wall:8.3f} s wall{cost.memory / 1e6:8.1f} MB"


def ratio_text(ratio: float) -> str:
    return f"{1 / ratio:.2f} times less" if ratio < 1 else f"{ratio:.2f} times as much"


def judge(target: Target, costs: dict[str, Cost], source: Path) -> Figure:
    subject = f"{METRICS[target.metric]} against {target.peer}"
    wanted = f"target: {ratio_text(target.ratio)}"
    if target.peer == INPUT_SIZE:
        theirs = size(source)
    elif target.peer in costs:
        theirs = getattr(costs[target.peer], target.metric)
    else:
        return Figure(f"{subject}: not measured ({wanted})")
    ratio = getattr(costs["ours"], target.metric) / theirs
    if target.ratio < 1:
        brief = f"{short(1 / ratio)} times less than {target.peer} (target {1 / target.ratio:.3g})"
    else:
        brief = f"{short(ratio)} times {target.peer} (target {target.ratio:.3g})"
    brief = brief if target.metric == "cpu" else f"{METRICS[target.metric]} {brief}"
    return Figure(f"{subject}: {ratio_text(ratio)} ({wanted})", ratio <= target.ratio, brief)


def compare(row: Row, context: Context) -> Result:
    source = row.input(context)
    peers = {name: command for name, command in row.peers.items() if installed(command)}
    commands = {"ours": row.ours, **peers, "md5sum": MD5SUM}
    costs = medians(context, {name: (command, source) for name, command in commands.items()})
    return Result(row.name, row.what, list(comparison(row, costs, source)), costs)


def comparison(row: Row, costs: dict[str, Cost], source: Path) -> Iterator[Figure]:
    for name, cost in costs.items():
        ratios = " ".join(f"{theirs / ours:6.2f}" for theirs, ours in zip(cost, costs["ours"]))
        yield Figure(cost_line(name, cost) + ("" if name == "ours" else f"   / ours:{ratios}"))
    for name in row.peers:
        if name not in costs:
            yield Figure(f"{name:<16}not on PATH")
    for target in row.targets:
        yield judge(target, costs, source)


def grow(row: Row, context: Context) -> Iterator[Figure]:
    small, large = row.input(dataclasses.replace(context, scale=1)), row.input(context)
    if small == large:
        raise Skip("its input has one size")
    costs = medians(context, {"small": (row.ours, small), "large": (row.ours, large)})
    yield Figure(cost_line(f"{size(small) / 1e6:.0f} MB", costs["small"]))
    yield Figure(cost_line(f"{size(large) / 1e6:.0f} MB", costs["large"]))
    factor = size(large) / size(small)
    for metric in ("cpu", "memory"):
        growth = getattr(costs["large"], metric) / getattr(costs["small"], metric)
        text = f"{METRICS[metric]}: {growth:.1f} times as much for {factor:.1f} times the input"
        yield Figure(text, growth <= factor * GROWTH_ALLOWANCE)


def run(row: Row | Custom, context: Context) -> Result:
    if isinstance(row, Custom):
        return Result(row.name, row.what, row.run(context))
    return compare(row, context) if context.scale == 1 else Result(row.name, row.what, list(grow(row, context)))


def publish(results: list[Result], update: bool) -> None:
    page, tables = refresh(PAGE.read_text(), results)
    print("\n".join(tables))
    if update:
        PAGE.write_text(page)


def report(rows: list[Row | Custom], context: Context, update: bool) -> int:
    """Runs the rows, prints their figures and returns the exit status."""
    results, start = [], time.monotonic()
    met = missed = failed = 0
    for row in rows:
        print(f"{row.name}: {row.what}", flush=True)
        try:
            results.append(run(row, context))
            for figure in results[-1].figures:
                verdict = {None: "", True: "met     ", False: "MISSED  "}[figure.met]
                print(f"  {verdict}{figure.text}")
                met += figure.met is True
                missed += figure.met is False
        except Skip as why:
            print(f"  skipped: {why}")
        except (Failed, subprocess.CalledProcessError) as why:
            print(f"  FAILED: {why}")
            failed += 1
        print(flush=True)
    if context.scale == 1:
        publish(results, update)
    minutes = (time.monotonic() - start) / 60
    print(f"Medians of {context.runs} on {os.cpu_count()} cores: {met} targets met, {missed} missed.")
    print(f"That took {minutes:.1f} minutes.")
    if failed:
        print(f"Rows that failed: {failed}.")
    return 1 if failed else 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="ROW", help="only the rows whose names start with this")
    parser.add_argument("--list", action="store_true", help="name the rows, and run nothing")
    parser.add_argument("--runs", type=positive, default=5, help="timed runs of each command (5)")
    parser.add_argument("--scale", type=positive, default=1, help="compare ours with itself on this times the input")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the folder of our tools")
    parser.add_argument("--data", type=Path, default=ROOT / "build/bench", help="the folder that keeps the inputs")
    parser.add_argument("--update", action="store_true", help="write the figures into docs/performance.md")
    args = parser.parse_args()

    rows = all_rows()
    for name in args.names:
        if not any(row.name.startswith(name) for row in rows):
            parser.error(f"no row starts with {name}; --list names them")
    rows = [row for row in rows if row.name.startswith(tuple(args.names) or "")]
    if args.scale > 1:
        rows = [row for row in rows if isinstance(row, Row)]
    if args.list:
        for row in rows:
            print(f"{row.name:<28}{row.what}")
        return 0
    os.environ["PATH"] = f"{args.bin.resolve()}{os.pathsep}{os.environ['PATH']}"
    return report(rows, Context(args.data.resolve(), args.runs, args.scale), args.update)


if __name__ == "__main__":
    sys.exit(main())
