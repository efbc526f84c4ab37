"""Keeps addresses that strangers wrote away from private networks."""

import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from claimwatch.core.errors import BadResponse, Unreachable

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")


class PrivateAddress(BadResponse):
    """A request was refused because it would have left the public internet."""


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = carried
    return ip.is_global and not ip.is_multicast


def look_up(host: str) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))


@dataclass(frozen=True)
class Guard:
    resolve: Callable[[str], Sequence[str]] = look_up
    is_public: Callable[[str], bool] = is_public

    def addresses(self, host: str, seconds: float, *, private: bool) -> Sequence[str]:
        """Where `host` may be reached. Connect to these, never to the name, which may resolve differently next time."""
        try:
            found = self._resolve_within(host, seconds)
        except (OSError, UnicodeError):
            found = []
        if not found:
            raise Unreachable(f"the name {host} could not be resolved; check the address and the network")
        if not private and not all(map(self.is_public, found)):
            raise PrivateAddress(f"{host} is a private address")
        return found

    def _resolve_within(self, host: str, seconds: float) -> Sequence[str]:
        # getaddrinfo takes no timeout, and a daemon thread can be abandoned.
        answer: Future[Sequence[str]] = Future()

        def resolve() -> None:
            try:
                answer.set_result(self.resolve(host))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=resolve, daemon=True).start()
        return answer.result(seconds)
