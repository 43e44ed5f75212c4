"""The filters on folded stacks."""

from __future__ import annotations

from bench import Row, at_most, generated


def filter_row(name: str, command: str, peers: dict[str, str] | None = None, reads: int = 1) -> Row:
    """A filter may spend twice md5sum's CPU for each time that it is given the input."""
    what = "run `" + command.replace('"$INPUT"', "FILE") + "` on 50 MB of folded stacks"
    return Row(name, what, generated("folded", 50), command, peers or {}, [at_most(2 * reads, "cpu", "md5sum")])


ROWS = [
    filter_row("folded-top", 'folded-top "$INPUT"'),
    filter_row("folded-top-callers", 'folded-top --callers parse "$INPUT"'),
    filter_row("folded-filter-merge", 'folded-filter "$INPUT"'),
    filter_row("folded-filter-patterns", "folded-filter --focus 'parse|scan' --hide '^lock::' \"$INPUT\""),
    filter_row(
        "folded-diff",
        'folded-diff "$INPUT" "$INPUT"',
        {"inferno": 'inferno-diff-folded "$INPUT" "$INPUT"', "FlameGraph": 'difffolded.pl "$INPUT" "$INPUT"'},
        reads=2,
    ),
    filter_row("folded-diff-report", 'folded-diff --report "$INPUT" "$INPUT"', reads=2),
    filter_row("folded-export-pprof", 'folded-export --format pprof "$INPUT"'),
    filter_row("folded-export-speedscope", 'folded-export --format speedscope "$INPUT"'),
]
