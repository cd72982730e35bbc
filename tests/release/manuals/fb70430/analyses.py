import boardwidgets as bw

game = bw.Wolves(players=3)
study = bw.simulate(game, "greedy", games=200, seed=1)
study.seat_advantage()

variant = bw.Wolves(players=3, seven_points=2)
bw.compare({"printed": game, "mine": variant}, "greedy", games=500)  # or a list
bw.sweep(game, "seven_points", range(-4, 5, 2), games=300)

bw.restricted_play(bw.Wolves(), "discard")  # the moves' first words
bw.restricted_play(bw.Castles(), ["buy hallway", "buy stairs"])  # several, forbidden together
bw.restricted_play(
    bw.Wolves(), {"wolves": "wolf", "basements": lambda state, move: " as B" in str(move)}
)

match = study.match(0)
chances = bw.win_chances(match, playouts=60, positions=20)
bw.Board(match, chances=chances)  # on the timeline
bw.rank_moves(match.states[40])

study = bw.simulate(bw.Castles(players=3), "greedy", games=100, seed=1)
study.parts()  # all of them
study.parts("parlor")  # a finding on one, by id or name
study.part_pairs()

def part_uses(self, states, moves):
    for seat, cards in enumerate(states[-1].bought):
        for card in cards:
            yield {"seat": seat, "part": card.name, "price": card.cost, "points": card.points}
