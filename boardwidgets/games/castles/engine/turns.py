"""What each move does, and whose decision comes next."""

from boardwidgets.core import Chance

from ..building.awards import worth_of
from ..building.layout import Layout, castle_of, layout_of
from ..model.moves import AnyMove, read_stack
from ..model.pieces import (
    POINT_REWARDS,
    REWARD_PHASES,
    FaceDown,
    Offer,
    Reward,
    corridor_id,
    with_item,
    without,
)
from ..model.position import P, Position, looked_through, mover, own_layout
from ..tiles.rooms import SIZES
from ..tiles.tile import Placement
from .dealing import fill_market
from .legal import can_use, free_prices, is_limited, next_rewards, offer_of, payee

# The phase between two rounds, which ends within the same move.
_ROUND_OVER = "round over"


def apply(state: P, move: AnyMove, chance: Chance) -> P:
    state = _make(state, move, chance)
    return begin_round(state, chance) if state.phase == _ROUND_OVER else state


def _make(state: P, move: AnyMove, chance: Chance) -> P:
    if isinstance(move, Placement):
        return _place(state, move)
    match move.verb:
        case "price":
            return _price(state, move.what, move.price)
        case "buy":
            return _buy(state, move.what)
        case "pass":
            return _carry_on(_paid(state, state.game.pass_money))
        case "discard":
            return _discard(state, move.what)
        case "reward":
            return _next_reward(state, move.what)
        case "choose":
            return _choose(state, move.what)
        case "look":
            lays = state.game.sleeping_rooms
            return state.replace(phase="lay", looking=read_stack(move.what), lays_left=lays)
        case "lay":
            return _lay(state, move.what, chance)
        case "done":
            return _close_stack(state, chance)
        case "keep":
            return _keep(state, move.what)
        case "take":
            counts = state.reward is not None and is_limited(state, state.reward)
            taken = state.corridors_taken + counts
            return _in_hand(state, move.what, corridors_taken=taken, reward=None)
        case "decline":
            others = tuple(reward for reward in state.pending if reward.type != "corridor")
            return _carry_on(state.replace(pending=others))
    raise ValueError(f"{move} is not a move of this game.")


# Rounds and turns.


def begin_round(state: P, chance: Chance) -> P:
    """Top up the market, and hand it to the master builder."""
    game, market = state.game, list(state.market)
    if state.round:  # The rooms of the first market have not been on sale yet.
        kept = () if game.unsold_rooms_leave[game.players - 1] else market
        market = [Offer(o.room, None, o.marks + game.unsold_marks) for o in kept]
    state = fill_market(state, market, chance)
    state = state.replace(round=state.round + 1, phase="price", player=state.builder)
    if state.market and game.builder_sets_prices[game.players - 1]:
        return state
    return open_market(state)


def open_market(state: P) -> P:
    """Start the buying. Rooms that have no price yet take the free prices in order."""
    free = iter(free_prices(state))
    market = [o._replace(price=next(free, None)) if o.price is None else o for o in state.market]
    first = (state.builder + 1) % state.game.players
    dearest_first = sorted(market, key=lambda offer: -(offer.price or 0))
    return state.replace(phase="buy", player=first, market=tuple(dearest_first))


def _end_turn(state: P) -> P:
    state = state.replace(
        phase="buy",
        player=state.next_player,
        turn=state.turn + 1,
        corridors_taken=0,
        food_turn=False,
        downstairs_used=False,
        reward=None,
    )
    if state.player != (state.builder + 1) % state.game.players:
        return state
    if state.is_last_round:
        return state.replace(phase="over", player=None)
    return state.replace(phase=_ROUND_OVER, builder=mover(state))


def _discard(state: P, card: str) -> P:
    seat = mover(state)
    hand = without(state.bonus[seat], card)
    deck = (*state.bonus_deck, FaceDown(card, seat))
    state = state.replace(bonus=with_item(state.bonus, seat, hand), bonus_deck=deck)
    if len(hand) > state.game.bonus_cards_kept:
        return state
    state = state.replace(turn=state.turn + 1, player=state.next_player)
    return state if state.player else state.replace(phase=_ROUND_OVER)


# Pricing, buying and placing.


def _price(state: P, room: str, price: int | None) -> P:
    market, waiting = list(state.market), 0
    for index, (its_room, its_price, marks) in enumerate(market):
        if its_room == room:
            market[index] = Offer(room, price, marks)
        elif its_price is None:
            waiting += 1
    state = state.replace(market=tuple(market))
    return state if waiting else open_market(state.replace(turn=state.turn + 1))


def _paid(state: P, marks: int) -> P:
    seat = mover(state)
    return state.replace(money=with_item(state.money, seat, state.money[seat] + marks))


def _buy(state: P, room: str) -> P:
    offer, money = offer_of(state, room), list(state.money)
    price = offer.price or 0
    money[mover(state)] += offer.marks - price
    if (seller := payee(state)) is not None:
        money[seller] += price
    market = tuple([other for other in state.market if other is not offer])
    return _in_hand(state, room, money=tuple(money), market=market)


def _in_hand(state: P, room: str, **changes: object) -> P:
    return _taken_from(state, room, phase="place", hand=state.room(room).id, **changes)


