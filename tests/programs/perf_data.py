"""Writes perf.data records, for the cases that no real perf makes on demand.

Run with a Python expression for a recording, which goes to standard output:

    perf_data.py 'pipe(comm(1, "app"), mmap(2, 0x1000, "/a.so"), sample(3, 0x1010))'
"""

import struct
import sys
from collections.abc import Sequence
from pathlib import Path

PID = 100
KERNEL, USER, DEFERRED, GUEST = (2**64 - n for n in (128, 512, 640, 2560))
# IP, TID, TIME, CALLCHAIN and PERIOD
SAMPLE_TYPE = 0x127
COPIES, IDENTIFIER = 3 << 12, 1 << 16
SAMPLE_ID_ALL, NO_USER_CHAIN, SWITCHES = 1 << 18, 1 << 22, 1 << 26
X86_REGISTERS, ARM64_REGISTERS = 0xFF0FFF, 2**33 - 1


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


def copy_attr(registers: int = X86_REGISTERS) -> bytes:
    """The same with registers and a copy of the stack."""
    head = struct.pack("<II", 1, 128) + words(0, 1, SAMPLE_TYPE | COPIES, 0, SAMPLE_ID_ALL | NO_USER_CHAIN)
    return head.ljust(80, b"\0") + words(registers, 8192).ljust(48, b"\0")


def copy_sample(time: int, registers: Sequence[int], stack: bytes, valid: int | None = None) -> bytes:
    head = words(registers[-1]) + trailer(time) + words(1, 0, 2, *registers, len(stack))
    return record(9, head + stack + (words(len(stack) if valid is None else valid) if stack else b""))


def x86(ip: int, sp: int, bp: int = 0) -> list[int]:
    return [0] * 6 + [bp, sp, ip] + [0] * 11


def arm64_samples(snapshots: bytes) -> bytes:
    """The output of sampler-arm64.c: its signal trampoline's address, then its samples."""
    out = mmap(1, struct.unpack_from("<Q", snapshots)[0] & ~0xFFF, "[vdso]")
    at = 8
    while at < len(snapshots):
        *registers, size = struct.unpack_from("<34Q", snapshots, at)
        at += 34 * 8 + size
        out += copy_sample(at, registers, snapshots[at - size : at])
    return out


def program(time: int, start: int, path: str) -> bytes:
    """An MMAP2 of the code of a real program, `start` above its own addresses."""
    elf = Path(path).read_bytes()
    table, count = struct.unpack_from("<Q16xH", elf, 32)
    rows = [struct.unpack_from("<IIQQ8xQ", elf, table + 56 * i) for i in range(count)]
    offset, address, size = next(row[2:] for row in rows if row[0] == 1 and row[1] & 1)
    body = struct.pack("<II", PID, PID) + words(start + address, size, offset, 0, 0, 0, 0)
    return record(10, body + string(str(Path(path).resolve())) + trailer(time))


def throttle(time: int) -> bytes:
    return record(5, words(time, 1, 1) + trailer(time))


def wall(*records: bytes) -> bytes:
    """cpu-clock (id 1) and context-switches (id 2), with switch records."""
    events = [struct.pack("<II", 1, 128) + words(n, 1, SAMPLE_TYPE | IDENTIFIER, 0, SAMPLE_ID_ALL | SWITCHES) for n in (0, 3)]
    body = b"".join(record(64, event.ljust(128, b"\0") + words(i)) for i, event in enumerate(events, 1))
    for each in records:
        kind, misc = struct.unpack_from("<IH", each)
        is_switch_sample = kind == 9 and misc == 1
        body += record(kind, words(1 + is_switch_sample) + each[8:] if kind == 9 else each[8:] + words(1), misc)
    return b"PERFILE2" + words(16) + body


def leave(time: int, *chain: int, pid: int = PID, preempted: bool = False) -> list[bytes]:
    """For wall(): the sample of a context switch, if it has a chain, and the switch."""
    samples = [patch(sample(time, *chain, pid=pid), 4, 1, 2)] if chain else []
    return [*samples, record(14, trailer(time, pid), 0x2000 | preempted << 14)]


def wake(time: int, pid: int = PID) -> bytes:
    return record(14, trailer(time, pid), 0)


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
