#!/usr/bin/env python3
"""Seeded properties of the whole suite: properties.py NAME."""

import fcntl
import gzip
import itertools
import random
import re
import subprocess
import termios
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from suite import BIN, COLLAPSERS, FILTERS, SANITIZED, is_text, main, output, run, unpacked

SEEDS = range(5 if SANITIZED else 25)
NAMES = [
    *b"a a.x a0 a:b ab main ##f #g =cmd operator() x<&\"'> ]]> --> k_[k] i_[i] a@b %41 \\n".split(),
    *(b"worker 7", b"two  spaces", b"tab\there", b"esc\x1b[0m", b"nul\0", b"bad\xff\xc3", "λ→😀".encode()),
]
TAG = re.compile(rb"@[0-9a-f]{8}\+0x[0-9a-f]+(?=(_\[\w\])?(;|$))")


def random_lines(seed, names=NAMES, fractions=False):
    rng = random.Random(seed)
    lines = [b"main %d" % rng.randrange(1, 9)]
    for _ in range(rng.randrange(1, 60)):
        stack = b";".join(rng.choices(names[: rng.randrange(2, len(names) + 1)], k=rng.randrange(1, 7)))
        count = Decimal(rng.randrange(10 ** rng.randrange(1, 13))).scaleb(-rng.randrange(4) if fractions else 0)
        lines.append(stack + f" {count:f}".encode())
    return lines


def text(lines):
    return b"".join(line + b"\n" for line in lines)


def parse(folded):
    """A model of the format: the weight of each stack, with no tags."""
    stacks = Counter()
    for line in folded.split(b"\n"):
        if line and not line.startswith(b"# "):
            stack, _, count = line.rpartition(b" ")
            stacks[TAG.sub(b"", stack)] += Decimal(count.decode())
    return +stacks


def canonical(folded):
    return text(stack + f" {count.normalize():f}".encode() for stack, count in sorted(parse(folded).items()))


def total(folded):
    return sum(parse(folded).values())


def read_then_write(findings):
    for seed in SEEDS:
        data = text(random_lines(seed, fractions=seed % 2))
        once = output("folded-filter", data=data)
        findings.expect(once == canonical(data), f"seed {seed}: differs from the model")
        findings.expect(output("folded-filter", data=once) == once, f"seed {seed}: a second pass changes it")
    for tool in COLLAPSERS:
        for path in tool.fixtures():
            located = output(tool.name, "--locations", path)
            findings.expect(output("folded-filter", data=located) == located, f"{path}: changed by folded-filter")


def input_order(findings):
    for seed in SEEDS:
        lines = random_lines(seed, fractions=seed % 2)
        shuffled = random.Random(seed).sample(lines, len(lines))
        Path("one").write_bytes(text([*shuffled[::2], b"main 0"]))
        Path("two").write_bytes(text([*shuffled[1::2], b"main 0"]).rstrip(b"\n"))
        for name in ("folded-filter", "flamegraph", "folded-top", "folded-export", "symbolize"):
            same = output(name, "two", "one") == output(name, data=text(lines))
            findings.expect(same, f"seed {seed}: {name} depends on the order")


def svg_reads_back(findings):
    for seed in SEEDS:
        data = text(random_lines(seed, fractions=seed % 2))
        back = output("collapse-guess", data=output("flamegraph", data=data))
        findings.expect(back == canonical(data), f"seed {seed}")


def weight_is_conserved(findings):
    stages = [
        [("symbolize",)],
        [("symbolize", "--embed"), ("symbolize", "--lines")],
        [("folded-filter", "--hide", "^a", "--fold-recursion", "--reverse", "--rename", "m.*=x", "--root", "r")],
        [("folded-filter", "--min-share", "5")],
        [("folded-export", "--format", "pprof"), ("collapse-pprof",)],
        [("folded-export", "--format", "speedscope"), ("collapse-speedscope",)],
    ]
    for seed in SEEDS:
        start = text(random_lines(seed))
        for commands in stages:
            data = start
            for command in commands:
                data = output(*command, data=data)
            findings.expect(total(data) == total(start), f"seed {seed}: {commands}")
        rows = output("folded-top", "--format", "tsv", data=start).split(b"\n")[1:-1]
        findings.expect(sum(int(row.split(b"\t")[0]) for row in rows) == total(start), f"seed {seed}: folded-top")
    for tool in COLLAPSERS:
        for path in tool.fixtures():
            located = output(tool.name, "--locations", path)
            drawn = output("flamegraph", data=output("symbolize", "--symbolizer", "none", data=located))
            findings.expect(total(output("collapse-svg", data=drawn)) == total(located), f"{path}: to SVG")
            findings.expect(total(output(tool.name, "--no-threads", path)) == total(located), f"{path}: --no-threads")
            findings.expect(total(output(tool.name, path, path)) == 2 * total(located), f"{path}: twice")


