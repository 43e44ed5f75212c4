#!/usr/bin/env python3
"""Write folded stacks with times to standard output, for the viewer's benchmark.

    gen_timed.py FRAMES SAMPLES > timed.folded

The call tree has exactly FRAMES frames. Eight threads are sampled at 1 kHz, with
jitter and pauses, and each stack is sampled at least once if SAMPLES allows.
"""

import random
import sys
from collections import defaultdict

from gen_workload import cxx_name, zipf

FUNCTIONS, THREADS, MAX_DEPTH = 6000, 8, 60
RECORD_SAMPLES = 4096
MASK = (1 << 64) - 1
FNV_PRIME = 0x100000001B3


def fnv(text: str) -> int:
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * FNV_PRIME & MASK
    return value


def chain(stack_id: int, frame_hash: int) -> int:
    """The id of a stack with one more frame, as folded(5) defines it."""
    value = (stack_id * FNV_PRIME & MASK) ^ frame_hash
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        value = (value ^ value >> 33) * factor & MASK
    return value ^ value >> 33


def grow(rng: random.Random, frames: int) -> tuple[list[int], list[int], list[int]]:
    """Each node's parent and function, and the nodes that end a stack."""
    parents, functions, depths, leaves = [0], [0], [0], []
    children: dict[tuple[int, int], int] = {}
    while len(parents) <= frames:
        node = rng.randrange(len(parents))
        for _ in range(zipf(rng, 12)):
            node = parents[node]
        start = len(parents)
        for _ in range(min(rng.randint(1, 12), MAX_DEPTH - depths[node], frames + 1 - start)):
            function = zipf(rng, FUNCTIONS)
            child = children.setdefault((node, function), len(parents))
            if child == len(parents):
                parents.append(node)
                functions.append(function)
                depths.append(depths[node] + 1)
            node = child
        if len(parents) > start:
            leaves.append(node)
    return parents, functions, leaves


def main() -> None:
    frames, samples = map(int, sys.argv[1:])
    rng = random.Random(1)
    names = [f"{cxx_name(rng).partition('(')[0]}{i}" for i in range(FUNCTIONS)]
    hashes = [fnv(name) for name in names]
    parents, functions, leaves = grow(rng, frames)
    ids = [0]
    for node in range(1, len(parents)):
        ids.append(chain(ids[parents[node]], hashes[functions[node]]))

    sampled = leaves[:samples] + [leaves[zipf(rng, len(leaves))] for _ in range(samples - len(leaves))]
    rng.shuffle(sampled)
    clocks = [0] * THREADS
    times: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for leaf in sampled:
        thread = zipf(rng, THREADS)
        clocks[thread] += rng.randint(9, 11) + (rng.randrange(20000) if rng.random() < 0.0005 else 0)
        times[leaf][thread].append(clocks[thread])

    for leaf, threads in times.items():
        stack, node = [], leaf
        while node:
            stack.append(names[functions[node]])
            node = parents[node]
        print(";".join(reversed(stack)), sum(map(len, threads.values())))
        for thread, steps in threads.items():
            for first in range(0, len(steps), RECORD_SAMPLES):
                part = steps[first:first + RECORD_SAMPLES]
                gaps = ",".join(str(b - a) for a, b in zip([0, *part], part, strict=False))
                print(f"# times {ids[leaf]:016x} pid=100 tid={100 + thread} name=worker step=100000 each=1 at={gaps} 0")


if __name__ == "__main__":
    main()
