"""The shipped priors: what each cue says about a URL's type, and what they say together."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import unquote

from ingest.media.names import BY_EXTENSION, HTML, RARE_SHARE, SHARES, TypeSet, folded
from ingest.urls import split_url

Chances = Mapping[str, float]
"""A probability for each media type."""

_PRIORS = tomllib.loads(files(__package__).joinpath("priors.toml").read_text(encoding="utf-8"))
_TRUST: dict[str, float] = _PRIORS["trust"]


def _table(name: str) -> dict[str, Chances]:
    return {cue: claim for cues, claim in _PRIORS[name].items() for cue in cues.split()}


_EXTENSIONS = {cue: {name: _TRUST["extension"]} for cue, name in BY_EXTENSION.items()} | _table("extensions")
_TOKENS, _POSITIONS, _HEADERS = _table("tokens"), _table("positions"), _table("headers")

_WORD = re.compile(r"mp3|rss2|[a-z]+")
_INNER_EXTENSION = re.compile(r"(?:\.|(?:format|fmt|fm|output|type|ext)=)([a-z0-9]{2,6})(?=[/&:@!?]|$)")
_VERBS = {"action", "do", "mode", "op", "task", "type", "view"}
_REL = re.compile(r"(\w+)\[rel=([^\]]*)\](@\w+)")


@dataclass(frozen=True)
class MediaTypeGuess:
    """The likeliest type of a URL."""

    media_type: str
    confidence: float
    """Its estimated probability, from 0 to 1."""


class Cues(NamedTuple):
    """What is known of a URL before its body, each as a key of the priors. An empty cue says nothing."""

    extension: str = ""
    inner_extension: str = ""
    token: str = ""
    position: str = ""
    header: str = ""


def guess_media_type(url: str, position: str | None = None, header: str | None = None) -> MediaTypeGuess:
    """Predict what the bytes behind a URL are, without fetching it.

    `position` says where the link was, such as `a@href`, `img@src` or `link[rel=stylesheet]@href`, and
    `header` is the Content-Type that the server sent.
    """
    return likeliest(chances(read_cues(url, position, header)))


def likeliest(given: Chances) -> MediaTypeGuess:
    """The type with the best chance."""
    media_type = max(given, key=given.__getitem__)
    return MediaTypeGuess(media_type, given[media_type])


def read_cues(url: str, position: str | None = None, header: str | None = None) -> Cues:
    """The cues that the priors know."""
    host, path, query = (unquote(part) for part in split_url(url.strip().lower()))
    extension = _extension(path)
    inner = "" if extension in BY_EXTENSION else _inner_extension(f"{path}?{query}")
    return Cues(extension, inner, _token(host, path, query), _position(position or ""), folded(header) or "")


def _extension(path: str) -> str:
    """A folder's is "/". Path parameters, as in `a.pdf;jsessionid=1`, are no part of it."""
    name = path.rpartition("/")[2].partition(";")[0]
    extension = name.rpartition(".")[2] if "." in name else ""
    return "/" if not name else extension if extension in _EXTENSIONS else ""


def _inner_extension(text: str) -> str:
    """A page's address in a query says where the visitor came from, and nothing of the answer."""
    known = [found for found in _INNER_EXTENSION.findall(text) if BY_EXTENSION.get(found, HTML) != HTML]
    return known[-1] if known else ""


def _token(host: str, path: str, query: str) -> str:
    """The most telling word. Words of one URL are far from independent, so only one is heard."""
    folders, _, name = path.rstrip("/").rpartition("/")
    pairs = [pair.partition("=") for pair in query.split("&")]
    words = [*host.split(".")[:-2], *(value if key in _VERBS else key for key, _, value in pairs)]
    for segment in (*folders.split("/"), name.rpartition(".")[0] or name):
        # A longer segment is a headline, whose words say what a page is about and not what it is.
        if len(parts := _WORD.findall(segment)) <= 2:
            words += parts
    known = [word for word in reversed(words) if word in _TOKENS]
    return max(known, key=lambda word: sum(_TOKENS[word].values()), default="")


def _position(position: str) -> str:
    """Of several link types, as in `rel="alternate stylesheet"`, the most telling; or none, if none is known."""
    position = position.strip().lower()
    candidates = [position]
    if match := _REL.fullmatch(position):
        candidates = [f"{match[1]}[rel={rel}]{match[3]}" for rel in match[2].split()] + [match[1] + match[3]]
    known = [candidate for candidate in candidates if candidate in _POSITIONS]
    return max(known, key=lambda candidate: sum(_POSITIONS[candidate].values()), default="")


@lru_cache(maxsize=4096)
def chances(cues: Cues) -> Chances:
    """Naive Bayes: each cue multiplies a type's share by how much likelier the cue alone makes that type."""
    shares = {cues.header: RARE_SHARE, **SHARES} if cues.header else SHARES
    total = sum(shares.values())
    weights = dict(shares)
    for claim in _claims(cues):
        factors = dict.fromkeys(shares, 1 - sum(claim.values()))
        for pattern, probability in claim.items():
            members = [name for name in shares if name in TypeSet(frozenset({pattern}))]
            lift = probability * total / sum(shares[name] for name in members)
            for name in members:
                factors[name] += lift
        weights = {name: weight * factors[name] for name, weight in weights.items()}
    scale = sum(weights.values())
    return {name: weight / scale for name, weight in weights.items()}


def _claims(cues: Cues) -> list[Chances]:
    claims = [_TOKENS.get(cues.token), _POSITIONS.get(cues.position)]
    if cues.inner_extension:
        claims.append({BY_EXTENSION[cues.inner_extension]: _TRUST["inner_extension"]})
    else:
        claims.append(_EXTENSIONS.get(cues.extension))
    if cues.header:
        claims.append(_HEADERS.get(cues.header, {cues.header: _TRUST["header"]}))
    return [claim for claim in claims if claim]