def cuts_add_up(findings):
    timed = [tool for tool in COLLAPSERS if b"--times " in output(tool.name, "--help")]
    for tool, path in [(each, file) for each in timed for file in each.fixtures()]:
        done, rng = run(tool.name, "--times", "--no-locations", path), random.Random(path.name)
        if done.returncode:
            findings.expect(done.returncode in (1, 2) and b"time" in done.stderr, f"{path}: --times", done)
            continue
        whole = parse(output(tool.name, "--no-locations", path))
        findings.expect(parse(done.stdout) == whole, f"{path}: --times changes the stacks")
        # Each record's first sample: a cut there must give it to one side only.
        firsts = re.findall(rb" step=(\d+) each=\S+ at=(\d+)", done.stdout)
        times = [int(step) * int(at) for step, at in firsts]
        cuts = sorted({0, *rng.choices(times, k=2), rng.randrange(max(times) + 2), 10**18})
        parts = Counter()
        for start, end in itertools.pairwise(f"{Decimal(cut).scaleb(-9):f}" for cut in cuts):
            parts += parse(run("folded-filter", "--from", start, "--to", end, data=done.stdout).stdout)
        findings.expect(parts == whole, f"{path}: cut at {cuts} ns")


def tags_drop(findings):
    for tool in COLLAPSERS:
        for path in tool.fixtures():
            located, plain = (output(tool.name, flag, path) for flag in ("--locations", "--no-locations"))
            findings.expect(parse(located) == parse(plain), f"{path}: dropping tags does not give the plain output")


def thread_count(findings):
    for seed in SEEDS[:4]:
        rng = random.Random(seed)
        rows = [b"\t%16x f%d+0x%x (/lib%d)\n" % (n, n % 40, n, n % 3) for n in range(200)] + [b"damaged\n"]
        heads = [b"t %d 7 1.000000: %d e%d:\n" % (n % 3, n, n % 2) for n in range(1, 9)]
        samples = (rng.choice(heads) + b"".join(rng.choices(rows, k=rng.randrange(30))) for _ in range(4000))
        data = (b"\n" if seed % 2 else b"").join(samples)
        results = {(done.stdout, done.stderr) for n in "1238" if (done := run("collapse-perf", "-n", n, data=data))}
        findings.expect(len(results) == 1 and next(iter(results))[0], f"seed {seed}")


def dribbled(tool, data, rng):
    """The tool's output when each of its first reads gets a few bytes only."""
    with open("out", "wb") as out:
        child = subprocess.Popen([BIN / tool.name, "-q", *tool.before, "-"], stdin=subprocess.PIPE, stdout=out)
    at = 0
    for size in [1, 1, 1, *(int(300 ** rng.random()) for _ in range(40)), len(data)]:
        child.stdin.write(data[at : at + size])
        child.stdin.flush()
        at += size
        while at < len(data) and child.poll() is None and any(fcntl.ioctl(child.stdin, termios.FIONREAD, bytes(4))):
            time.sleep(0.0002)
    child.stdin.close()
    child.wait()
    return Path("out").read_bytes()


def read_size(findings):
    for tool in FILTERS:
        data, rng = unpacked(tool.smallest()), random.Random(tool.name)
        want = output(tool.name, *tool.before, "-", data=data)
        forms = [data, gzip.compress(data)] + ([data.decode().encode("utf-16")] if is_text(data) else [])
        for index, form in enumerate(forms):
            findings.expect(dribbled(tool, form, rng) == want, f"{tool.name}: form {index}")


ALWAYS_READ = {
    "CRLF": lambda s: s.replace("\n", "\r\n").encode(),
    "a byte order mark": lambda s: s.encode("utf-8-sig"),
    "UTF-16 with CRLF": lambda s: s.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda s: ("\ufeff" + s).encode("utf-16-be"),
    "empty lines around it": lambda s: f"\n\n{s}\n\n".encode(),
}
READ_OR_EXPLAINED = {
    "CR": lambda s: s.replace("\n", "\r").encode(),
    "UTF-16 with no mark": lambda s: s.encode("utf-16-le"),
    "no final line end": lambda s: s.rstrip("\n").encode(),
    "trailing spaces": lambda s: s.replace("\n", " \n").encode(),
    "no trailing spaces": lambda s: re.sub(r" +\n", "\n", s).encode(),
    "double spacing": lambda s: s.replace("\n", "\n\n").encode(),
    "a prompt on top": lambda s: f"me@box:~/src$ head -n 500000\n{s}".encode(),
    "a bare prompt on top": lambda s: f"$ cat profile\n{s}".encode(),
}


def saved_variants(findings):
    for tool in [*COLLAPSERS, *(tool for tool in FILTERS if tool.name == "folded-filter")]:
        for path in [path for path in tool.fixtures() if is_text(unpacked(path))][: 2 if SANITIZED else None]:
            source = unpacked(path).decode("utf-8-sig").replace("\r\n", "\n")
            clean = run(tool.name, data=source.encode())
            for what, save in {**ALWAYS_READ, **READ_OR_EXPLAINED}.items():
                done = run(tool.name, data=save(source))
                explained = what in READ_OR_EXPLAINED and done.returncode in (0, 1) and done.stderr != clean.stderr
                findings.expect(done.stdout == clean.stdout or explained, f"{path}: {what}", done)


main(globals())
