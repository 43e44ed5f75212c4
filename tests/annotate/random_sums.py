"""Compares folded-annotate's sums with a plain count, on seeded profiles."""

import random
import subprocess
from collections import Counter


def expected(stacks):
    """Self and total by (function, what is inlined into it, line)."""
    own, total = Counter(), Counter()
    for stack, weight in stacks:
        for function in {name for name, _, _ in stack}:
            inside, keys = False, []
            for name, line, inlined in stack:
                inside = name == function or (inside and inlined)
                keys.append((function, "" if name == function else name, line) if inside else None)
            own[keys[-1]] += weight
            for key in set(keys) - {None}:
                total[key] += weight
    return {key: (own[key], weight) for key, weight in total.items()}


for seed in range(20):
    rng = random.Random(seed)
    stacks = [
        (
            [(rng.choice("abcd"), rng.randint(1, 2), rng.random() < 0.5) for _ in range(rng.randint(1, 9))],
            rng.randint(1, 9),
        )
        for _ in range(60)
    ]
    text = "".join(
        ";".join(f"{name} (x.c:{line}){'_[i]' * inlined}" for name, line, inlined in stack) + f" {weight}\n"
        for stack, weight in stacks
    )
    got = {}
    for function in "abcd":
        command = ["folded-annotate", "--format", "tsv", function]
        for row in subprocess.check_output(command, input=text, text=True).splitlines()[1:]:
            own, total, name, inner, _, line, *_ = row.split("\t")
            got[name, inner, int(line)] = (int(own), int(total))
    assert got == expected(stacks), seed
