#!/usr/bin/env python3
"""Write a binary pprof profile for a test to standard output.

    pprof_file.py words FORMAT WORD...    words, in a struct format such as "<Q"
    pprof_file.py proto FIELDS            a message, from a Python list of pairs

A pair is a field's number and its value: an integer, a string, a tuple of
integers to pack, or a list of further pairs.
"""

from __future__ import annotations

import ast
import struct
import sys
from typing import Any


def varint(value: int) -> bytes:
    value &= 2**64 - 1
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])


def field(number: int, value: Any) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, str):
        body = value.encode()
    elif isinstance(value, tuple):
        body = b"".join(map(varint, value))
    else:
        body = message(value)
    return varint(number << 3 | 2) + varint(len(body)) + body


def message(pairs: list[tuple[int, Any]]) -> bytes:
    return b"".join(field(*pair) for pair in pairs)


if sys.argv[1] == "words":
    sys.stdout.buffer.writelines(struct.pack(sys.argv[2], int(word, 0)) for word in sys.argv[3:])
else:
    sys.stdout.buffer.write(message(ast.literal_eval(sys.argv[2])))
