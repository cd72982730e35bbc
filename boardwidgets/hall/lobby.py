"""The hall's tables and seats, and what can be done with them by those who are let in."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any

import segno

from ..analysis.arguments import check_count
from ..bots.names import resolve
from ..core import brief
from .messages import Message
from .network import Reach
from .seating import Chair, Seating, new_token
from .tables import HostedTable


class Lobby:
    def __init__(self, seating: Seating, reach: Reach) -> None:
        self.seating, self.reach = seating, reach
        self.tables = [HostedTable(seating, number) for number in range(seating.plan.tables)]
        self.is_closed = False
        self._code_of = cache(self._qr_code)

    def close(self) -> None:
        with self.seating.lock:
            self.is_closed = True
        for table in self.tables:
            table.close()

    def link(self, table: int, seat: int) -> str | None:
        token = self.seating.chairs[table][seat].token
        return None if token is None else self.reach.link(token)

    def check_seat(self, table: Any, seat: Any) -> tuple[int, int]:
        table = check_count("table", table, 0, len(self.tables) - 1)
        return table, check_count("seat", seat, 0, len(self.seating.chairs[table]) - 1)

    def join(self, name: str) -> str:
        """Take the first free seat, so that tables fill one by one, and give its token."""
        with self.seating.lock:
            # It may be someone who has lost their page, and would hold up a second table.
            _check_unused(name, chain(*self.seating.chairs))
            for table, chairs in zip(self.tables, self.seating.chairs, strict=True):
                for seat, chair in enumerate(chairs):
                    # Someone who came by the seat's own link may be typing a name.
                    if chair.token and chair.is_free and not table.news["seats"][seat]["connected"]:
                        self._change(table.number, seat, name=name)
                        return chair.token
        raise ValueError("Every seat is taken. Ask your teacher.")

    def sit(self, table: int, seat: int, name: str) -> None:
        with self.seating.lock:
            chairs = self.seating.chairs[table]
            if chairs[seat].name == name:
                return  # A double tap.
            if chairs[seat].name:
                raise ValueError("This seat has a name already.")
            _check_unused(name, chairs)
            self._change(table, seat, name=name)

    def give_to_bot(self, table: int, seat: int, bot: str | None) -> None:
        if not isinstance(bot, str | None):
            raise TypeError(f"bot is a bot's name, such as 'greedy', or None, not {brief(bot)}.")
        if bot is not None:
            resolve(bot)
        if bot != self.seating.chairs[table][seat].stand_in:
            self._change(table, seat, stand_in=bot)

    def free(self, table: int, seat: int) -> None:
        """Open a person's seat to someone else. Its old link stops working."""
        if self.seating.chairs[table][seat].token is None:
            raise ValueError("That is a bot's seat.")
        self._change(table, seat, token=new_token(), name="", stand_in=None)

    def overview(self) -> Message:
        """What the teacher sees. It may be on a projector, so it has no seat's link."""
        seating, has_variants = self.seating, len(self.seating.plan.variants) > 1
        tables = [
            {
                **table.news,
                "variant": seating.plan.variant_at(table.number).name if has_variants else "",
                "minutes": int(table.seconds_waited // 60),
                "watch": self.reach.link(seating.watch_tokens[table.number]),
            }
            for table in self.tables
        ]
        return {
            "title": seating.plan.title,
            "notice": self.reach.notice,
            "join": self.invitation(self.reach.link(seating.join_code)),
            "tables": tables,
            "closed": self.is_closed,
        }

    def invitation(self, link: str) -> Message:
        return {"link": link, "code": self._code_of(link)}

    def _qr_code(self, link: str) -> str | None:
        if self.reach.is_loopback:
            return None
        return segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)

    def _change(self, table: int, seat: int, **changes: Any) -> None:
        with self.seating.lock:
            if self.is_closed:
                raise ValueError("The hall is closed.")
            self.seating.change(table, seat, **changes)
        self.tables[table].post(self.tables[table].reseat)


def _check_unused(name: str, chairs: Iterable[Chair]) -> None:
    if any(chair.name.casefold() == name.casefold() for chair in chairs):
        raise ValueError(
            f"{name} has a seat already. If that is you, ask your teacher for its link. "
            "If not, add a letter to your name."
        )
