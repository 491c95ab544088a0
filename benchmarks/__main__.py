"""Runs each benchmark in a process of its own, so that none inherits another's caches."""

import argparse
import subprocess
import sys

NAMES = (
    "fits",
    "tuning",
    "drivers",
    "worst_groups",
    "reading",
    "scoring",
    "opening",
    "row_check",
    "report",
    "sliders",
    "starting",
    "scale",
    "heavy",
    "crowds",
    "hall",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument(
    "names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; by default all"
)
names = parser.parse_args().names or NAMES
if unknown := set(names) - set(NAMES):
    parser.error(f"there is no benchmark {unknown.pop()}")
for name in names:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