def _taken_from(state: P, stack: str, **changes: object) -> P:
    """With these changes, and a tile less if `stack` names the hallways or the stairs."""
    hallways, stairs = state.hallways - (stack == "hallway"), state.stairs - (stack == "stairs")
    return state.replace(hallways=hallways, stairs=stairs, **changes)


def _place(state: P, placement: Placement) -> P:
    castle = state.castles[seat := mover(state)]
    after = layout_of(castle).extended(placement)
    rewards = new_rewards(state, after)
    if state.game.downstairs_once_a_turn and any(r.type == "downstairs" for r in rewards):
        state = state.replace(downstairs_used=True)
    # The castle has scored its own rewards, and money needs no decision.
    gardens = sum([reward.type == "outdoor" for reward in rewards])
    waiting = [r for r in rewards if r.type not in (*POINT_REWARDS, "outdoor")]
    state = state.replace(
        castles=with_item(state.castles, seat, castle_of(type(castle), after)),
        hand=None,
        pending=(*state.pending, *waiting),
    )
    return _carry_on(_paid(state, gardens * state.game.outdoor_money) if gardens else state)


# Rewards.


def new_rewards(state: Position, after: Layout) -> list[Reward]:
    """The rewards for the tiles that the last placement completed."""
    done = [Reward(after.tiles[i].kind.type, i) for i in after.just_completed]
    below = [reward for reward in done if reward.type == "downstairs"]
    if not below:
        return done
    due = downstairs_due(after, state.game.downstairs_per_reward)
    if state.game.downstairs_once_a_turn:
        due = 0 if state.downstairs_used else min(due, 1)
    # The player picks the order, so the reward goes to the room best worth scoring again.
    rewarded = sorted(below, key=lambda reward: -worth_of(reward.tile, after.awards))[:due]
    return [reward for reward in done if reward not in below or reward in rewarded]


def downstairs_due(after: Layout, per_reward: int) -> int:
    """How many downstairs rewards the last placement earns, if a turn has no limit."""
    now = sum(tile.kind.type == "downstairs" for tile in after.completed)
    new = sum(after.tiles[index].kind.type == "downstairs" for index in after.just_completed)
    return now // per_reward - (now - new) // per_reward


def _carry_on(state: P) -> P:
    """Go on to the next reward, or else end the turn."""
    if not state.pending:
        return _end_turn(state)
    state = state.replace(pending=tuple(r for r in state.pending if can_use(state, r)), reward=None)
    kinds = next_rewards(state)
    if len(kinds) > 1:
        return state.replace(phase="reward")
    return _next_reward(state, kinds[0]) if kinds else _end_turn(state)


def _next_reward(state: P, kind: str) -> P:
    reward = next(reward for reward in state.pending if reward.type == kind)
    return _give(state.replace(pending=without(state.pending, reward)), reward)


def _give(state: P, reward: Reward) -> P:
    if reward.type == "food":
        return state.replace(
            phase="buy",
            turn=state.turn + 1,
            corridors_taken=0,
            food_turn=True,
            downstairs_used=False,
        )
    if reward.type == "utility":
        count = state.game.utility_cards
        drawn = tuple(sorted(card.id for card in state.bonus_deck[:count]))
        state = state.replace(drawn=drawn, bonus_deck=state.bonus_deck[count:])
    return state.replace(phase=REWARD_PHASES[reward.type], reward=reward)


def choice_points(state: Position, kind: str) -> int:
    """What choosing this reward for the downstairs room scores at once."""
    if kind == "living" and state.reward:
        return worth_of(state.reward.tile, own_layout(state).awards)
    return state.game.activity_points if kind == "activity" else 0


def _choose(state: P, kind: str) -> P:
    seat, reward = mover(state), Reward(kind, state.reward.tile if state.reward else 0)
    if kind in POINT_REWARDS:
        earned = (*state.earned[seat], (reward, choice_points(state, kind)))
        return _carry_on(state.replace(earned=with_item(state.earned, seat, earned)))
    if kind == "outdoor":
        return _carry_on(_paid(state, state.game.outdoor_money))
    if kind == "food":
        return _carry_on(state.replace(pending=(*state.pending, reward)))
    return _give(state, reward)


def _lay(state: P, room: str, chance: Chance) -> P:
    if isinstance(state.looking, str):
        room, state = corridor_id(room, state.stack_counts[room]), _taken_from(state, room)
    else:
        index = SIZES.index(state.looking)
        stack = without(state.stacks[index], room)
        state = state.replace(stacks=with_item(state.stacks, index, stack))
    laid = (FaceDown(room, mover(state)), *state.laid)
    state = state.replace(laid=laid, lays_left=state.lays_left - 1)
    return state if state.lays_left and looked_through(state) else _close_stack(state, chance)


def _close_stack(state: P, chance: Chance) -> P:
    stacks = state.stacks
    if isinstance(state.looking, int):
        shuffled = chance.shuffled(looked_through(state))
        stacks = with_item(stacks, SIZES.index(state.looking), shuffled)
    return _carry_on(state.replace(stacks=stacks, looking=None, lays_left=0))


def _keep(state: P, card: str) -> P:
    seat = mover(state)
    bonus = with_item(state.bonus, seat, tuple(sorted((*state.bonus[seat], card))))
    deck = (*state.bonus_deck, *(FaceDown(other, seat) for other in without(state.drawn, card)))
    return _carry_on(state.replace(bonus=bonus, bonus_deck=deck, drawn=()))
