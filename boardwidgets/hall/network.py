"""Where a hall listens, and who can reach it there."""

import errno
import re
import socket
from ipaddress import ip_address
from typing import NamedTuple

import psutil
from tornado.netutil import bind_sockets

from ..core import brief

# Phones are not on the adapters of containers, virtual machines and VPNs.
_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|virbr|vbox|tun|utun|tap|wg|zt|ppp)|docker|virtual|vmnet|vmware|host-only"
    r"|vpn|tailscale|zerotier|hamachi|wireguard|nordlynx|warp|bluetooth|loopback",
    re.IGNORECASE,
)
#: Windows may give VirtualBox's adapter a name like any other, such as "Ethernet 2".
_VIRTUALBOX_ADDRESS = "192.168.56.1"
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless", re.IGNORECASE)
#: Browsers refuse these ports, which belong to other services. The Fetch standard lists them.
_BLOCKED_PORTS = {
    *(1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95),
    *(101, 102, 103, 104, 109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179),
    *(389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587),
    *(601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061),
    *(6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080),
}


class Address(NamedTuple):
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


def listen(address: str, port: int) -> list[socket.socket]:
    """Sockets on a port that browsers will open. 0 takes a free one."""
    if port in _BLOCKED_PORTS:
        raise ValueError(f"Browsers refuse port {port}. Give another port: 0 takes a free one.")
    try:
        # The links name an address of IPv4, so "::" must listen there too.
        sockets = bind_sockets(port, None if address == "::" else address)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            advice = (
                "Close the hall or the program that has it. "
                "Or give another port, which changes the links: 0 takes a free one."
            )
            raise OSError(f"Port {port} is in use. {advice}") from None
        raise OSError(f"Cannot listen on {brief(address)}: {error.strerror or error}.") from None
    if sockets[0].getsockname()[1] not in _BLOCKED_PORTS:
        return sockets
    for each in sockets:
        each.close()
    return listen(address, 0)


def address_of(asked: str, bound: str, port: int) -> Address:
    """For a hall that was `asked` to listen on an address, and whose socket is `bound` to an IP."""
    if not ip_address(bound).is_unspecified:
        return Address(asked, port, ip_address(bound).is_loopback)
    host, *others = _own_addresses() or ["127.0.0.1"]
    return Address(host, port, False, tuple(others))


def _own_addresses() -> list[str]:
    """This computer's addresses on networks, with the likeliest for a classroom first."""

    def rank(found: tuple[str, str]) -> tuple[bool, bool]:
        name, address = found
        is_virtual = bool(_VIRTUAL.search(name)) or address == _VIRTUALBOX_ADDRESS
        return is_virtual, not _WIRELESS.search(name)

    is_up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=rank)]
