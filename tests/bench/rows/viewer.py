"""The viewer in headless Chromium, beside inferno's page."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import ROOT, Context, Custom, Figure, Input, Skip, generated, need


def timed(frames: int, samples: int) -> Input:
    def make(path: Path) -> None:
        with path.open("wb") as out:
            command = [sys.executable, str(ROOT / "tests/bench/gen_timed.py"), str(frames), str(samples)]
            subprocess.run(command, stdout=out, check=True)

    return lambda context: context.cached(f"timed-{frames}-{samples}", make)


FOLDED = generated("folded", 15)
# Name, input, the share of inferno's time on FOLDED that opening may take, and
# the milliseconds for a zoom and for any other step.
PAGES = [
    ("49,000 frames", FOLDED, 0.25, 33, 60),
    ("49,000 frames with times", timed(49_000, 49_000), 0.25, 33, 60),
    ("a million frames and samples", timed(1_000_000, 1_000_000), 1, 50, 400),
]


def draw(program: str, folded: Path, folder: str) -> Path:
    svg = Path(folder, f"{program}-{folded.name}.svg")
    with svg.open("wb") as out:
        subprocess.run([program, str(folded)], stdout=out, check=True)
    return svg


def run(context: Context) -> list[Figure]:
    need("node", "chromium")
    if not (ROOT / "node_modules/playwright-core").exists():
        raise Skip("playwright-core is missing; run npm ci")
    with tempfile.TemporaryDirectory() as folder:
        pages = [f"{name}={draw('flamegraph', find(context), folder)}" for name, find, *_ in PAGES]
        if shutil.which("inferno-flamegraph"):
            pages.append(f"inferno={draw('inferno-flamegraph', FOLDED(context), folder)}")
        command = ["node", str(ROOT / "tests/bench/viewer.js"), str(context.runs), *pages]
        times = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    peer = times.get("inferno", {})
    figures = [Figure(f"inferno, 49,000 frames: {step}: {time['wall']} ms ({time['cpu']} ms of the page's CPU)")
               for step, time in peer.items()]
    for name, _, share, zoom_ms, step_ms in PAGES:
        for step, ours in times[name].items():
            if step == "open":
                met = ours["wall"] <= share * peer["open"]["wall"] if peer else None
            else:
                met = ours["wall"] <= (zoom_ms if step.startswith("zoom") else step_ms)
            figures.append(Figure(f"{name}: {step}: {ours['wall']} ms ({ours['cpu']} ms of the page's CPU)", met))
    return figures


ROWS = [Custom("viewer", "open and use graphs of 49,000 and of a million frames in Chromium", run)]
