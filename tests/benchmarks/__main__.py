"""Speed and memory beside their targets: `python -m tests.benchmarks [PART...]`."""

import os
import platform
import sys

from tests.benchmarks import boards, engines, league, records, studies, tables

PARTS = {
    "engines": engines,
    "studies": studies,
    "records": records,
    "boards": boards,
    "league": league,
    "tables": tables,
}

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
missed = False
for name in sys.argv[1:] or PARTS:
    for figure in PARTS[name].figures():
        print(figure, flush=True)
        missed |= not figure.met
sys.exit(missed)
