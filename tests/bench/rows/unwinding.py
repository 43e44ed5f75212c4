"""From stack copies to a graph, and what recording them costs the program."""

import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench import ROOT, Context, Custom, Figure, Row, Skip, need, times_less

SAMPLES = 20_000
PERIOD_NS = 500_000
SAMPLE_SIZE = 32768
# About a second of work, repeated until there are enough samples.
QUERIES = """
create table t(a integer primary key, b text, c real);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 250000)
insert into t select i, hex(i * 2654435761 % 4294967296), i * 7919 % 10007 from n;
create index by_b on t(b);
select count(*), avg(x.c) from t x join t y on x.b = y.b;
select count(*) from (select c, group_concat(b) from t group by c order by 2);
select count(*) from t where b like '%3433%';
drop table t;
"""


def record_sqlite(path: Path, scale: int) -> None:
    """Debian's sqlite3 has neither frame pointers nor symbols."""
    # A virtual machine misses some ticks.
    seconds = SAMPLES * scale * PERIOD_NS * 13 // 10**10
    script = path.with_suffix(".sql")
    script.write_text(QUERIES * 10 * seconds)
    options = ["-q", "-N", "--no-bpf-event", "-m", "1024", "-e", "cpu-clock", "-c", str(PERIOD_NS), "--sample-cpu"]
    options += ["-P", "--call-graph", f"dwarf,{SAMPLE_SIZE}", "-o", str(path)]
    with script.open() as queries:
        program = ["bash", "-c", f"ulimit -c 0 -t {seconds}; exec sqlite3"]
        subprocess.run(["perf", "record", *options, "--", *program], stdin=queries, capture_output=True, check=False)
    script.unlink()
    if not path.exists() or path.stat().st_size < SAMPLES * scale * SAMPLE_SIZE:
        raise Skip("perf may not record here, or lost too many samples")


def sqlite_copies(context: Context) -> Path:
    need("perf", "sqlite3")
    return context.cached(f"sqlite-copies-{context.scale}.data", lambda path: record_sqlite(path, context.scale))


def time_of(command: list[str], folder: str) -> tuple[float, float]:
    """The CPU and elapsed seconds that fixed-work.c reports of itself."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    found = re.fullmatch(r"(\S+) (\S+)\n", done.stdout)
    if done.returncode or not found:
        raise Skip("perf may not record here")
    return float(found[1]), float(found[2])


def slowdown(context: Context) -> list[Figure]:
    need("perf", "cc")
    build = ["cc", "-O2", "-pthread", ROOT / "tests/programs/fixed-work.c", "-o"]
    program = str(context.cached("fixed-work", lambda path: subprocess.run([*build, path], check=True)))
    driver = ["pep-profile", "-q", "--profiler", "perf", "--call-graph"]
    ways = {"alone": [program], "fp": [*driver, "fp", program], "auto": [*driver, "auto", program]}
    figures = []
    for threads in ("1", "2"):
        with tempfile.TemporaryDirectory(dir=context.data) as folder:
            runs = [{way: time_of([*argv, threads], folder) for way, argv in ways.items()} for _ in range(context.runs)]
        for way in ("fp", "auto"):
            cpu, wall = (statistics.median(run[way][i] / run["alone"][i] - 1 for run in runs) for i in (0, 1))
            figures.append(Figure(f"{threads} busy, {way:<5} its CPU {cpu:+6.1%}, its elapsed time {wall:+6.1%}"))
    return figures


ROWS = [
    Row(
        "unwind-sqlite",
        "perf.data of 20,000 stack copies of sqlite3 to SVG; compare its memory with --scale 10",
        sqlite_copies,
        'collapse-perf "$INPUT" | symbolize | flamegraph',
        {
            "inferno": 'perf script --no-inline -i "$INPUT" | inferno-collapse-perf | inferno-flamegraph',
            "samply": 'samply import --save-only -o profile.json "$INPUT" && head -c 1 profile.json',
        },
        [times_less(8, "cpu", "inferno"), times_less(2, "cpu", "samply")],
    ),
    Custom("unwind-slowdown", "how much pep-profile --profiler perf slows a program with busy threads", slowdown),
]
