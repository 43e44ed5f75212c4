#!/usr/bin/env python3
"""Runs one folder of tests/cases through its tool and says what is wrong.

A case is an `input` and an expect.json with "why", "args", "total", and either
the "stacks" that a collapser must write or the "frames" that a graph must show.
"""

import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

TOOLS = {"perf": ["collapse-perf"], "sample": ["collapse-sample", "--no-modules"], "folded": ["flamegraph"]}
TOOLTIP = re.compile(r"(.*) \(([\d,.]+) samples?, ([\d.]+)%[^()]*\)", re.DOTALL)


def check_stacks(output, expect):
    lines = [line.rpartition(" ") for line in output.decode().splitlines() if not line.startswith("# meta ")]
    got = [(stack, int(count)) for stack, _, count in lines]
    assert got == sorted(expect["stacks"].items()), got
    assert sum(count for _, count in got) == expect["total"]


def check_graph(output, expect):
    titles = ElementTree.fromstring(output).iter("{http://www.w3.org/2000/svg}title")
    boxes = [match.groups() for title in titles if (match := TOOLTIP.fullmatch(title.text or ""))]
    for name, weight in {"all": expect["total"], **expect["frames"]}.items():
        found = [(Decimal(count.replace(",", "")), float(share)) for box, count, share in boxes if box == name]
        assert [count for count, _ in found] == [weight], (name, found)
        assert abs(found[0][1] - 100 * weight / expect["total"]) < 0.01, (name, found)


def main():
    case = Path(sys.argv[1])
    expect = json.loads((case / "expect.json").read_text(encoding="utf-8"))
    print(case.name, expect["why"], flush=True)
    command = TOOLS[case.name.partition("-")[0]] + expect["args"]
    done = subprocess.run(command, input=(case / "input").read_bytes(), stdout=subprocess.PIPE, check=True)
    (check_graph if "frames" in expect else check_stacks)(done.stdout, expect)


main()
