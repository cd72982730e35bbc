import boardwidgets as bw

match = bw.play(bw.Castles(players=3), seed=3)
puzzle = bw.find_puzzles(match, count=1)[0]
bw.Board(puzzle)

state = bw.Wolves().start(3)
puzzle = bw.Puzzle(
    state,
    "Start a house as low as you can.",
    answers=["start yellow 2 as B2"],
    hint="Some cards can be basements.",
    explanation="A low start leaves the most room to build.",
)

verdict = puzzle.check("start yellow 2 as B2")
assert verdict, verdict.feedback
