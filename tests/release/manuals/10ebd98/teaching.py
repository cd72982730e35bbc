import boardwidgets as bw

board = bw.Board(bw.Wolves(players=3), seats=["human"] * 3, names=["Ada", "Bo", "Cy"], seed=1)
board

board.match.save("table-1.json")

study = bw.load_study("class")
study.point_sources()

from pathlib import Path
from runpy import run_path

entries = {path.stem: run_path(path)["bot"] for path in sorted(Path("entries").glob("*.py"))}
ranking = bw.tournament(bw.Wolves(players=3), {**entries, "the house": "greedy"}, seed=2718)
ranking
