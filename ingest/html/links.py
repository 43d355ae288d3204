"""What a page points to: hyperlinks, images, scripts, style sheets and embedded media."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from ingest.document import Image, Link
from ingest.dom import Element, Tree
from ingest.html.layout import Layout, squeezed
from ingest.markup import Span
from ingest.urls import address

_HYPERLINKS = {"a": ("href", "a@href"), "area": ("href", "area@href"), "frame": ("src", "frame@src")}
# A script swaps the first three in for a stand-in `src` once the image scrolls into view.
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")
_PIXEL = ("0", "1", "1px")
# These say how a browser opens the link, and nothing of its target.
_WINDOW_RULES = frozenset({"noopener", "noreferrer", "opener"})
_EMBEDS = {"audio": "src", "embed": "src", "iframe": "src", "object": "data", "source": "src", "video": "src"}
_REFRESH = re.compile(r"""[\d.]++[\s;,]++(?:url\s*=\s*)?+(?:"([^"]*)|'([^']*)|(.*))""", re.IGNORECASE)


def hyperlinks(tree: Tree, url: str, base: str, layout: Layout, main: Sequence[Span]) -> list[Link]:
    """Each distinct link, except jumps within the page and links with no text that repeat one which has some.

    With no `main` spans, every visible link is in the main content.
    """
    box_of, text = layout.box_of, layout.text
    edges = [edge for span in main or [(0, len(text))] for edge in span]
    found = []
    for element in tree.iter_elements(_HYPERLINKS):
        attribute, position = _HYPERLINKS[element.tag]
        reference = element.attr(attribute) or ""
        if (target := address(reference, base)) and not (target == url and "#" in reference):
            box = box_of.get(element)
            words = " ".join((text[box.start : box.end] if box else element.text).split()) or _label(element)
            rel = " ".join(sorted({*given.lower().split()} - _WINDOW_RULES)) if (given := element.attr("rel")) else ""
            in_main = box is not None and bisect_left(edges, box.end) % 2 == 1
            found.append((target, words, position, rel, in_main))
    named = {link[0] for link in found if link[1]}
    return [
        Link(target, words, position=position, rel=rel, in_main=in_main)
        for target, words, position, rel, in_main in dict.fromkeys(found)
        if words or target not in named
    ]


def refreshes(values: Iterable[str], base: str) -> list[Link]:
    """Where refreshes such as `5; url=/new` lead."""
    targets = _addresses(("".join(match.groups("")) for value in values if (match := _REFRESH.match(value))), base)
    return [Link(target, position="meta[http-equiv=refresh]@content", in_main=False) for target in targets]


def _label(link: Element) -> str:
    """What a screen reader would say for a link that has no text."""
    pictured = " ".join([image.attr("alt") or "" for image in link.iter_elements("img")])
    return squeezed(pictured.strip() or link.attr("alt") or link.attr("aria-label") or link.attr("title"))


def images(tree: Tree, base: str) -> tuple[Image, ...]:
    """Each image of more than one pixel, once, with the first alternative text that it has."""
    found: dict[str, str] = {}
    for element in (*tree.select("img"), *tree.select("input[type=image i]")):  # each alone is indexed
        for attribute in _IMAGE_SOURCES:
            if source := address(element.attr(attribute), base):
                is_pixel = attribute == "src" and element.attr("width") in _PIXEL and element.attr("height") in _PIXEL
                if not (is_pixel or found.get(source)):
                    found[source] = squeezed(element.attr("alt"))
                break
    return tuple(Image(*image) for image in found.items())


def scripts(tree: Tree, base: str) -> tuple[str, ...]:
    """The URLs of external scripts."""
    return _addresses((element.attr("src") for element in tree.select("script")), base)


def style_sheets(tree: Tree, base: str) -> tuple[str, ...]:
    """The URLs of external style sheets."""
    return _addresses((element.attr("href") for element in tree.select("link[rel~=stylesheet i]")), base)


def embeds(tree: Tree, base: str) -> tuple[str, ...]:
    """The URLs of inline frames, video, audio and objects."""
    if all(tree.select_one(tag) is None for tag in _EMBEDS):  # cheaper than a walk through the tree
        return ()
    return _addresses((element.attr(_EMBEDS[element.tag]) for element in tree.iter_elements(_EMBEDS)), base)


def _addresses(references: Iterable[str | None], base: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(url for reference in references if (url := address(reference, base))))
