import boardwidgets as bw

match = bw.play(bw.Wolves(players=3), "greedy", seed=7, names=["Ada", "Bo", "Cy"])
match = match.comment("The first pig is near.", step=10)
match.save("match.json")
assert bw.load("match.json") == match
