from dataclasses import replace

bw.compare([game, replace(game, seven_points=2)], "greedy", games=500)
bw.compare({"printed": game, "mine": variant})
bw.sweep(game, "seven_points", range(-4, 5, 2), games=300)

bw.restricted_play(bw.Wolves(), "discard")  # the moves' first words
bw.restricted_play(bw.Castles(), ["buy hallway", "buy stairs"])  # several, forbidden together
bw.restricted_play(
    bw.Wolves(), {"wolves": "wolf", "basements": lambda state, move: " as B" in str(move)}
)

chances = bw.win_chances(match, playouts=60, positions=20)
bw.Board(match, chances=chances)  # on the timeline
bw.rank_moves(match.states[40])

study.parts()  # all of them
study.parts("my_room")  # marks one, by id or name, and speaks of it
study.part_pairs()

def part_uses(self, states, moves):
    for seat, cards in enumerate(states[-1].bought):
        for card in cards:
            yield {"seat": seat, "part": card.name, "price": card.cost, "points": card.points}
