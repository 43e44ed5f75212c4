"""gate_rates.py SCENARIO SEED EQUAL GROWN: the error rates of folded-diff's gate on simulated runs.

Prints how many of EQUAL comparisons of one program fail the gate, and in how many of GROWN, where the
second-largest function grew by 60%, the gate fails and names it.
"""

import math
import random
import subprocess
import sys
from pathlib import Path

USUAL = {
    "functions": 40,
    "size": lambda rank, rng: 1 / rank,
    "variation": lambda rank, rng: 0.08,
    "shared": 0,  # how much a whole run's speed varies
    "samples": 20000,
    "runs": (5, 5),
    "stalls": 0,  # the chance that a function takes twice as long in a run
}
SCENARIOS = {
    "usual": {},
    "even-sizes": {"size": lambda rank, rng: 1 - rank / 400},
    "steep-sizes": {"size": lambda rank, rng: 0.6**rank},
    "random-sizes": {"size": lambda rank, rng: rng.lognormvariate(0, 1.5)},
    "shared-noise": {"shared": 0.1},
    "only-shared-noise": {"shared": 0.1, "variation": lambda rank, rng: 0},
    "few-samples": {"samples": 2000},
    "very-few-samples": {"samples": 200},
    "some-wild": {"variation": lambda rank, rng: 0.4 if rank % 3 == 0 else 0.03},
    "all-unlike": {"variation": lambda rank, rng: 0.08 * rng.lognormvariate(0, 0.6)},
    "stalls": {"stalls": 0.03},
    "many-functions": {"functions": 1000},
    "few-functions": {"functions": 4},
    "two-runs": {"runs": (2, 2)},
    "three-runs": {"runs": (3, 3)},
    "one-new-run": {"runs": (5, 1)},
}


def poisson(rng, mean):
    if mean > 30:
        return max(0, round(rng.gauss(mean, math.sqrt(mean))))
    count, time = 0, rng.expovariate(1)
    while time < mean:
        count, time = count + 1, time + rng.expovariate(1)
    return count


def write_run(path, rng, scenario, means, variations):
    speed = rng.lognormvariate(0, scenario["shared"])
    lines = []
    for index, (mean, variation) in enumerate(zip(means, variations)):
        stall = 2 if rng.random() < scenario["stalls"] else 1
        count = poisson(rng, mean * speed * stall * rng.lognormvariate(0, variation))
        lines.append(f"main;f{index} {count}\n")
    path.write_text("".join(lines))


def compare(rng, scenario, growth):
    ranks = range(1, scenario["functions"] + 1)
    sizes = sorted((scenario["size"](rank, rng) for rank in ranks), reverse=True)
    scale = scenario["samples"] / sum(sizes)
    means = [size * scale for size in sizes]
    variations = [scenario["variation"](rank, rng) for rank in ranks]
    command = ["folded-diff", "-q", "--fail-above", "0"]
    for side, count in zip(("before", "after"), scenario["runs"]):
        for run in range(count):
            write_run(Path(f"{side}{run}"), rng, scenario, means, variations)
            command += [f"--{side}", f"{side}{run}"]
        means[1] *= growth
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode in (0, 3), result.stderr
    return result


def main():
    name, seed, equal, grown = sys.argv[1:]
    scenario = USUAL | SCENARIOS[name]
    rng = random.Random(f"{name} {seed}")
    alarms = sum(compare(rng, scenario, 1).returncode == 3 for _ in range(int(equal)))
    caught = sum(": f1 grew" in compare(rng, scenario, 1.6).stderr for _ in range(int(grown)))
    print(alarms, caught)


main()
