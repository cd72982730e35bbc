"""`make lessons`: run each notebook in full, check its claims, and print its time.

Arguments choose notebooks by how their names begin, as in `05 solutions/05`.
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient.exceptions import CellExecutionError

from tests.lessons.running import EXAMPLES, NOTEBOOKS, cells, kernel

chosen = [name for name in NOTEBOOKS if name.startswith(tuple(sys.argv[1:]) or "")]
if not chosen:
    sys.exit(f"No notebook's name begins so. They are {', '.join(NOTEBOOKS)}.")
failed = False
with TemporaryDirectory() as scratch:
    course = shutil.copytree(EXAMPLES, Path(scratch, "course"))
    for name in chosen:
        began, fault = time.perf_counter(), ""
        try:
            with kernel() as run:
                run(cells(name, full=True), (course / name).parent)
        except CellExecutionError as error:
            failed, fault = True, f"  {error.ename}: {error.evalue}"
        print(f"{name:<34}{time.perf_counter() - began:5.0f} s{fault}", flush=True)
sys.exit(failed)
