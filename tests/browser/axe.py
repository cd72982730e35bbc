"""Checks a board with axe-core."""

from tests.browser.hosts import ROOT

AXE = ROOT / "js/node_modules/axe-core/axe.min.js"


def serious_faults(board):
    if not board.page.evaluate("'axe' in window"):
        board.page.evaluate(AXE.read_text(encoding="utf-8"))
    found = board.evaluate("board => axe.run(board).then(results => results.violations)")
    return [
        (fault["id"], [node["html"][:200] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]
