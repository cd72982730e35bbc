import boardwidgets as bw

game = bw.Wolves(players=3)
hall = bw.host(game, ["human", "human", "greedy"], tables=8, records="class/", address="0.0.0.0")
hall  # The join link, its QR code, and every table live

bw.load_study("class/").seat_advantage()  # The finished games, as a study
playtest = bw.load_playtest("class/")  # An open hall has the same members
playtest.ratings
playtest.decisions.query("by == 'human'").groupby("name")["seconds"].median()

variants = {"usual": bw.Wolves(), "small hand": bw.Wolves(hand_size=3)}
hall = bw.host(variants, tables=12, records="hands/", address="0.0.0.0")
