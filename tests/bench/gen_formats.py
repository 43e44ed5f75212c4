#!/usr/bin/env python3
"""Write a synthetic recording of about SIZE bytes to standard output.

    gen_formats.py dtrace 50M > dtrace.txt

The same arguments always give the same bytes. The program and its samples are
those of gen_workload.py.
"""

import argparse
import gc
import itertools
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from xml.sax.saxutils import quoteattr

from gen_workload import BASES, KERNEL, LIBS, PID, SITES, Recording, Thread, byte_count

MODULES = [path.split("/")[-1] for path in LIBS[:KERNEL]] + ["unix"]
MAP_BYTES = 1 << 24


def limited(parts: Iterable[bytes], size: int) -> Iterator[bytes]:
    for part in parts:
        yield part
        if (size := size - len(part)) <= 0:
            return


def aggregated(recording: Recording) -> Iterator[tuple[Thread, list[int], int]]:
    """Each distinct stack once: its thread, its sites from the leaf out, and a count."""
    seen: set[tuple[int, int]] = set()
    for thread, node in recording.samples():
        if (thread.tid, node) not in seen:
            seen.add((thread.tid, node))
            yield thread, list(thread.stack(node)), int(1 / (recording.rng.random() + 0.001)) + 1


def addresses(recording: Recording) -> list[int]:
    return [BASES[f.lib] + f.address + at for f, at in recording.program.sites()]


def memory_map() -> bytes:
    return "".join(
        f"{base:x}-{base + MAP_BYTES:x} r-xp 00000000 00:00 {i + 1} {LIBS[i]}\n"
        for i, base in enumerate(BASES[:KERNEL])
    ).encode()


def dtrace(recording: Recording, size: int) -> Iterator[bytes]:
    lines = [f"{'':14}{MODULES[f.lib]}`{f.name}+{at:#x}\n" for f, at in recording.program.sites()]
    yield b"CPU     ID                    FUNCTION:NAME\n  1  12345                        :tick-60s\n\n"
    entries = (
        "\n" + "".join([lines[site] for site in stack]) + f"{count:17}\n"
        for _, stack, count in aggregated(recording)
    )
    yield from limited(map(str.encode, entries), size)


def bpftrace(recording: Recording, size: int) -> Iterator[bytes]:
    sites = recording.program.sites()
    lines = [f"    {f.name}+{at}\n" for f, at in sites]

    def key(stack: list[int], in_kernel: bool) -> str:
        text = "".join([lines[s] for s in stack if (sites[s][0].lib == KERNEL) == in_kernel])
        return text and "\n" + text

    yield b"Attaching 1 probe...\n\n"
    entries = (
        f"@[{key(stack, True)}, {key(stack, False)}, {thread.name}]: {count}\n"
        for thread, stack, count in aggregated(recording)
    )
    yield from limited(map(str.encode, entries), size)


def jstack(recording: Recording, size: int) -> Iterator[bytes]:
    lines = [
        f"\tat com.example.{f.name.split('(')[0].split('<')[0].replace('::', '.')}(App.java:{at})\n"
        for f, at in recording.program.sites()
    ]
    samples = recording.samples()

    def dump(second: int) -> bytes:
        parts = [f"2024-05-17 {second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02}\n"]
        parts.append("Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n\n")
        for i, (thread, node) in enumerate(itertools.islice(samples, 40)):
            parts.append(f'"{thread.name}-{i}" #{i} prio=5 os_prio=0 tid={i:#018x} nid={i:#x} runnable\n')
            parts.append(f"   java.lang.Thread.State: {'RUNNABLE' if i % 3 else 'WAITING (parking)'}\n")
            parts += [lines[site] for site in thread.stack(node)]
            parts.append("\n")
        return "".join([*parts, "JNI global refs: 4, weak refs: 0\n\n"]).encode()

    return limited(map(dump, itertools.count()), size)


