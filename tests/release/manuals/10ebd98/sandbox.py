import boardwidgets as bw

board = bw.Board(bw.Castle().place("study", 3, 0).sandbox())
board

board.play("pick parlor")
board.state.heat  # the points of each legal placement
board.play("place parlor 6,0")
repr(board.state.castle)  # "bw.Castle().place('study', 3, 0).place('parlor', 6, 0)"
board.match.save("sandbox.json")  # bw.load opens it, with its rooms and rules
