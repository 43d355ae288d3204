"""The converters that are installed or handed in, and which of them reads a given document."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from ingest.converters.base import Content, Converter
from ingest.media_types import BINARY, fold
from ontology.errors import Error

GROUP = "webcat_kb.converters"

Given = tuple[type[Converter], ...]
"""Classes that a program hands in."""


@cache
def installed(given: Given = ()) -> tuple[tuple[str, Converter], ...]:
    """Each converter with its name, in the order of asking: by priority, then the given ones, then by name."""
    named = [(f"{number}:{_name(each)}", _create(each)) for number, each in enumerate(given)]
    named += sorted(((point.name, _load(point)) for point in entry_points(group=GROUP)), key=lambda pair: pair[0])
    return tuple(sorted(named, key=lambda pair: -pair[1].priority))


def choose(content: Content, given: Given = ()) -> tuple[Converter | None, Content]:
    """The converter for some content, if there is one, and the content with its final media type."""
    converters = [converter for _, converter in installed(given)]
    for converter in converters:
        if media_type := converter.recognize(content):
            return converter, replace(content, media_type=media_type)
    for media_type in (*_served_types(content, converters), content.media_type):
        for converter in converters:
            if media_type in converter.media_types:
                return converter, replace(content, media_type=media_type)
    return None, content


def _served_types(content: Content, converters: Sequence[Converter]) -> list[str]:
    """The header's type, as spelt and as folded, where the bytes neither tell a type nor prove the header wrong."""
    if content.media_type not in ("text/plain", BINARY):
        return []
    spelt = content.headers.get("content-type", "").partition(";")[0].strip().lower()
    disproved = {name for converter in converters if not converter.trusts_header for name in converter.media_types}
    return [] if fold(spelt) in disproved | {BINARY} else [spelt, fold(spelt)]


def _create(kind: type[Converter]) -> Converter:
    try:
        return _instance(kind)
    except Exception as error:
        raise Error(f"The converter {_name(kind)} cannot be used: {type(error).__name__}: {error}.") from error


def _load(point: EntryPoint) -> Converter:
    try:
        return _instance(point.load())
    except Exception as error:
        package = point.dist.name if point.dist else point.module
        raise Error(
            f"The converter {point.name} ({point.value}) cannot be loaded: {type(error).__name__}: {error}. "
            f"Mend or uninstall the package {package}."
        ) from error


def _instance(kind: type[Converter]) -> Converter:
    if not (callable(kind) and isinstance(converter := kind(), Converter)):
        raise TypeError("it is not a subclass of kb.Converter")
    if isinstance(converter.media_types, str):
        raise TypeError("its media_types must be a tuple of strings")
    return converter


def _name(kind: object) -> str:
    return getattr(kind, "__name__", repr(kind))