def call_tree(recording: Recording, cost: Callable[[int, int], int], size: int) -> list[tuple[int, int, int, int]]:
    """Rows of depth, function, own count and inclusive count, in depth-first order."""
    children: list[dict[int, int]] = [{}]
    own = [0]
    for thread, leaf in recording.samples():
        node = 0
        for depth, site in enumerate(list(thread.stack(leaf))[::-1], 1):
            node = children[node].setdefault(site // SITES, len(own))
            if node == len(own):
                children.append({})
                own.append(0)
                size -= cost(depth, site // SITES)
        own[node] += 1
        if size <= 0:
            break
    inclusive = own[:]
    for node in reversed(range(len(own))):
        inclusive[node] += sum(inclusive[child] for child in children[node].values())
    rows = []
    pending = [(1, *pair) for pair in children[0].items()]
    while pending:
        depth, function, node = pending.pop()
        rows.append((depth, function, own[node], inclusive[node]))
        pending += [(depth + 1, *pair) for pair in children[node].items()]
    return rows


def vtune(recording: Recording, size: int) -> Iterator[bytes]:
    functions = recording.program.functions
    names = [f.name.split("(")[0] for f in functions]
    names = [f'"{name}"' if "," in name else name for name in names]
    yield b"Function Stack,CPU Time:Self,Module\nTotal,0.0,[Unknown]\n"
    for depth, i, own, _ in call_tree(recording, lambda depth, i: depth + len(names[i]) + 17, size):
        time = f"{own * 0.010023:.6f}" if own else "0.0"
        yield f"{'':{depth}}{names[i]},{time},{MODULES[functions[i].lib]}\n".encode()


def vsprof(recording: Recording, size: int) -> Iterator[bytes]:
    """From instrumentation, which is the kind that inferno reads."""
    functions = recording.program.functions
    rows = call_tree(recording, lambda _, i: len(functions[i].name) + 42, size)
    total = sum(own for _, _, own, _ in rows)
    yield (
        b"Level,Function Name,Number of Calls,Elapsed Inclusive Time %,Elapsed Exclusive Time %,"
        b"Avg Elapsed Inclusive Time,Avg Elapsed Exclusive Time,Module Name,\r\n"
        b'0,"server.exe",0,100.00,0.00,0.00,0.00,"",\r\n'
    )
    for depth, i, own, inclusive in rows:
        count = recording.rng.randrange(1, 1500)
        calls = f'"{count:,}"' if count > 999 else count
        shares = f"{100 * inclusive / total:.2f},{100 * own / total:.2f}"
        yield f'{depth},"{functions[i].name}",{calls},{shares},0.02,0.00,"{MODULES[functions[i].lib]}",\r\n'.encode()


def xctrace(recording: Recording, size: int) -> Iterator[bytes]:
    sites, where = recording.program.sites(), addresses(recording)
    numbers = itertools.count(1)
    ids: dict[tuple[str, object], int] = {}

    def element(tag: str, key: object, attributes: str, body: Callable[[], object]) -> str:
        if (tag, key) in ids:
            return f'<{tag} ref="{ids[tag, key]}"/>'
        ids[tag, key] = number = next(numbers)
        return f'<{tag} id="{number}"{attributes}>{body()}</{tag}>'

    def frame(site: int) -> str:
        if ("frame", site) in ids:
            return f'<frame ref="{ids["frame", site]}"/>'
        f = sites[site][0]
        binary = f' name="{MODULES[f.lib]}" load-addr="{BASES[f.lib]:#x}" path="{LIBS[f.lib]}"'
        attributes = f' name={quoteattr(f.name)} addr="{where[site]:#x}"'
        return element("frame", site, attributes, lambda: element("binary", f.lib, binary, str))

    def row(tick: int, sample: tuple[Thread, int]) -> bytes:
        thread, node = sample
        name = f' fmt="{thread.name}  {thread.tid:#x} (server, pid: {PID})"'
        clock = f"{tick // 60000:02}:{tick // 1000 % 60:02}.{tick % 1000:03}.000"
        return "".join([
            f'<row><sample-time id="{next(numbers)}" fmt="{clock}">{tick * 1000000}</sample-time>',
            element("thread", thread.tid, name, str),
            element("process", PID, f' fmt="server ({PID})"', str),
            element("core", tick % 8, f' fmt="CPU {tick % 8}"', lambda: tick % 8),
            element("thread-state", 0, ' fmt="Running"', lambda: "Running"),
            element("weight", 0, ' fmt="1.00 ms"', lambda: 1000000),
            element("backtrace", (thread.tid, node), "", lambda: "".join(map(frame, thread.stack(node)))),
            "</row>\n",
        ]).encode()

    yield b'<?xml version="1.0"?>\n<trace-query-result>\n'
    yield b"<node xpath='//trace-toc[1]/run[1]/data[1]/table[11]'><schema name=\"time-profile\"></schema>"
    yield from limited(map(row, itertools.count(1), recording.samples()), size)
    yield b"</node></trace-query-result>\n"


def pprof_cpu(recording: Recording, size: int) -> Iterator[bytes]:
    where = addresses(recording)
    yield struct.pack("<5Q", 0, 3, 0, 10000, 0)
    stacks = ([where[site] for site in thread.stack(node)] for thread, node in recording.samples())
    yield from limited((struct.pack(f"<{len(s) + 2}Q", 1, len(s), *s) for s in stacks), size)
    yield struct.pack("<3Q", 0, 1, 0) + memory_map()


def pprof_heap(recording: Recording, size: int) -> Iterator[bytes]:
    where = [f" {address:#x}" for address in addresses(recording)]
    yield b"heap profile: 0: 0 [0: 0] @ heap_v2/524288\n"
    rows = (
        f"{n:6}: {n * 4096:8} [{n:6}: {n * 4096:8}] @{''.join([where[site] for site in stack])}\n"
        for _, stack, n in aggregated(recording)
    )
    yield from limited(map(str.encode, rows), size)
    yield b"\nMAPPED_LIBRARIES:\n" + memory_map()


def varint(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*out, value])


def field(number: int, body: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(body)) + body


def integers(values: dict[int, int]) -> bytes:
    return b"".join(varint(number << 3) + varint(value) for number, value in values.items())


def pprof_proto(recording: Recording, size: int) -> Iterator[bytes]:
    """Not compressed, so that the size is that of what is parsed."""
    functions, where = recording.program.functions, addresses(recording)
    strings = ["", "samples", "count", "cpu", "nanoseconds"]
    ids = [varint(site + 1) for site in range(len(where))]
    values = field(2, varint(1) + varint(10_000_000))
    tables = [field(5, integers({1: i + 1, 2: len(strings) + i})) for i in range(len(functions))]
    tables += [
        field(4, integers({1: site + 1, 3: address}) + field(4, integers({1: site // SITES + 1})))
        for site, address in enumerate(where)
    ]
    tables += [field(6, text.encode()) for text in strings + [f.name for f in functions]]
    yield field(1, integers({1: 1, 2: 2})) + field(1, integers({1: 3, 2: 4}))
    samples = (
        field(2, field(1, b"".join([ids[site] for site in thread.stack(node)])) + values)
        for thread, node in recording.samples()
    )
    yield from limited(samples, size - sum(map(len, tables)))
    yield from tables


def main(writers: list[Callable[[Recording, int], Iterator[bytes]]], usage: str) -> None:
    kinds = {writer.__name__.replace("_", "-"): writer for writer in writers}
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("size", type=byte_count, help="such as 500K or 50M")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    gc.disable()
    sys.stdout.buffer.writelines(kinds[options.kind](Recording(options.seed), options.size))


if __name__ == "__main__":
    main([dtrace, bpftrace, jstack, vtune, vsprof, xctrace, pprof_cpu, pprof_heap, pprof_proto], __doc__)
