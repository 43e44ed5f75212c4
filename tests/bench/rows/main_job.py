"""From perf's text to a graph."""

from bench import Row, at_most, generated, times_less

PERF = generated("perf", 200)

ROWS = [
    Row(
        "collapse-perf-1-thread",
        "collapse 200 MB of perf text on one thread",
        PERF,
        'collapse-perf -n 1 "$INPUT"',
        {"inferno": 'inferno-collapse-perf -n 1 "$INPUT"', "FlameGraph": 'stackcollapse-perf.pl "$INPUT"'},
        [times_less(9, "cpu", "inferno"), times_less(2, "memory", "inferno")],
    ),
    Row(
        "collapse-perf-threads",
        "collapse 200 MB of perf text with the default threads",
        PERF,
        'collapse-perf "$INPUT"',
        {"inferno": 'inferno-collapse-perf "$INPUT"'},
        [times_less(4, "wall", "inferno")],
    ),
    Row(
        "collapse-perf-locations",
        "the same with --locations and --times, as the driver runs it",
        PERF,
        'collapse-perf -q --locations --times "$INPUT"',
        {"one thread": 'collapse-perf -q -n 1 --locations --times "$INPUT"'},
        [at_most(1, "wall", "one thread")],
    ),
    Row(
        "collapse-perf-pipe",
        "collapse 200 MB of perf text that arrives through a pipe",
        PERF,
        'cat "$INPUT" | collapse-perf',
        {
            "inferno": 'cat "$INPUT" | inferno-collapse-perf',
            "ours on a file": 'collapse-perf "$INPUT"',
            "the pipe alone": 'cat "$INPUT" | wc -c',
        },
        [times_less(4, "wall", "inferno"), at_most(1.5, "wall", "ours on a file")],
    ),
    Row(
        "collapse-perf-pipe-1-thread",
        "the same on one thread, which leaves a core for the pipe's writer",
        PERF,
        'cat "$INPUT" | collapse-perf -n 1',
        {"ours on a file": 'collapse-perf -n 1 "$INPUT"'},
        [at_most(1.5, "wall", "ours on a file")],
    ),
    Row(
        "flamegraph-draw",
        "draw 50 MB of folded stacks",
        generated("folded", 50),
        'flamegraph "$INPUT"',
        {"inferno": 'inferno-flamegraph "$INPUT"', "FlameGraph": 'flamegraph.pl "$INPUT"'},
        [times_less(5, "cpu", "inferno")],
    ),
]
