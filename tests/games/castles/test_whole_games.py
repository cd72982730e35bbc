"""Laws that hold at every move of seeded games."""

import json
import pickle
from collections import Counter
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean

import pytest

import boardwidgets as bw
from boardwidgets.games.castles import CastlesState
from boardwidgets.games.castles.goals import BONUS_CARDS
from boardwidgets.games.castles.pieces import PHASES
from tests.games.castles.helpers import after, position, texts

GAMES = [(1, "greedy", 1), (2, "random", 2), (3, "random", 11), (4, "random", 4), (3, "greedy", 7)]
each_game = pytest.mark.parametrize("spec", GAMES, ids=str)


@cache
def played(players, bot, seed):
    return bw.play(bw.Castles(players=players), bot, seed=seed)


def steps(spec):
    match = played(*spec)
    return zip(match.states, match.moves, match.states[1:], strict=False)


def test_the_games_reach_every_phase():
    assert {state.phase for spec in GAMES for state in played(*spec).states} == set(PHASES)


@each_game
def test_ledgers_add_up_and_no_line_or_piece_is_doubled(spec):
    for state in played(*spec).states[::-3]:
        ledgers = [state.ledger(seat) for seat in range(spec[0])]
        assert tuple(sum(line.points for line in lines) for lines in ledgers) == state.scores()
        assert all(len({line.id for line in lines}) == len(lines) for lines in ledgers)
        pieces = [tile.id for castle in state.castles for tile in castle.tiles]
        assert len(set(pieces)) == len(pieces)
    for castle in played(*spec).states[-1].castles:
        alone = eval(repr(castle), {"bw": bw})
        assert (alone, alone.score) == (castle, castle.score)


@each_game
def test_tiles_and_cards_are_accounted_for(spec):
    states = played(*spec).states
    box = Counter(room.id for room in states[0].game.rooms)
    box.update(hallway=states[0].hallways, stairs=states[0].stairs)
    gone = set()
    for before, state in pairwise(states):
        if spec[0] == 1 and state.round > before.round > 0:
            gone |= {offer.room for offer in before.market}
        tiles = Counter(t.room.removesuffix("_down") for c in state.castles for t in c.tiles[1:])
        tiles.update(room for pile in (*state.stacks, *state.boxed, gone) for room in pile)
        tiles.update([item[0] for item in (*state.market, *state.laid)])
        tiles.update(filter(None, [state.hand]), hallway=state.hallways, stairs=state.stairs)
        assert tiles == box
        cards = [*sum(state.bonus, ()), *state.drawn, *(card.id for card in state.bonus_deck)]
        assert sorted(cards) == sorted(BONUS_CARDS)


@pytest.mark.parametrize("spec", GAMES[1:], ids=str)
def test_money_is_accounted_for(spec):
    def on_table(state):
        return sum(state.money) + sum(offer.marks for offer in state.market)

    def gardens(state):
        return sum(t.kind.type == "outdoor" for c in state.castles for t in c.completed)

    for before, move, state in steps(spec):
        from_bank = {"pass": 5000, "choose outdoor": 10000}.get(str(move), 0)
        from_bank += 10000 * (gardens(state) - gardens(before))
        from_bank += 1000 * len(before.market) * (state.round > before.round > 0)
        if str(move).startswith("buy") and before.player == before.builder:
            from_bank -= {offer.room: offer.price for offer in before.market}.get(move.what, 3000)
        assert on_table(state) - on_table(before) == from_bank, move
        assert min(state.money) >= 0


@each_game
def test_listed_moves_are_accepted_and_others_refused_with_a_reason(spec):
    rng, states = Random(1), played(*spec).states[:-1]
    others = sorted({text for state in states for text in texts(state)[:3]})
    for state in states[::2]:
        listed = texts(state)
        assert len(set(listed)) == len(listed) > 0
        for index in rng.choices(range(len(listed)), k=2):
            assert state.play(listed[index]) == state.play(state.legal_moves()[index]) != state
            assert state.why_not(listed[index]) is None
        verb = listed[0].split()[0]
        alike = [text for text in others if text.startswith(verb)] or others
        for text in {*rng.choices(others), *rng.choices(alike)} - {*listed}:
            assert state.why_not(text)
            with pytest.raises(bw.IllegalMove):
                state.play(text)


@each_game
def test_positions_come_back_from_data_and_pickles(spec):
    states = played(*spec).states
    for state in {state.phase: state for state in states}.values():
        copy = state.game.from_data(json.loads(json.dumps(state.to_data())))
        assert (copy, hash(copy), texts(copy)) == (state, hash(state), texts(state))
        assert copy.ledger(0) == state.ledger(0)
        assert pickle.loads(pickle.dumps(state)) == state


@each_game
def test_redeal_forgets_and_changes_nothing_that_the_seat_sees(spec):
    for number, (state, move, _) in enumerate(steps(spec)):
        if state.phase == "price" and number % 9:
            continue
        for seat in {state.player, number % spec[0]}:
            other = state.redeal(seat, Random(number))
            assert other.redeal(seat, Random(0)) == state.redeal(seat, Random(0))
            assert (other.bonus[seat], other.stack_counts) == (
                state.bonus[seat],
                state.stack_counts,
            )
            assert other.scores() == state.scores()
            if seat == state.player:
                assert texts(other) == texts(state)
                assert other.describe(move, seat) == state.describe(move, seat)
                assert other.rate_moves() == state.rate_moves()
            if number % 20 == 0:
                assert state.game.from_data(other.to_data()) == other


def test_redeal_keeps_the_bonus_cards_that_the_final_scoring_showed():
    end = played(*GAMES[1]).states[-1]
    assert end.redeal(0, Random(1)).ledger(1) == end.ledger(1)


