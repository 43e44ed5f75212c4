"""The results as the Markdown tables of docs/performance.md.

There, a line such as `<!-- bench: times- real- -->` stands above a table of the
rows whose names start with one of those words. A row belongs to the first table
that it fits, and `*` fits any but a Custom row. Those have other columns, so
they need tables of their own.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bench import Figure
from timing import Cost

MARKED = re.compile(r"^<!-- bench: (.*) -->\n((?:\n(?:\|.*\n)+)?)", re.MULTILINE)
COMMANDS = ["| Row | Job | CPU | Memory | md5sums | Peers' CPU over ours | Targets |", "|---|---|---|---|---|---|---|"]
FIGURES = ["| Row | Result | Target |", "|---|---|---|"]


@dataclass(frozen=True)
class Result:
    """What one row found. A Custom row has figures alone; a Row's figures are its targets."""

    name: str
    what: str
    figures: Sequence[Figure]
    costs: dict[str, Cost] | None = None


def short(number: float) -> str:
    return f"{number:.0f}" if number >= 20 else f"{number:.1f}" if number >= 1.5 else f"{number:.2f}"


def line(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def lines_of(result: Result) -> list[str]:
    name = f"`{result.name}`"
    if not result.costs:
        verdicts = {None: "", True: "met", False: "**missed**"}
        return [line(name, " ".join(figure.text.split()), verdicts[figure.met]) for figure in result.figures]
    ours = result.costs["ours"]
    peers = [(peer, cost) for peer, cost in result.costs.items() if peer not in ("ours", "md5sum")]
    targets = [figure.brief + ("" if figure.met else " **missed**") for figure in result.figures if figure.brief]
    return [
        line(
            name,
            result.what,
            f"{ours.cpu:.3f} s",
            f"{ours.memory / 1e6:.0f} MB",
            short(ours.cpu / result.costs["md5sum"].cpu),
            ", ".join(f"{peer} {short(cost.cpu / ours.cpu)}" for peer, cost in peers),
            "; ".join(targets),
        )
    ]


def refresh(page: str, results: Sequence[Result]) -> tuple[str, list[str]]:
    """The page with these results in its tables, and the tables that changed. Other rows keep their figures."""
    left, changed = list(results), []

    def fill(match: re.Match[str]) -> str:
        starts = tuple("" if word == "*" else word for word in match[1].split())
        mine = [result for result in left if result.name.startswith(starts) and (result.costs or "" not in starts)]
        if not mine:
            return match[0]
        left[:] = [result for result in left if result not in mine]
        rows: dict[str, list[str]] = {}
        for old in match[2].strip().splitlines()[2:]:
            rows.setdefault(old.split("`")[1], []).append(old)
        rows |= {result.name: lines_of(result) for result in mine}
        table = [*(COMMANDS if mine[0].costs else FIGURES), *(text for row in rows.values() for text in row)]
        changed.append("\n".join(table) + "\n")
        return f"<!-- bench: {match[1]} -->\n\n{changed[-1]}"

    page = MARKED.sub(fill, page)
    return page, changed + ["\n".join(lines_of(result)) + "\n" for result in left]
