#!/usr/bin/env python3
"""The one table of trials that every tool must pass: trials.py NAME."""

import gzip
import os
import pty
import random
import re
from pathlib import Path

from suite import BIN, COLLAPSERS, FILTERS, FIXTURES, SANITIZED, Tool, is_text, main, run, unpacked

TOOLS = [*FILTERS, Tool("pep-profile", ("folded",), ("--output", "-", "--input"))]
# These read no profile, or need a terminal, and have tests of their own.
OTHERS = {"pep-record", "pep-save", "folded-view"}
CUTS = 4 if SANITIZED else 12


def refuses(findings, tool, what, done, cause=b""):
    named = re.match(rb"[a-z-]+: ", done.stderr) and cause in done.stderr
    findings.expect(done.returncode == 1 and named and not done.stdout, f"{tool.name}: {what}", done)


def every_tool(findings):
    listed = {tool.name for tool in TOOLS} | OTHERS
    findings.expect(listed == {path.name for path in BIN.iterdir()}, "a tool is missing from the table")
    for tool in TOOLS:
        findings.expect(tool.fixtures(), f"{tool.name}: has no fixture")


def empty_input(findings):
    for tool in TOOLS:
        for data in (b"", b"\n\n", b"\xef\xbb\xbf", gzip.compress(b"")):
            refuses(findings, tool, repr(data), run(tool.name, *tool.before, "-", data=data), b"standard input")


def random_bytes(findings):
    for tool in TOOLS:
        for size in (7, 1000, 1 << 20):
            data = random.Random(size).randbytes(size)
            refuses(findings, tool, f"{size} random bytes", run(tool.name, *tool.before, "-", data=data))


def cut_fixtures(findings):
    for tool in TOOLS:
        for path in tool.fixtures():
            data, rng = unpacked(path), random.Random(path.name)
            for at in [len(data) - 1, *(int(len(data) ** rng.random()) for _ in range(CUTS // 2)),
                       *(rng.randrange(len(data)) for _ in range(CUTS // 2))]:  # fmt: skip
                done = run(tool.name, *tool.before, "-", data=data[:at])
                answered = done.stdout if done.returncode == 0 else done.returncode == 1 and done.stderr
                findings.expect(answered, f"{tool.name}: {path.name} cut at {at}", done)


def cut_gzip(findings):
    for tool in TOOLS:
        data = gzip.compress(unpacked(tool.smallest()))
        for what, damaged in (("cut", data[:-5]), ("wrong sum", data[:-8] + bytes(8))):
            refuses(findings, tool, f"gzip, {what}", run(tool.name, *tool.before, "-", data=damaged), b"gzip")


def full_disk(findings):
    for tool in TOOLS:
        for args in ((*tool.before, tool.smallest()), ("--help",)):
            with open("/dev/full", "wb") as full:
                refuses(findings, tool, "full disk", run(tool.name, "-q", *args, stdout=full), b"No space")


def closed_pipe(findings):
    for tool in TOOLS:
        read_end, write_end = os.pipe()
        os.close(read_end)
        done = run(tool.name, "-q", *tool.before, tool.smallest(), stdout=write_end)
        os.close(write_end)
        findings.expect(done.returncode == 1 and not done.stderr, f"{tool.name}: closed pipe", done)


def bad_files(findings):
    Path("folder").mkdir()
    Path("secret").touch(mode=0)
    # Root may read anything, but nobody can read this from its start.
    unreadable = ["/proc/self/mem"] if os.path.exists("/proc/self/mem") else []
    for tool in TOOLS:
        for path in ("folder", "missing", "secret", *unreadable):
            refuses(findings, tool, path, run(tool.name, *tool.before, path), path.encode())


def gzip_bomb(findings):
    Path("zeros.gz").write_bytes(gzip.compress(bytes(1 << 24)) * 640)
    for tool in TOOLS:
        refuses(findings, tool, "10 GiB of zeros", run(tool.name, *tool.before, "zeros.gz"))


def bomb_after_a_good_start(findings):
    lines = gzip.compress(b"\n" * (1 << 24))
    for tool in TOOLS:
        data = unpacked(tool.smallest())
        Path("bomb.gz").write_bytes(gzip.compress(data[: len(data) // 2]) + lines * 640)
        refuses(findings, tool, "10 GiB of empty lines", run(tool.name, *tool.before, "bomb.gz"))


def wrong_kind(findings):
    perf, folded = FIXTURES / "perf/inline.txt.gz", FIXTURES / "folded/pyspy.folded"
    for tool in FILTERS:
        if tool.name.startswith("folded-"):
            done = run(tool.name, *tool.before, perf)
            findings.expect(done.returncode == 0 and done.stdout, f"{tool.name}: reads any recording", done)
        elif tool.name not in ("collapse-guess", "collapse-perf"):
            refuses(findings, tool, "perf's text", run(tool.name, *tool.before, perf), b"collapse-perf")
    for tool in COLLAPSERS:
        refuses(findings, tool, "folded stacks", run(tool.name, folded), b"flamegraph")
        for path in tool.fixtures():
            refuses(findings, tool, f"flamegraph on {path.name}", run("flamegraph", path), tool.name.encode())


def on_terminal(tool, path):
    """All that the tool prints to a terminal."""
    ours, theirs = pty.openpty()
    if not (child := os.fork()):
        run(tool.name, *tool.before, path, stdout=theirs, stderr=theirs, env={**os.environ, "NO_COLOR": "1"})
        os._exit(0)
    os.close(theirs)
    shown = b""
    try:
        while part := os.read(ours, 1 << 16):
            shown += part
    except OSError:
        pass
    os.close(ours)
    os.waitpid(child, 0)
    return shown


def escapes(findings):
    for tool in TOOLS:
        for path in [path for path in tool.fixtures() if is_text(unpacked(path))][:3]:
            data = unpacked(path)
            escape = rb"\\u001b]0" if data.lstrip().startswith((b"{", b"[")) else b"\x1b]0"
            name = Path("in\x1b]0put")
            name.write_bytes(re.sub(rb"(?<![\"a-z])main|(?<=\")main(?=\"[,\]])", b"ma" + escape + b"in", data))
            shown = on_terminal(tool, name)
            findings.expect(shown and b"\x1b]" not in shown, f"{tool.name}: an escape from {path.name} got through")


def usage(findings):
    versions = set()
    for name in [tool.name for tool in TOOLS]:
        for flag in ("-h", "--help"):
            done = run(name, flag)
            findings.expect(done.returncode == 0 and done.stdout.startswith(f"usage: {name} ".encode()), name, done)
        for flag in ("-V", "--version"):
            versions.add(run(name, flag).stdout.split()[-1])
        done = run(name, "--no-such-option")
        findings.expect(done.returncode == 2 and b"--no-such-option" in done.stderr and not done.stdout, name, done)
    findings.expect(len(versions) == 1, f"versions differ: {versions}")


main(globals())
