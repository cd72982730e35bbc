import boardwidgets as bw

match = bw.play(bw.Wolves(players=3), "greedy", seed=7, names=["Ada", "Bo", "Cy"])
match = match.comment("The first pig is near.", step=10)
match.save("match.json")
assert bw.load("match.json") == match

from dataclasses import dataclass


@dataclass(frozen=True)
class Voyage(bw.Game):
    storms: int = bw.added_rule(2, before=0)


assert Voyage().storms == 2
assert Voyage.from_rules({"players": 2}).storms == 0
