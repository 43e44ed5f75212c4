"""Writes chunks of Java Flight Recorder files, for the benchmark and for tests."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Sequence

# A field is "name:type", with "*" before a pooled type and "[]" after an array's.
TYPES = {
    "boolean": "",
    "int": "",
    "long": "",
    "java.lang.String": "",
    "jdk.types.Symbol": "string:java.lang.String",
    "jdk.types.ThreadState": "name:java.lang.String",
    "java.lang.Thread": "osName:java.lang.String osThreadId:long javaName:java.lang.String",
    "java.lang.Class": "name:*jdk.types.Symbol",
    "jdk.types.Method": "type:*java.lang.Class name:*jdk.types.Symbol descriptor:*jdk.types.Symbol",
    "jdk.types.StackFrame": "method:*jdk.types.Method lineNumber:int bytecodeIndex:int type:int",
    "jdk.types.StackTrace": "truncated:boolean frames:jdk.types.StackFrame[]",
    "jdk.ExecutionSample": "startTime:long sampledThread:*java.lang.Thread stackTrace:*jdk.types.StackTrace "
    "state:*jdk.types.ThreadState",
}


def number(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F and len(out) < 8:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])


def numbers(*values: int) -> bytes:
    return b"".join(map(number, values))


def counted(items: Sequence[bytes]) -> bytes:
    return number(len(items)) + b"".join(items)


def string(text: str) -> bytes:
    return b"\3" + number(len(text.encode())) + text.encode()


def sized(body: bytes) -> bytes:
    """An event, whose size counts itself."""
    if len(body) < 127:
        return bytes([len(body) + 1]) + body
    size = len(body) + 4
    return bytes([size & 0x7F | 0x80, size >> 7 & 0x7F | 0x80, size >> 14 & 0x7F | 0x80, size >> 21]) + body


def metadata(types: Mapping[str, str], ids: Mapping[str, int]) -> bytes:
    strings: dict[str, int] = {}

    def element(tag: str, attributes: Mapping[str, object], children: Sequence[bytes] = ()) -> bytes:
        def index(text: object) -> bytes:
            return number(strings.setdefault(str(text), len(strings)))

        return index(tag) + counted([index(k) + index(v) for k, v in attributes.items()]) + counted(children)

    def field(text: str) -> bytes:
        name, kind = text.split(":")
        pooled = {"constantPool": "true"} if kind.startswith("*") else {}
        array = {"dimension": 1} if kind.endswith("[]") else {}
        return element("field", {"name": name, "class": ids[kind.strip("*[]")], **pooled, **array})

    classes = [element("class", {"name": n, "id": ids[n]}, list(map(field, f.split()))) for n, f in types.items()]
    root = element("root", {}, [element("metadata", {}, classes)])
    return sized(numbers(0, 0, 0, 0) + counted(list(map(string, strings))) + root)


def chunk(
    pools: Mapping[str, Mapping[int, bytes]],
    events: Iterable[tuple[str, bytes]],
    types: Mapping[str, str] = TYPES,
    start_seconds: int = 0,
) -> bytes:
    """Values are given encoded. The clock ticks in milliseconds, from 0."""
    ids = {name: i + 2 for i, name in enumerate(types)}
    body = b"".join(sized(number(ids[name]) + fields) for name, fields in events)
    parts = [number(ids[name]) + counted([number(k) + v for k, v in pool.items()]) for name, pool in pools.items()]
    checkpoint = sized(numbers(1, 0, 0, 0, 0) + counted(parts))
    described = metadata(types, ids)
    ends = 68 + len(body), 68 + len(body) + len(checkpoint)
    header = struct.pack(">HH7QI", 2, 1, ends[1] + len(described), *ends, start_seconds * 10**9, 0, 0, 1000, 1)
    return b"FLR\0" + header + body + checkpoint + described
