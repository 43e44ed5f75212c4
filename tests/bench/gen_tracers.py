#!/usr/bin/env python3
"""As gen_formats.py, for the output of tracers, debuggers and heap profilers.

    gen_tracers.py callgrind 50M > callgrind.out
"""

import itertools
import json
from collections.abc import Iterator

from gen_formats import MODULES, addresses, aggregated, call_tree, limited, main, memory_map
from gen_workload import PID, SITES, Recording
from jfr_writer import chunk, counted, number, numbers, string

CHUNK_BYTES = 12 << 20


def short_names(recording: Recording) -> list[str]:
    return [f.name.split("(")[0] for f in recording.program.functions]


def jfr(recording: Recording, size: int) -> Iterator[bytes]:
    """Chunks of the JDK's default size. Each holds the stacks and names that it uses."""
    names = [name.replace("::", "/").rpartition("/") for name in short_names(recording)]
    frames = [numbers(site // SITES + 1, 20 + site % 900, site % 90, 1) for site in range(len(names) * SITES)]
    threads = {t.tid: string(t.name) + number(t.tid) + string(t.name) for t in recording.threads}
    samples = enumerate(recording.samples())
    while size > 0:
        keys: dict[tuple[int, int], int] = {}
        stacks, events, used, room = {}, [], set(), min(size, CHUNK_BYTES)
        for time, (thread, node) in samples:
            key = keys.setdefault((thread.tid, node), len(keys) + 1)
            if key not in stacks:
                sites = list(thread.stack(node))
                used.update(site // SITES for site in sites)
                stacks[key] = b"\0" + counted([frames[site] for site in sites])
                room -= len(stacks[key])
            events.append(("jdk.ExecutionSample", numbers(time, thread.tid, key, 0)))
            if (room := room - 11) <= 0:
                break
        pools = {
            "java.lang.Thread": threads,
            "jdk.types.StackTrace": stacks,
            "jdk.types.Method": {i + 1: numbers(i + 1, 2 * i + 2, 0) for i in used},
            "java.lang.Class": {i + 1: number(2 * i + 1) for i in used},
            "jdk.types.Symbol": {2 * i + 1 + j: string(names[i][2 * j]) for i in used for j in (0, 1)},
        }
        yield (data := chunk(pools, events))
        size -= len(data)


def trace(recording: Recording, size: int) -> Iterator[bytes]:
    """Complete events, each written as it ends."""
    names = list(map(json.dumps, short_names(recording)))
    rows = call_tree(recording, lambda _, i: len(names[i]) + 78, size)
    now, open_calls = 1e9, []
    yield b'{"traceEvents":[\n'
    for depth, i, own, _ in [*rows, (0, 0, 0, 0)]:
        while open_calls and open_calls[-1][0] >= depth:
            _, name, start = open_calls.pop()
            event = f'"pid":{PID},"tid":{PID},"ts":{start:.3f},"ph":"X","dur":{now - start:.3f},"name":{name}'
            yield f"{{{event}}},\n".encode()
        open_calls.append((depth, names[i], now))
        now += own * 250 + 0.125
    yield b'{"ph":"M","name":"process_name","pid":%d,"args":{"name":"server"}}]}\n' % PID


def heapprofile(recording: Recording, size: int) -> Iterator[bytes]:
    frames = [
        json.dumps({"functionName": name, "scriptId": "7", "url": f"file:///srv/app/{i % 90}.js", "lineNumber": i})
        for i, name in enumerate(short_names(recording))
    ]
    yield b'{"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"id":1,"children":['
    last = 0
    for id_, (depth, i, own, _) in enumerate(call_tree(recording, lambda _, i: len(frames[i]) + 52, size), 2):
        closing = "]}" * (last - depth + 1) + "," if depth <= last else ""
        yield f'{closing}{{"callFrame":{frames[i]},"selfSize":{own * 4096},"id":{id_},"children":['.encode()
        last = depth
    yield b"]}" * (last + 1) + b',"samples":[]}'


def jemalloc(recording: Recording, size: int) -> Iterator[bytes]:
    where = [f" {address:#x}" for address in addresses(recording)]
    yield b"heap_v2/524288\n  t*: 0: 0 [0: 0]\n"
    entries = (
        f"@{''.join([where[site] for site in stack])}\n  t*: {n}: {n * 4096} [0: 0]\n  t0: {n}: {n * 4096} [0: 0]\n"
        for _, stack, n in aggregated(recording)
    )
    yield from limited(map(str.encode, entries), size)
    yield b"\nMAPPED_LIBRARIES:\n" + memory_map()


def heaptrack(recording: Recording, size: int) -> Iterator[bytes]:
    """As in a real file, most lines are allocations and frees of a few sizes at known stacks."""
    sites = list(recording.program.sites())
    yield b"v 10400 3\nX ./app\nI 1000 5e26b8\ns 3 app\n"
    for i, ((function, _), address) in enumerate(zip(sites, addresses(recording), strict=True)):
        yield f"s {len(function.name.encode()):x} {function.name}\ni {address:x} 1 {i + 2:x}\n".encode()
    traces: dict[tuple[int, int], int] = {}
    blocks: dict[tuple[int, int], int] = {}

    def entries() -> Iterator[bytes]:
        for tick, (thread, node) in enumerate(recording.samples()):
            lines = []
            if (thread.tid, node) not in blocks:
                trace = 0
                for site in reversed(list(thread.stack(node))):
                    if (site, trace) not in traces:
                        traces[site, trace] = len(traces) + 1
                        lines.append(f"t {site + 1:x} {trace:x}\n")
                    trace = traces[site, trace]
                blocks[thread.tid, node] = len(blocks)
                lines.append(f"a {16 << node % 8:x} {trace:x}\n")
            block = blocks[thread.tid, node]
            yield "".join([*lines, f"+ {block:x}\n" * 100, f"- {block:x}\n" * 99, f"c {tick:x}\n"]).encode()

    yield from limited(entries(), size)
    yield f"\n# strings: {len(sites) + 1}\n# ips: {len(sites)}\n".encode()


def bcc(recording: Recording, size: int) -> Iterator[bytes]:
    lines = [f"    {f.name}\n" for f, _ in recording.program.sites()]
    yield b"Sampling at 49 Hertz of all threads by user + kernel stack for 60 secs.\n\n"
    entries = (
        "".join([lines[site] for site in stack]) + f"    {'-':16} {thread.name} ({PID})\n        {count}\n\n"
        for thread, stack, count in aggregated(recording)
    )
    yield from limited(map(str.encode, entries), size)


def backtrace(recording: Recording, size: int) -> Iterator[bytes]:
    """gdb's, with arguments."""
    names, where = short_names(recording), addresses(recording)
    dumps = (
        f'\nThread {thread.tid - PID + 1} (Thread 0x7f00 (LWP {thread.tid}) "{thread.name}"):\n'
        + "".join(
            f"#{n:<2} {where[site]:#018x} in {names[site // SITES]} (this={node:#x}, n={n}) at src/a.cc:{site % 900}\n"
            for n, site in enumerate(thread.stack(node))
        )
        for thread, node in recording.samples()
    )
    yield from limited(map(str.encode, dumps), size)


def instruments(recording: Recording, size: int) -> Iterator[bytes]:
    names = [f.name for f in recording.program.functions]
    yield b"Weight\tSelf Weight\t\tSymbol Name\n"
    for depth, i, own, inclusive in call_tree(recording, lambda depth, i: depth + len(names[i]) + 24, size):
        self_weight = f"{own}.00 ms" if own else "0 s"
        yield f"{inclusive}.00 ms    0.0%\t{self_weight}\t \t{'':{depth}}{names[i]}\n".encode()


def callgrind(recording: Recording, size: int) -> Iterator[bytes]:
    """A block for each call, as Xdebug writes them: callgrind's own files stay small."""
    functions, named = recording.program.functions, set()

    def name(i: int) -> str:
        text = f"({i + 1})" if i in named else f"({i + 1}) {functions[i].name}"
        named.add(i)
        return text

    def blocks() -> Iterator[str]:
        for thread, node in recording.samples():
            stack = [site // SITES for site in thread.stack(node)]
            yield f"ob={MODULES[functions[stack[0]].lib]}\nfn={name(stack[0])}\n12 900 64\n\n" + "".join(
                f"fl=(1)\nfn={name(caller)}\n20 100 0\ncfl=(1)\ncfn={name(callee)}\n"
                f"calls=1 0 0\n21 {900 + 100 * n} 64\n\n"
                for n, (callee, caller) in enumerate(itertools.pairwise(stack))
            )

    yield b"# callgrind format\npositions: line\nevents: Time_(10ns) Memory_(bytes)\n\nfl=(1) app.php\n"
    yield from limited(map(str.encode, blocks()), size)


if __name__ == "__main__":
    main([jfr, trace, heapprofile, jemalloc, heaptrack, bcc, backtrace, instruments, callgrind], __doc__)
