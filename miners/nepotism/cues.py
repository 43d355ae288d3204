"""Signs of advertising, share buttons and common ownership in a link's address, text and `rel`."""

import re
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

from ingest.urls import site
from miners.shared.links import Link

_CUES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_ADVERTISING_SITES = frozenset(_CUES["advertising_sites"])
_ADVERTISING_LABELS = frozenset(_CUES["advertising_labels"])
_ADVERTISING_ADDRESS = re.compile("|".join(_CUES["advertising_addresses"]), re.IGNORECASE)
_SHARING_ADDRESS = re.compile("|".join(_CUES["sharing_addresses"]), re.IGNORECASE)
_PLATFORMS = frozenset(_CUES["platforms"])
_CHARACTERS_READ = 1000


def has_rel(link: Link, keyword: str) -> bool:
    return keyword in link.rel.lower().replace(",", " ").split()


def is_advertising(link: Link) -> bool:
    """Whether a link leads through an advertising network, or leaves the site labelled as an advertisement."""
    home = site(link.source)
    elsewhere = [url for url in link.route if site(url) != home]
    return bool(elsewhere) and (
        link.text.casefold() in _ADVERTISING_LABELS
        or any(
            site(url) in _ADVERTISING_SITES or _ADVERTISING_ADDRESS.search(url[:_CHARACTERS_READ]) for url in elsewhere
        )
    )


def is_share_button(link: Link) -> bool:
    return _SHARING_ADDRESS.search(link.target[:_CHARACTERS_READ]) is not None


def has_same_owner(link: Link) -> bool:
    """Whether a link has `rel=me`, or leads to the site's name under another suffix or as a profile."""
    if has_rel(link, "me"):
        return True
    name, other = _name(site(link.source)), site(link.destination)
    if not name:
        return False
    if other in _PLATFORMS:
        profile = urlsplit(link.destination).path.split("/")[1:3]
        return any(_letters(part).startswith(name) for part in profile)
    return name == _name(other)


def _name(domain: str) -> str:
    """A site's name without its suffix. Empty for an address, and for the name that RFC 2606 reserves for everyone."""
    name = _letters(domain.partition(".")[0])
    return name if len(name) >= 3 and name != "example" and not name.isdigit() and ":" not in domain else ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
