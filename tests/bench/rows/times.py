"""What --times adds to the cost of each collapser whose format has times."""

from bench import Input, Row, at_most, generated
from rows.formats import recording
from rows.languages import converted, cpuprofile, speedscope
from rows.perf_data import cpp_command
from rows.perf_data import recording as perf_data


def row(name: str, what: str, source: Input, command: str) -> Row:
    return Row(
        f"times-{name}",
        f"collapse {what} with --times",
        source,
        f'{command} -q --times "$INPUT"',
        {"plain": f'{command} -q "$INPUT"'},
        [at_most(1.3, "cpu", "plain")],
    )


ROWS = [
    row("perf-text", "200 MB of perf text", generated("perf", 200), "collapse-perf -n 1"),
    row("perf-data", "perf.data of a C++ program", perf_data("cpp", cpp_command), "collapse-perf"),
    row("samply", "50 MB of samply's JSON", generated("samply", 50), "collapse-samply"),
    row("cpuprofile", "50 MB of V8's JSON", converted(cpuprofile), "collapse-cpuprofile"),
    row("speedscope", "50 MB of speedscope's JSON", converted(speedscope), "collapse-speedscope"),
    row("jfr", "50 MB of Flight Recorder chunks", recording("jfr", "gen_tracers.py"), "collapse-jfr"),
    row("trace", "50 MB of trace events", recording("trace", "gen_tracers.py"), "collapse-trace"),
    row(
        "heaptrack",
        "50 MB of heaptrack's data",
        recording("heaptrack", "gen_tracers.py"),
        "collapse-heaptrack --weight allocated",
    ),
    row("jstack", "50 MB of Java thread dumps", recording("jstack"), "collapse-jstack"),
    row("xctrace", "50 MB of an xctrace export", recording("xctrace"), "collapse-xctrace"),
]
