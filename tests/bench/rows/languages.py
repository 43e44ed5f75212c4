"""The profilers of GHC, V8 and Gerbil, and speedscope's format.

Each input is the generated folded workload in another form.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench import Context, Input, Row, at_most, generated

SIZE = 50_000_000


@dataclass
class Tree:
    """Nodes in depth-first order, of which the first is the root."""

    names: list[str] = field(default_factory=list)
    frames: list[int] = field(default_factory=lambda: [0])
    parents: list[int] = field(default_factory=lambda: [-1])
    depths: list[int] = field(default_factory=lambda: [0])
    counts: list[int] = field(default_factory=lambda: [0])

    def stack(self, node: int) -> list[int]:
        """The frames from a node out to the root."""
        frames = []
        while node:
            frames.append(self.frames[node])
            node = self.parents[node]
        return frames

    def samples(self) -> Iterator[int]:
        """Sampled nodes, without end."""
        while True:
            yield from (node for node, count in enumerate(self.counts) if count)


def read_tree(path: Path) -> Tree:
    tree, numbers, trail = Tree(), {"MAIN": 0}, [0]
    with path.open() as lines:
        for line in lines:
            stack, _, count = line.rpartition(" ")
            for depth, name in enumerate(stack.split(";"), 1):
                frame = numbers.setdefault(name, len(numbers))
                if depth == len(trail) or tree.frames[trail[depth]] != frame:
                    trail[depth:] = [len(tree.frames)]
                    tree.frames.append(frame)
                    tree.parents.append(trail[depth - 1])
                    tree.depths.append(depth)
                    tree.counts.append(0)
            tree.counts[trail[depth]] += int(count)
    tree.names = [re.sub(r"<.*>(?=::\w+\()|\(.*", "", name).replace(" ", "") for name in numbers]
    return tree


def ghc(tree: Tree, size: int) -> Iterator[str]:
    """A -P report. The tree is repeated under other labels until it is large enough."""
    head = f"{'COST CENTRE':110} {'MODULE':32} {'SRC':40} no.     entries  %time %alloc   %time %alloc  ticks     bytes"
    yield f"{head}\n\n"
    for number in range(size // len(head)):
        copy, below = divmod(number - 1, len(tree.frames) - 1)
        node = below + 1 if number else 0
        module, _, label = tree.names[tree.frames[node]].rpartition("::")
        module = module.title().replace("::", ".") or "Main"
        label = " " * tree.depths[node] + label + "'" * copy
        source = f"src/{module}.hs:{tree.frames[node] % 900}:1-40"
        costs = f"{tree.counts[node]:6} {tree.counts[node] * 4096:9}"
        yield f"{label:110} {module:32} {source:40} {number:6} {node % 97:8}    0.0    0.0     0.0    0.0 {costs}\n"


def cpuprofile(tree: Tree, size: int) -> Iterator[str]:
    """Half nodes and half samples."""
    count = min(len(tree.frames), size // 2 // 170)
    yield '{"nodes":['
    for node in range(count):
        frame = tree.frames[node]
        where = {"functionName": tree.names[frame], "scriptId": "7", "url": "file:///srv/app.js", "lineNumber": frame}
        row = {"id": node, "callFrame": where, "hitCount": 0} | ({"parent": tree.parents[node]} if node else {})
        yield "," * (node > 0) + json.dumps(row, separators=(",", ":"))
    samples = [node % count for node, _ in zip(tree.samples(), range(size // 2 // 11), strict=False)]
    rest = {"startTime": 0, "samples": samples, "timeDeltas": [950 + node % 100 for node in samples]}
    yield "]," + json.dumps(rest, separators=(",", ":"))[1:]


def up_to(size: int, items: Iterator[str]) -> Iterator[str]:
    for item in items:
        yield item
        if (size := size - len(item) - 1) <= 0:
            return


def speedscope(tree: Tree, size: int) -> Iterator[str]:
    """One sampled profile, as py-spy writes it."""
    rows = list(up_to(size, (json.dumps(tree.stack(node)[::-1], separators=(",", ":")) for node in tree.samples())))
    yield '{"profiles":[{"type":"sampled","name":"main","unit":"seconds","startValue":0,"samples":['
    yield ",".join(rows) + '],"weights":[' + ",".join(["0.01"] * len(rows)) + ']}],"shared":'
    yield json.dumps({"frames": [{"name": name} for name in tree.names]}) + "}"


def gxprof(tree: Tree, size: int) -> Iterator[str]:
    stacks = (" ".join(tree.names[frame] for frame in tree.stack(node)) for node in tree.samples())
    yield "("
    yield from up_to(size, (f"({stack}) " for stack in stacks))
    yield ")"


def converted(write: Callable[[Tree, int], Iterator[str]]) -> Input:
    def find(context: Context) -> Path:
        folded = generated("folded", 50)(context)

        def make(path: Path) -> None:
            with path.open("w") as out:
                out.writelines(write(read_tree(folded), SIZE * context.scale))

        return context.cached(f"{write.__name__}-{50 * context.scale}M", make)

    return find


ROWS = [
    Row(
        "collapse-ghc",
        "collapse 50 MB of GHC's text report",
        converted(ghc),
        'collapse-ghc --ticks "$INPUT"',
        {"inferno": 'inferno-collapse-ghcprof --ticks "$INPUT"'},
        [at_most(1, "cpu", "inferno")],
    ),
    Row(
        "collapse-cpuprofile",
        "collapse 50 MB of V8's JSON",
        converted(cpuprofile),
        'collapse-cpuprofile "$INPUT"',
        targets=[at_most(5, "cpu", "md5sum")],
    ),
    Row(
        "collapse-speedscope",
        "collapse 50 MB of speedscope's JSON",
        converted(speedscope),
        'collapse-speedscope "$INPUT"',
    ),
    Row("collapse-gxprof", "collapse 50 MB of gxprof.out", converted(gxprof), 'collapse-gxprof "$INPUT"'),
]
