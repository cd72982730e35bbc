board = bw.Board(match, step=40)
board.to_html("match.html")  # one file, which opens from disk
board.to_html("part.html", snippet=True)  # a piece for another page
board.to_svg("slide.svg")
board.to_png("slide.png", width=1920)

extensions = ["boardwidgets.sphinx"]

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

import re
from pathlib import Path

import boardwidgets as bw


def on_page_content(html, page, **_):
    def board(found):
        match = bw.load(Path(page.file.abs_src_path).parent / found[1])
        return bw.Board(match, step=int(found[2] or 0)).to_html(snippet=True)

    return re.sub(r"<p>!board (\S+)(?: (-?\d+))?</p>", board, html)
