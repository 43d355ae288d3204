"""Canonical URLs, by the WHATWG URL Standard, and the sites that they belong to."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from ada_url import URL, join_url
from pyoxigraph import NamedNode

from ontology.namespaces import OWN

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

# An address, or a path from the root, that the standard leaves exactly as it is unless it has dot segments.
_PLAIN = re.compile(
    r"((https?:)?//(?:[a-z0-9]++(?:-[a-z0-9]++)*+\.)++[a-z]{2,}+|(?=/(?!/)))"
    r"((?:/(?:[\w\-.~!$&()*+,;=:@/?]++|%(?!2[Ee])[0-9A-Fa-f]{2})*+)?)(?:#[!-~]*+)?",
    re.ASCII,
)
_AUTHORITY = re.compile(r"([^:]+:(?://[^/?]*)?)(.*)", re.DOTALL)
_USERINFO = re.compile(r"\A([^:/]+://)[^/?]*@")
_HOST = re.compile(r"[^:/]+://(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:]+)(:\d+)?")
# What browsers leave in a URL but RFC 3987 forbids. Brackets are allowed only around an IPv6 address.
_FORBIDDEN_IN_AUTHORITY = re.compile(r"""[ "<>\\^`{|}]|%(?![0-9A-Fa-f]{2})""")
_FORBIDDEN_IN_PATH = re.compile(_FORBIDDEN_IN_AUTHORITY.pattern + r"|[\[\]]")
# RFC 3986, appendix B. Unlike `urlsplit`, it takes any string.
_PARTS = re.compile(r"(?:[^:/?#]+:)?(?://([^/?#]*))?([^?#]*)(?:\?([^#]*))?")
_LEADING_NOWHERE = ("#", "javascript:", "data:", "about:", "blob:", "vbscript:")
# In running text, where a URL ends at white space or a quotation mark.
_CREDENTIALS = re.compile(r"""(?<=//)(?<![\w/]//)[^\s/?#\\"<>]*@""")
_QUERY = re.compile(r"""\?([^\s#"'<>]+)""")
# Browsers take any slashes after these schemes. A password with a bare / or # runs on to the last @.
_LOOSE_CREDENTIALS = re.compile(
    r"\A(\s*(?:(?:https?|ftp|wss?):[/\\]*+|(?:[\w+.-]+:)?//))[^/?#@:]*+(?::.*)?@", re.I | re.S
)
_SECRET = re.compile(
    r"(?:x-(?:amz|goog|oss)-)?signature|sig|hmac|(?:access_|auth_|private_|__)?token(?:__)?|api_?key|password", re.I
)
# What comes with a signature of S3, CloudFront, Google Cloud Storage or Azure, and differs from one to the next.
_SIGNING = re.compile(
    r"x-(?:amz|goog|oss)-.*|(?:aws|oss)accesskeyid|googleaccessid|expires|policy|key-pair-id"
    r"|s(?:[eiprstv]|ip|pr|rt|dd|es|k(?:oid|tid|[estv]))",
    re.I,
)


def canonical(url: str, base: str | None = None) -> str | None:
    """The URL as a browser would resolve it, valid as an IRI; None if it is invalid.

    It has no fragment, user name or password. The knowledge base's own `urn:webcat:` names count as invalid, so that
    no document can take or link to one.
    """
    if (plain := _PLAIN.fullmatch(url)) and "/." not in url:  # most links are, and this is five times faster
        start, scheme, path = plain.groups()
        if scheme:
            return start + (path or "/")
        if base and (origin := _origin(base)):
            return (origin[: origin.index("/")] + start if start else origin) + (path or "/")
    try:
        resolved = (URL(url).href if base is None else join_url(base, url)).partition("#")[0]
        if "@" in resolved:
            resolved = _USERINFO.sub(r"\1", resolved)
        return None if resolved[: len(OWN)].lower() == OWN else _as_iri(resolved)
    except ValueError:
        return None


def address(reference: str | None, base: str) -> str | None:
    """The canonical URL that a reference leads to. None if it is invalid, a script, inline data or only a fragment."""
    if not reference or not (reference := reference.strip(" \t\n\f\r")) or reference.startswith(_LEADING_NOWHERE):
        return None
    url = canonical(reference, base)
    return None if url is None or url.startswith(_LEADING_NOWHERE) else url


def without_credentials(text: str) -> str:
    """A URL as it was spelt, or a text with URLs in it, without any user name and password."""
    if "@" not in text:
        return text
    if loose := _LOOSE_CREDENTIALS.match(text):
        try:
            parsed = URL(text if ":" in loose[1] else f"http:{text.lstrip()}")
        except ValueError:
            if len(loose[0].split()) == 1:
                text = loose[1] + text[loose.end() :]
        else:
            if parsed.username or parsed.password:
                text = loose[1] + re.sub(r"\A[^/?#\\]*@", "", text[loose.end(1) :])
    return _CREDENTIALS.sub("", text)


def printable(text: str) -> str:
    """A URL, or a message with URLs in it, without user names, passwords, signatures and access tokens."""
    return _QUERY.sub(_unsigned, without_credentials(text))


def _unsigned(query: re.Match[str]) -> str:
    parameters = [(parameter.partition("=")[0], parameter) for parameter in query[1].split("&")]
    if not any(_SECRET.fullmatch(name) for name, _ in parameters):
        return query[0]
    kept = [parameter for name, parameter in parameters if not (_SECRET.fullmatch(name) or _SIGNING.fullmatch(name))]
    return "?" + "&".join(kept) if kept else ""


def split_url(url: str) -> tuple[str, str, str]:
    """A URL's host, path and query."""
    host, path, query = _PARTS.findall(url)[0]
    return host, path, query


def typed_url(text: str) -> str | None:
    """The canonical URL for an address as people type it, which may be a bare host name."""
    return canonical(text if "://" in text else f"http://{text}")


@lru_cache(maxsize=16)
def _origin(base: str) -> str | None:
    root = canonical("/.", base)
    return root[:-1] if root and root.startswith(("http://", "https://")) else None


def _as_iri(url: str) -> str:
    try:
        NamedNode(url)
    except ValueError:
        start, rest = _AUTHORITY.findall(url)[0]
        url = _FORBIDDEN_IN_AUTHORITY.sub(_escaped, start) + _FORBIDDEN_IN_PATH.sub(_escaped, rest)
        NamedNode(url)
    return url


def _escaped(match: re.Match[str]) -> str:
    return quote(match[0])


@lru_cache(maxsize=4096)
def site(url: str) -> str:
    """A canonical URL's registrable domain, else its host. Empty for a URL with no host, such as a local file's.

    An IP address or a bare name such as `localhost` keeps its port, which is all that tells its servers apart.
    """
    match = _HOST.match(url)
    return _site_of(match[1].lower(), match[2] or "") if match else ""


def domains(url: str) -> list[str]:
    """A canonical URL's host and each domain above it, up to its site."""
    name, match = site(url), _HOST.match(url)
    labels = match[1].lower().split(".") if match else []
    return [*(".".join(labels[start:]) for start in range(len(labels) - name.count(".") - 1)), name]


@lru_cache(maxsize=65536)
def _site_of(host: str, port: str) -> str:
    if "." not in host or host.rpartition(".")[2].isdigit():
        return host + port
    return _public_suffixes("xn--" in host).privatesuffix(host) or host


@cache
def _public_suffixes(punycode: bool) -> "PublicSuffixList":
    """Putting the list into Punycode is most of the cost of loading it, and few hosts need that."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=punycode)
