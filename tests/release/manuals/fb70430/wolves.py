import boardwidgets as bw

game = bw.Wolves(players=3)
bw.Board(game, seats=["human", "greedy", "greedy"], seed=7)

state = bw.Wolves(players=2).position(
    hands={0: "red 7 11, white 2"},
    houses=["red B1 4 / green 9 as 5 8, pig 3", "red 5 6, white 8, wolf 4 of seat 0"],
    turns_left=2,
)
bw.Board(state)
