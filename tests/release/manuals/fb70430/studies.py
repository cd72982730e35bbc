import boardwidgets as bw

game = bw.Wolves(players=3)
study = bw.simulate(game, "greedy", games=1000, seed=1, jobs=-1)
study.seat_advantage()

best = study.results.nlargest(1, "score")
bw.Board(study.match(best["game"].item()))

ranking = bw.tournament(game, ["random", "greedy"], seed=1)
ranking.table  # rank, bot, win and score with their intervals, games, forfeits
ranking.forfeits  # game, seed, seat, bot, reason
ranking.study  # the games

import joblib
from dask.distributed import Client

with Client(), joblib.parallel_config(backend="dask"):  # or Client(scheduler_address)
    study = bw.simulate(game, "search", games=1000, seed=1)

study.save("study.json")
study = bw.load_study("study.json")  # Castles or Wolves
study = bw.load_study("study.json", game=MyGame)  # a game of your own
