"""The installed converters, and which of them reads a given document."""

from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from ingest.converters.base import Content, Converter
from ingest.media_types import BINARY, fold
from ontology.errors import Error

GROUP = "webcat_kb.converters"


@cache
def installed() -> tuple[tuple[str, Converter], ...]:
    """Each converter with its name, in the order in which they are asked: other packages' before ours."""
    loaded = [(point.name, _load(point)) for point in entry_points(group=GROUP)]
    return tuple(sorted(loaded, key=lambda named: (is_built_in(named[1]), named[0])))


def is_built_in(converter: Converter) -> bool:
    return type(converter).__module__.startswith(f"{__package__}.")


def choose(content: Content) -> tuple[Converter | None, Content]:
    """The converter for some content, if there is one, and the content with its final media type."""
    converters = [converter for _, converter in installed()]
    for converter in converters:
        if media_type := converter.recognize(content):
            return converter, replace(content, media_type=media_type)
    for media_type in (*_served_types(content), content.media_type):
        for converter in converters:
            if media_type in converter.media_types:
                return converter, content if media_type == content.media_type else replace(
                    content, media_type=media_type
                )
    return None, content


def _served_types(content: Content) -> list[str]:
    """The header's type, as spelt and as folded, where the bytes tell nothing.

    The sniffer knows the types that we read ourselves, so a header that names one of those has been proved wrong.
    """
    if content.media_type not in ("text/plain", BINARY):
        return []
    spelt = content.headers.get("content-type", "").partition(";")[0].strip().lower()
    ours = {name for _, converter in installed() if is_built_in(converter) for name in converter.media_types}
    return [] if fold(spelt) in ours | {BINARY} else [spelt, fold(spelt)]


def _load(point: EntryPoint) -> Converter:
    try:
        converter = point.load()()
        if not isinstance(converter, Converter):
            raise TypeError("it is not a subclass of kb.Converter")
        if isinstance(converter.media_types, str):
            raise TypeError("its media_types must be a tuple of strings")
    except Exception as error:
        package = point.dist.name if point.dist else point.module
        raise Error(
            f"The converter {point.name} ({point.value}) cannot be loaded: {type(error).__name__}: {error}. "
            f"Mend or uninstall the package {package}."
        ) from error
    return converter
