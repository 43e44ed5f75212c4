"""Writes perf.data records, for the cases that no real perf makes on demand.

Run with a Python expression for a recording, which goes to standard output:

    perf_data.py 'pipe(comm(1, "app"), mmap(2, 0x1000, "/a.so"), sample(3, 0x1010))'
"""

import struct
import sys
from collections.abc import Sequence

PID = 100
KERNEL, USER, DEFERRED, GUEST = (2**64 - n for n in (128, 512, 640, 2560))
# IP, TID, TIME, CALLCHAIN and PERIOD
SAMPLE_TYPE = 0x127
SAMPLE_ID_ALL = 1 << 18


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def string(text: str) -> bytes:
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def record(kind: int, body: bytes = b"", misc: int = 2) -> bytes:
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def trailer(time: int, pid: int = PID) -> bytes:
    return struct.pack("<IIQ", pid, pid, time)


def attr(sample_type: int = SAMPLE_TYPE, branch_type: int = 0) -> bytes:
    """The event cpu-clock."""
    head = struct.pack("<II", 1, 128) + words(0, 1, sample_type, 0, SAMPLE_ID_ALL)
    return head.ljust(72, b"\0") + words(branch_type).ljust(56, b"\0")


def sample(time: int, *chain: int, pid: int = PID, period: int = 1) -> bytes:
    """The chain is leaf first, and is the user's unless it starts with a marker."""
    if chain[0] < GUEST:
        chain = (USER, *chain)
    return record(9, words(chain[1]) + trailer(time, pid) + words(period, len(chain), *chain))


def deferred(time: int, cookie: int, *chain: int) -> bytes:
    return record(22, words(cookie, len(chain), *chain) + trailer(time))


def mmap(time: int, start: int, path: str, size: int = 0x1000, offset: int = 0, pid: int = PID) -> bytes:
    """An MMAP2 with a build id that no file has."""
    identity = struct.pack("<I20sII", 20, path.encode(), 5, 2)
    body = struct.pack("<II", pid, pid) + words(start, size, offset) + identity + string(path)
    return record(10, body + trailer(time, pid), 0x4002)


def ksymbol(time: int, start: int, name: str) -> bytes:
    return record(17, struct.pack("<QIHH", start, 0x100, 1, 0) + string(name) + trailer(time))


def comm(time: int, name: str, pid: int = PID, is_exec: bool = False) -> bytes:
    return record(3, struct.pack("<II", pid, pid) + string(name) + trailer(time, pid), is_exec << 13)


def fork(time: int, pid: int, parent: int = PID, synthetic: bool = False) -> bytes:
    return record(7, struct.pack("<4IQ", pid, parent, pid, parent, time) + trailer(time), synthetic << 13)


def lost(time: int, count: int) -> bytes:
    return record(2, words(0, count) + trailer(time))


def end_round() -> bytes:
    return record(68)


def compressed(records: bytes, cuts: Sequence[int], kind: int = 81) -> bytes:
    """One zstd frame of stored blocks that is never closed, in a record for each piece."""
    out, start = b"", b"\x28\xb5\x2f\xfd\x00\x38"
    for low, high in zip([0, *cuts], [*cuts, len(records)], strict=True):
        piece = start + ((high - low) << 3).to_bytes(3, "little") + records[low:high]
        out += record(kind, piece if kind == 81 else words(len(piece)) + piece + bytes(-len(piece) % 8))
        start = b""
    return out


def bomb(blocks: int) -> bytes:
    """Compressed records of an unknown type, in blocks that each expand to 65,535 bytes."""
    header = (8 << 3).to_bytes(3, "little") + struct.pack("<IHH", 55, 0, 65535)
    zeros = (65527 << 3 | 2).to_bytes(3, "little") + b"\0"
    return compressed(b"", []) + record(81, header + zeros) * blocks


def pipe(*records: bytes, event: bytes = attr()) -> bytes:
    return b"PERFILE2" + words(16) + record(64, event + words(1)) + b"".join(records)


def file(*records: bytes) -> bytes:
    """The records start at offset 256."""
    body = b"".join(records)
    header = b"PERFILE2" + words(104, 144, 112, 144, 256, len(body), 0, 0) + bytes(32)
    return header + words(1) + attr() + words(104, 8) + body


def patch(recording: bytes, offset: int, value: int, size: int = 8) -> bytes:
    return recording[:offset] + value.to_bytes(size, "little") + recording[offset + size :]


if __name__ == "__main__":
    sys.stdout.buffer.write(eval(f"({sys.argv[1]})"))
