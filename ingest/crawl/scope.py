"""Where a crawl may go: which URLs it follows, and which addresses it connects to."""

import socket
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from ingest.crawl.links import SITEMAP, Lead
from ingest.crawl.settings import Settings
from ingest.urls import site, split_url

_LONGEST_URL = 4096
_MOST_REPEATS = 5
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not all releases of Python know that these are not public: the IETF's own block, and IPv6 documentation.
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("3fff::/20"))


class Scope:
    """The sites of the seeds, and those that the user added."""

    def __init__(self, settings: Settings) -> None:
        self._any_site = settings.any_site
        self._sites = {site(url) for url in (*settings.seeds, *settings.sites)}

    def __contains__(self, lead: Lead) -> bool:
        """A site may keep its sitemaps on any host (https://www.sitemaps.org/protocol.html#sitemaps_cross_submits)."""
        return is_web_url(lead.url) and (self._any_site or lead.position == SITEMAP or site(lead.url) in self._sites)


def is_web_url(url: str) -> bool:
    """Whether a canonical URL is http or https."""
    return url.startswith(("http://", "https://"))


def is_trap(url: str) -> bool:
    """Whether a URL has grown as those do that a wrong relative link makes longer on every page."""
    names = Counter(segment for segment in split_url(url)[1].split("/") if not segment.isdigit())
    return len(url) > _LONGEST_URL or max(names.values(), default=0) > _MOST_REPEATS


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.partition("%")[0])
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def is_public(text: str) -> bool:
    """Whether an IP address is on the public internet. An IPv6 address that carries an IPv4 one is judged by that."""
    address = _address(text)
    if isinstance(address, IPv6Address):
        if carried := IPv4Address(address.packed[-4:]) if address in _NAT64 else address.sixtofour:
            return is_public(str(carried))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _SPECIAL)


class PrivateAddressError(OSError):
    """A connection that was not opened."""


class AddressGuard:
    """Makes every socket of a crawl, so that no spelling, redirect or DNS answer gets around it.

    The seeds' names are resolved once, here: one that later resolves to a private address is refused too.
    """

    def __init__(self, seeds: Iterable[str]) -> None:
        self._named: set[IPv4Address | IPv6Address] = set()
        for host in {urlsplit(seed).hostname for seed in seeds}:
            with suppress(OSError, UnicodeError):  # the crawl itself reports a name that does not resolve
                self._named |= {_address(str(info[4][0])) for info in socket.getaddrinfo(host, None)}

    def allows(self, address: str) -> bool:
        return is_public(address) or _address(address) in self._named

    def socket_for(self, info: tuple[Any, ...]) -> socket.socket:
        """An unconnected socket for an answer of `getaddrinfo`."""
        family, kind, protocol, _, (address, *_) = info
        if not self.allows(address):
            # With several addresses, aiohttp passes an error on as it is only if all of them read the same.
            raise PrivateAddressError("it leads to a private address that no seed named")
        return socket.socket(family, kind, protocol)
