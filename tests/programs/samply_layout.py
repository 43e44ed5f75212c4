#!/usr/bin/env python3
"""Rewrite a samply profile of version 49 in a later version's layout.

    samply_layout.py VERSION < old.json > new.json
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

# Each column that holds indexes, and the table that they refer to.
REFERENCES = {
    "stackTable": {"prefix": "stackTable", "frame": "frameTable"},
    "frameTable": {"func": "funcTable", "nativeSymbol": "nativeSymbols"},
    "funcTable": {"resource": "resourceTable"},
    "resourceTable": {},
    "nativeSymbols": {},
}


def shifted(column: list[int | None], by: int) -> list[int | None]:
    return [index if index in (None, -1) else index + by for index in column]


def use_time_deltas(profile: Json) -> None:
    for thread in profile["threads"]:
        times = thread["samples"].pop("time")
        thread["samples"]["timeDeltas"] = [round(b - a, 6) for a, b in zip([0, *times], times, strict=False)]


def share_strings(profile: Json) -> None:
    strings = profile.setdefault("shared", {}).setdefault("stringArray", [])
    for thread in profile["threads"]:
        for table in ("funcTable", "resourceTable", "nativeSymbols"):
            thread[table]["name"] = shifted(thread[table]["name"], len(strings))
        strings += thread.pop("stringArray")


def share_tables(profile: Json) -> None:
    shared = profile["shared"]
    for thread in profile["threads"]:
        starts = {name: shared.setdefault(name, {"length": 0})["length"] for name in REFERENCES}
        thread["samples"]["stack"] = shifted(thread["samples"]["stack"], starts["stackTable"])
        for name, references in REFERENCES.items():
            table = thread.pop(name)
            shared[name]["length"] += table.pop("length")
            for key, column in table.items():
                rows = shifted(column, starts[references[key]]) if key in references else column
                shared[name].setdefault(key, []).extend(rows)


def use_prefix_offsets(profile: Json) -> None:
    stacks = profile["shared"]["stackTable"]
    stacks["prefixOffset"] = [0 if p is None else row - p for row, p in enumerate(stacks.pop("prefix"))]


def move_libs_to_frames(profile: Json) -> None:
    shared = profile["shared"]
    libs = shared["resourceTable"].pop("lib")
    resources = [shared["funcTable"]["resource"][func] for func in shared["frameTable"]["func"]]
    shared["frameTable"]["lib"] = [-1 if resource == -1 else libs[resource] for resource in resources]


STEPS = {50: use_time_deltas, 56: share_strings, 60: share_tables, 66: use_prefix_offsets, 70: move_libs_to_frames}


def main() -> None:
    version = int(sys.argv[1])
    profile = json.load(sys.stdin)
    profile["meta"]["preprocessedProfileVersion"] = version
    for since, step in STEPS.items():
        if version >= since:
            step(profile)
    json.dump(profile, sys.stdout)


if __name__ == "__main__":
    main()
