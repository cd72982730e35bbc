"""Where a hall listens, and who can reach it there."""

import socket
from ipaddress import ip_address
from typing import NamedTuple

import psutil

# How the interfaces of containers, virtual machines and VPNs begin. Phones are not on those.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale")


class Reach(NamedTuple):
    #: What stands in the links.
    host: str
    port: int
    is_loopback: bool
    #: This computer's other addresses, if the hall listens on them too.
    others: tuple[str, ...] = ()

    def link(self, token: str) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"http://{host}:{self.port}/{token}"

    @property
    def notice(self) -> str:
        if self.is_loopback:
            return (
                "Only this computer can reach the tables. To open them to the room, pass "
                'address="0.0.0.0", or --address 0.0.0.0 in a terminal.'
            )
        advice = f" If phones cannot, give another address: {', '.join(self.others)}."
        return (
            f"Anyone on this network can reach {self.link('')}, and needs a link to get in."
            f"{advice if self.others else ''} The connection is not encrypted."
        )


def reach_of(address: str, bound: str, port: int) -> Reach:
    """For a hall that was asked to listen on `address`, and whose socket is `bound` to an IP."""
    if not ip_address(bound).is_unspecified:
        return Reach(address, port, ip_address(bound).is_loopback)
    host, *others = _own_addresses() or ["127.0.0.1"]
    return Reach(host, port, False, tuple(others))


def _own_addresses() -> list[str]:
    """This computer's addresses on networks, with the likeliest for a classroom first."""
    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=lambda each: each[0])]
