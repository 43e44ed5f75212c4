"""The tools that read what other tools of the suite wrote."""

from __future__ import annotations

import shutil
import subprocess
import zlib
from pathlib import Path

from bench import Context, Row, generated, need
from rows.formats import recording

FOLDED = generated("folded", 50)
KEY = b"0badc0de"


def code_addresses(binary: Path) -> list[int]:
    """An address in every fourth byte of each function."""
    listing = subprocess.run(["nm", "-S", "--defined-only", binary], capture_output=True, check=True).stdout
    symbols = [line.split() for line in listing.splitlines()]
    spans = [(int(row[0], 16), int(row[1], 16)) for row in symbols if len(row) == 4 and row[2] in (b"t", b"T")]
    return [address for start, size in spans for address in range(start, start + size, 4)]


def located(context: Context) -> Path:
    """The generated stacks, with each name turned into an address in a copy of our own renderer."""
    need("nm", "llvm-symbolizer")
    source = FOLDED(context)
    binary = context.cached("renderer", lambda path: shutil.copy(str(shutil.which("flamegraph")), path))

    def make(path: Path) -> None:
        tags = [b"[renderer]@%s+0x%x" % (KEY, address) for address in code_addresses(binary)]
        escaped = bytes(binary).replace(b"%", b"%25").replace(b" ", b"%20").replace(b";", b"%3B")
        with source.open("rb") as lines, path.open("wb") as out:
            out.write(b"# module %s addr=vaddr path=%s 0\n" % (KEY, escaped))
            for line in lines:
                stack, _, count = line.rpartition(b" ")
                out.write(b";".join(tags[zlib.crc32(name) % len(tags)] for name in stack.split(b";")) + b" " + count)

    return context.cached(f"located-{source.name}", make)


def graph(context: Context) -> Path:
    source = FOLDED(context)

    def make(path: Path) -> None:
        with path.open("wb") as out:
            subprocess.run(["flamegraph", source], stdout=out, check=True)

    return context.cached(f"{source.name}.svg", make)


ROWS = [
    Row("symbolize", "name the stacks of the 50 MB profile, with inlined frames", located, 'symbolize "$INPUT"'),
    Row("collapse-svg", "read back the graph of 50 MB of folded stacks", graph, 'collapse-svg "$INPUT"'),
    Row(
        "collapse-guess",
        "recognise 50 MB of a DTrace aggregation in a pipe, and pass it on",
        recording("dtrace"),
        'cat "$INPUT" | collapse-guess',
    ),
    Row("folded-check", "check 50 MB of folded stacks", FOLDED, 'folded-check "$INPUT"'),
]
