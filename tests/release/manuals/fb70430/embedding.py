import boardwidgets as bw

match = bw.play(bw.Castles(players=3), "greedy", seed=7)
board = bw.Board(match, step=40)
board.to_html("match.html")  # one file, which opens from disk
board.to_html("part.html", snippet=True)  # a piece for another page
board.to_svg("slide.svg")
board.to_png("slide.png", width=1920)

from pathlib import Path

import boardwidgets as bw

board = bw.Board(bw.load("match.json"))
Path("index.html").write_text(
    f"""<!doctype html>
<title>Two moments</title>
<h1>Two moments</h1>
{board.to_html(snippet=True, steps=(0, 10))}
<div style="--bw-height: 560px">{board.to_html(snippet=True, step=-1)}</div>
""",
    encoding="utf-8",
)