def varies(state, seat, read):
    return len({read(state.redeal(seat, Random(seed))) for seed in range(12)}) > 1


def test_redeal_varies_each_secret_for_just_those_who_cannot_see_it():
    looking = position(["nap_room -4,0"], hand="broom_closet").play("place broom_closet -4,2 r2")
    drawing = looking.play("reward utility")
    kept = drawing.play(drawing.legal_moves()[0])
    laid = after(looking, "reward sleeping", "look 150")
    laid = laid.play(laid.legal_moves()[0])
    own = [
        (drawing, lambda s: s.drawn),
        (kept, lambda s: s.bonus[0]),
        (kept, lambda s: s.bonus_deck[-1]),
        (laid, lambda s: s._looked_through()),
        (laid, lambda s: s.laid),
    ]
    for state, read in own:
        assert (varies(state, 0, read), varies(state, 1, read)) == (False, True)
    assert not varies(laid, 1, lambda s: s.room(s.laid[0].id).size)
    for read in (
        lambda s: s.bonus[1],
        lambda s: s.bonus_deck[0],
        lambda s: s.cards[0],
        lambda s: tuple(sorted(s.cards)),
        lambda s: s.stack(100)[0],
        lambda s: tuple(sorted(s.stack(600))),
        lambda s: s.luck,
    ):
        assert varies(laid, 0, read)


def test_a_rival_reads_one_sentence_whichever_secret_is_chosen():
    states = [s for s in played(3, "random", 11).states if s.phase in ("discard", "keep", "lay")]
    assert {state.phase for state in states} == {"discard", "keep", "lay"}
    for state in states:
        secret = [text for text in texts(state) if text != "done"]
        assert len({state.describe(text, state.next_player) for text in secret}) == 1
        assert len({state.describe(text, state.player) for text in secret}) == len(secret)


def test_a_stored_game_replays_to_the_same_end():
    match = bw.load(Path(__file__).with_name("stored_game.json"))
    assert match.states[-1].is_over
    assert match.comments[len(match.moves)] == f"Scores {list(match.scores())}"
    assert match.game == bw.Castles(3, market_before_discard=False, last_market_reshuffles=False)


def test_greedy_beats_random():
    for seed in range(8):
        bots = ["greedy", "random"] if seed % 2 else ["random", "greedy"]
        assert bw.play(bw.Castles(players=2), bots, seed=seed).winners() == (bots.index("greedy"),)


def test_greedy_takes_the_plainly_better_room_and_place():
    state = position(["throne_room 3,0"], market={"tasso_room": 4000, "sauna": 15000}, money=20000)
    state = state.play(bw.bots.Greedy()(state, Random(0)))
    assert state.hand == "tasso_room"
    assert state.play(bw.bots.Greedy()(state, Random(0))).scores()[0] == 1 + 3 + 2 + 4


def test_the_estimate_foretells_the_final_score_better_than_the_track_does():
    match = played(3, "greedy", 7)
    pairs = [(state, seat) for state in match.states[::5] for seat in range(3)]
    errors = [abs(state.estimate(seat) - match.scores()[seat]) for state, seat in pairs]
    track = [abs(state.scores()[seat] - match.scores()[seat]) for state, seat in pairs]
    assert mean(errors) < mean(track) / 3
    assert [match.states[-1].estimate(seat) for seat in range(3)] == list(match.scores())


@pytest.mark.parametrize(
    "rules",
    [
        {"rooms": []},
        {"rooms": [replace(room, points=-1) for room in bw.Castles().rooms[::9]]},
        {"prices": [0], "room_cards": 5, "hallways": 0, "stairs": 0, "starting_money": 0},
        {"bonus_cards_dealt": 0, "bonus_cards_kept": 0, "favours": 23, "max_rounds": 4},
        {"utility_cards": 27, "sleeping_rooms": 9, "corridors_per_turn": 9, "room_cards": 15},
        {"players": 1, "builder_sets_prices": True, "unsold_rooms_leave": False, "room_cards": 9},
        {
            name: not value
            for name, value in bw.Castles().to_rules().items()
            if isinstance(value, bool)
        }
        | {"downstairs_per_reward": 1, "small_stack": 2, "large_stack": 1},
    ],
    ids=lambda rules: ",".join(rules)[:40],
)
def test_odd_variants_play_to_the_end(rules):
    game = bw.Castles(**rules)
    match = bw.play(game, ["greedy", "random", "greedy"][: game.players], seed=1)
    assert match.states[-1].is_over
    for state in match.states[::11]:
        assert abs(state.estimate(0)) < 1000
        assert game.from_data(state.to_data()) == state


@dataclass(frozen=True, kw_only=True, repr=False)
class Taxed(CastlesState):
    """Each pass pays 1 mark less."""

    @cached_property
    def wealth(self):
        return sum(self.money)

    def apply(self, move, chance):
        after = super().apply(move, chance)
        if str(move) != "pass":
            return after
        return after.replace(money=tuple(m - (s == self.player) for s, m in enumerate(after.money)))


@dataclass(frozen=True, repr=False)
class TaxedCastles(bw.Castles):
    def setup(self, chance):
        state = super().setup(chance)
        return Taxed(**{field.name: getattr(state, field.name) for field in fields(state)})


def test_a_subclass_has_its_apply_called_and_its_cached_properties_fresh():
    game = TaxedCastles(players=1, max_rounds=3)
    end = bw.play(game, lambda state, rng: state.legal_moves()[-1], seed=1).states[-1]
    assert end.money == (15000 + 3 * 4999,)
    state = game.position(market={})
    assert state.wealth == 15000
    assert state.advance(state.legal_moves()[-1]).wealth == 15000 + 4999
    assert game.from_data(state.to_data()).play("pass").wealth == 15000 + 4999
