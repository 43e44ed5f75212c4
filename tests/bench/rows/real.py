"""Real recordings of a large program: clang, compiling C++.

Generated input repeats itself more than a real program does, which flatters a
cache of lines or names.
"""

import subprocess
from pathlib import Path

from bench import Context, Row, Skip, need

RATE = "1000"
# Deeper than this, clang's stacks are cut; perf allows no more than 65528.
STACK_BYTES = 32768
HEADERS = ["algorithm", "filesystem", "future", "iostream", "map", "random", "regex", "unordered_map", "variant"]
SOURCE = "".join(f"#include <{header}>\n" for header in HEADERS) + (
    "bool has(const std::string &text, const char *pattern) { return std::regex_search(text, std::regex(pattern)); }\n"
)


def record(recorder: list[str], context: Context, folder: Path) -> None:
    need("clang++", recorder[0])
    source = context.cached("regex.cpp", lambda path: path.write_text(SOURCE))
    compiler = ["clang++", "-std=c++17", "-O2", "-g", "-c", "-o", "/dev/null", str(source)]
    if subprocess.run([*recorder, "--", *compiler], cwd=folder, capture_output=True, check=False).returncode:
        raise Skip(f"{recorder[0]} cannot record clang++ here")


def perf_data(context: Context) -> Path:
    """Distributions build clang without frame pointers, so each sample holds a copy of its stack."""
    options = ["--no-bpf-event", "-e", "cpu-clock", "-F", RATE, "-m", "32M", "--call-graph", f"dwarf,{STACK_BYTES}"]
    return context.cached(
        "clang.data", lambda path: record(["perf", "record", *options, "-o", str(path)], context, path.parent)
    )


def output_of(command: list[str | Path], name: str, context: Context) -> Path:
    def make(path: Path) -> None:
        with path.open("wb") as out:
            subprocess.run(command, stdout=out, check=True)

    return context.cached(name, make)


def perf_text(context: Context) -> Path:
    return output_of(["perf", "script", "--no-inline", "-i", perf_data(context)], "clang.perf", context)


def folded(context: Context) -> Path:
    return output_of(["collapse-perf", "-q", perf_text(context)], "clang.folded", context)


def samply(context: Context) -> Path:
    options = ["--save-only", "--unstable-presymbolicate", "--rate", "10000"]
    return context.cached(
        "clang.json", lambda path: record(["samply", "record", *options, "-o", str(path)], context, path.parent)
    )


ROWS = [
    Row(
        "real-perf-text",
        "collapse perf text of clang on one thread",
        perf_text,
        'collapse-perf -n 1 "$INPUT"',
        {"inferno": 'inferno-collapse-perf -n 1 "$INPUT"', "FlameGraph": 'stackcollapse-perf.pl "$INPUT"'},
    ),
    Row(
        "real-draw",
        "draw its folded stacks",
        folded,
        'flamegraph "$INPUT"',
        {"inferno": 'inferno-flamegraph "$INPUT"', "FlameGraph": 'flamegraph.pl "$INPUT"'},
    ),
    Row(
        "real-perf-data",
        "perf.data of clang to SVG, unwinding its copied stacks",
        perf_data,
        'collapse-perf "$INPUT" | symbolize | flamegraph',
        {"inferno": 'perf script --no-inline -i "$INPUT" | inferno-collapse-perf | inferno-flamegraph'},
    ),
    Row(
        "real-perf-data-collapse",
        "collapse it, with no names yet",
        perf_data,
        'collapse-perf "$INPUT"',
        {"samply": 'samply import --save-only -o profile.json "$INPUT" && head -c 1 profile.json'},
    ),
    Row("real-samply", "collapse samply's JSON of clang", samply, 'collapse-samply "$INPUT"'),
]
