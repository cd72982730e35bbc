"""The HTML of a report. Each function escapes the text that it is given."""

from collections.abc import Iterable, Sequence
from html import escape

from ..view.export.assets import HEAD_TAGS

_STYLE = """
body{font:17px/1.5 system-ui,sans-serif;max-width:70rem;margin:0 auto;padding:1rem}
h1,main>p,section>p{overflow-wrap:anywhere}
.report-table{overflow-x:auto}
.report-table table{border-collapse:collapse;font-variant-numeric:tabular-nums}
.report-table :is(th,td){padding:.3rem 1.2rem .3rem 0;text-align:left;vertical-align:top;
border-bottom:1px solid #8886}
section>pre{max-height:20rem;overflow:auto;padding:.6rem;background:#8882}
"""
_PAGE = f"""\
<!doctype html>
<html lang="en">
{HEAD_TAGS}
<title>{{title}}</title>
<style>{{style}}</style>
<main>
<h1>{{title}}</h1>
{{body}}
</main>
</html>
"""


def page(title: str, parts: Iterable[str]) -> str:
    """A whole document round these pieces of HTML."""
    return _PAGE.format(title=escape(title), style=_STYLE, body="\n".join(parts))


def section(heading: str, html: str) -> str:
    return f"<section><h2>{escape(heading)}</h2>{html or paragraph('Nothing to show.')}</section>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table, or nothing if it has no rows."""
    if not rows:
        return ""
    lines = "\n".join([_row("th", headings), *(_row("td", row) for row in rows)])
    return f'<div class="report-table" tabindex="0"><table>{lines}</table></div>'


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"
