import boardwidgets as bw

ada = bw.Board(bw.Castle().sandbox())
ada

end = bw.Castles(players=2).position(
    castles=[  # or [ada.state, bo.state]
        ["pantry -2,1", "stairs 3,1 r2", "fungus_room 6,0", "the_hole 6,-3"],
        ["study 3,0", "parlor 6,0"],
    ],
    money=[9000, 21000],
    bonus=["downstairs food", "living money"],
    favours="living downstairs",
    stacks={200: 0, "stairs": 0},  # only the empty stacks matter
    downstairs=["activity", ""],
    finished=True,
)
end.scores()  # (31, 28)
bw.Board(end, names=["Ada", "Bo"])
