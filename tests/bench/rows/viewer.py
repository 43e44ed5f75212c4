"""The viewer in headless Chromium, beside inferno's page."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench import ROOT, Context, Custom, Figure, Skip, generated, need

FOLDED = generated("folded", 15)
LONGEST_STEP_MS = 100


def draw(program: str, folded: Path, folder: str) -> str:
    svg = Path(folder, f"{program}.svg")
    with svg.open("wb") as out:
        subprocess.run([program, str(folded)], stdout=out, check=True)
    return str(svg)


def run(context: Context) -> list[Figure]:
    need("node", "chromium")
    if not (ROOT / "node_modules/playwright-core").exists():
        raise Skip("playwright-core is missing; run npm ci")
    programs = [name for name in ("flamegraph", "inferno-flamegraph") if shutil.which(name)]
    with tempfile.TemporaryDirectory() as folder:
        pages = [draw(program, FOLDED(context), folder) for program in programs]
        command = ["node", str(ROOT / "tests/bench/viewer.js"), str(context.runs), *pages]
        times = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    figures = []
    for step, ours in times["ours"].items():
        text = f"{step}: {ours['wall']} ms ({ours['cpu']} ms of the page's CPU)"
        met = None if step == "open" else ours["wall"] < LONGEST_STEP_MS
        if peer := times["inferno"].get(step):
            text += f"; inferno {peer['wall']} ms ({peer['cpu']} ms)"
            if step == "open":
                met = 2 * ours["wall"] <= peer["wall"]
        figures.append(Figure(text, met))
    return figures


ROWS = [Custom("viewer", "open and use the graph of 15 MB of folded stacks in Chromium", run)]
