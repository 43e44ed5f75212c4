"""The tools of the suite, with their fixtures, for the trials and properties."""

import gzip
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
BIN = Path(os.environ["BIN"])
SANITIZED = b"__asan_init" in (BIN / "folded-top").read_bytes()
MEMORY_CAP = 2 << 30
CPU_CAP = 60 if SANITIZED else 10


@dataclass
class Tool:
    name: str
    formats: tuple
    before: tuple = ()  # arguments before the input

    def fixtures(self):
        paths = [path for name in self.formats for path in sorted((FIXTURES / name).iterdir())]
        return [path for path in paths if not path.name.endswith((".syms.json", ".md"))]

    def smallest(self):
        return min(self.fixtures(), key=lambda path: len(unpacked(path)))


COLLAPSERS = [Tool("collapse-perf", ("perf", "perf-data"))] + [
    Tool(f"collapse-{name}", (name,))
    for name in sorted(path.name for path in FIXTURES.iterdir())
    if (BIN / f"collapse-{name}").exists() and name != "perf"
]
FILTERS = COLLAPSERS + [
    Tool("collapse-guess", ("folded", "dtrace", "jstack")),
    Tool("symbolize", ("folded",)),
    Tool("flamegraph", ("folded",)),
    Tool("folded-top", ("folded",)),
    Tool("folded-filter", ("folded",)),
    Tool("folded-diff", ("folded",), (str(FIXTURES / "folded/pyspy.folded"),)),
    Tool("folded-export", ("folded",), ("--format", "speedscope")),
    Tool("folded-check", ("folded",)),
    Tool("folded-annotate", ("folded",), ("--embed",)),
]


def unpacked(path):
    data = path.read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def is_text(data):
    try:
        return all(char >= " " or char in "\t\r\n" for char in data.decode())
    except UnicodeDecodeError:
        return False


def limit():
    # CPU time, so that a busy machine fails nothing. ASan reserves terabytes.
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def run(name, *args, data=b"", **streams):
    """Runs a tool under the caps. `data` is its input, unless `stdin` is given."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    if "stdin" not in options:
        options["input"] = data
    return subprocess.run([BIN / name, *args], preexec_fn=limit, timeout=300, check=False, **options)


def output(name, *args, data=b""):
    done = run(name, *args, data=data)
    assert done.returncode == 0, (name, args, done.returncode, done.stderr[-2000:])
    return done.stdout


class Findings:
    """Collects what is wrong, so that one run shows all of it."""

    def __init__(self):
        self.checks = self.failures = 0

    def expect(self, holds, what, done=None):
        self.checks += 1
        if not holds:
            self.failures += 1
            print(what, f"[status {done.returncode}, {(done.stderr or b'')[-600:]!r}]" if done else "")


def main(checks):
    """Runs the function in `checks` that the command line names."""
    findings = Findings()
    checks[sys.argv[1].replace("-", "_")](findings)
    print(f"{findings.failures} of {findings.checks} checks failed")
    sys.exit(findings.failures > 0 or not findings.checks)
