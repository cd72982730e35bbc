from pathlib import Path

import boardwidgets as bw

Path("keys").mkdir(exist_ok=True)
Path("handouts").mkdir(exist_ok=True)

match = bw.play(bw.Wolves(players=3), "random", seed=1)
for number, puzzle in enumerate(bw.find_puzzles(match, count=2), start=1):
    puzzle.save(f"keys/puzzle-{number}.json")
    puzzle.handout().save(f"handouts/puzzle-{number}.json")

board = bw.Board(bw.load_puzzle("handouts/puzzle-1.json"))
board

puzzles = {path.stem: bw.load_puzzle(path) for path in sorted(Path("keys").glob("*.json"))}
marks = bw.mark(puzzles, "answers/")
marks.to_csv("marks.csv", index=False)

board = bw.Board(bw.Wolves(players=3), seats=["human", "greedy", "greedy"], seed=1)
board

board.match.save("ada.json")

review = bw.review(bw.load("class/ada.json"), seat=0)
review.table

study = bw.load_study("class")
study.point_sources()

ranking = bw.tournament(bw.Wolves(players=3), ["entries/", "greedy"], seconds=1)
ranking.report("results/")
ranking.table.to_csv("league.csv", index=False)
