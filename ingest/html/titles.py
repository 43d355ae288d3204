"""A page's headline: the heading that its titles agree with, else a title without the site's name."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ingest.html import rules
from ingest.html.layout import Box, Layout, squeezed
from ingest.html.meta import Meta, key_of, words_of

_SEPARATOR = re.compile(r"( [-–—|·•»«›>/~:]{1,2} |\s?[|｜]\s?)")
_FILE = re.compile(
    r"microsoft (?:word|powerpoint|excel) - .*|.*\.(?:docx?|pptx?|xlsx?|odt|rtf|pdf|indd|qxd|dvi|tex|html?)"
)
_LOGO = re.compile(r"logo|site-?(?:title|name)|blog-?(?:title|name)")
_HOME = re.compile(r"(?:https?://[^/]+)?/|https?://[^/]+")
_LONGEST = 300
# Shares of the words of a heading and a title that the two have in common.
_A_LITTLE_ALIKE = 0.1
_NEARLY_THE_SAME = 0.7


@dataclass(frozen=True)
class Headline:
    """A page's headline, and the element that shows it if one does."""

    text: str | None = None
    box: Box | None = None


class _Heading(NamedTuple):
    text: str
    box: Box


def is_placeholder(title: str) -> bool:
    """Whether a program and not the author chose this title: "Untitled Document", "Slide 1", "report.doc"."""
    title = squeezed(title).lower()
    bare = title.strip("()[]<>{} ").rstrip("0123456789").rstrip("-_ ")
    is_file = bool(_FILE.fullmatch(title)) and (title.startswith("microsoft") or title.count(" ") < 3)
    is_numbered = title[-1:].isdigit() and title.rstrip("0123456789") in rules.phrases("numbered_titles")
    return not words_of(title) or bare in rules.phrases("placeholder_titles") or is_numbered or is_file


def find_headline(layout: Layout, meta: Meta) -> Headline:
    """The page's headline."""
    given = dict.fromkeys([*meta.stated("headline")[:1], *meta.values("title")[:4], layout.title])
    site = meta.site_keys
    titles = [_without_site(title, site, title == layout.title) for title in given if not is_placeholder(title)]
    titles = [title for title in titles if not is_placeholder(title)]
    particular = [title for title in titles if key_of(title) not in site]
    if (last := _SEPARATOR.split(layout.title)[-1]) and not any(last in title for title in titles):
        site |= {key_of(last)}
    if best := _best_heading(_headings(layout, site), particular):
        return Headline(_without_kicker(best, particular, layout), best.box)
    if not particular:  # a home page may have no other name than its site's
        return Headline(titles[0] if titles else None)
    size, key = len(particular[0]), key_of(particular[0])
    # A block's box may hold many other blocks, and even the whole page.
    boxes = (b.box for b in layout.blocks if abs(b.size - size) < 4 and b.box.end - b.box.start < 2 * size + 20)
    shown = (box for box in boxes if key_of(layout.text_of(box)) == key)
    return Headline(particular[0], next(shown, None))


def _headings(layout: Layout, site: frozenset[str]) -> list[_Heading]:
    boxes = (box for box in layout.marked["heading"] if 0 < box.end - box.start < _LONGEST)
    found = (_Heading(layout.text_of(box).rstrip("¶\u200b ").removesuffix(" #"), box) for box in boxes)
    return [one for one in found if (key := key_of(one.text)) and key not in site and not _is_logo(one.box)]


def _is_logo(box: Box) -> bool:
    """Whether a heading is a link to the home page, or is called the site's title."""
    if box.tag != "h1":
        return False
    link = box.element.select_one("a") or box.element.closest("a")
    return bool(_LOGO.search(box.element.attr("class") or "") or (link and _HOME.fullmatch(link.attr("href") or "")))


def _best_heading(headings: list[_Heading], titles: list[str]) -> _Heading | None:
    """The heading most like a title. An `h1` needs to be only a little like one, any other nearly the same."""
    wanted = [set(words_of(title)) for title in titles]
    parts = {key_of(part) for title in titles for part in _leading_parts(title)}

    def fit(heading: _Heading) -> float:
        words = set(words_of(heading.text))
        likeness = max((2 * len(words & other) / (len(words) + len(other)) for other in wanted), default=0.0)
        if key_of(heading.text) in parts:
            likeness = max(likeness, _NEARLY_THE_SAME)
        if heading.box.tag == "h1":
            return likeness + 0.45 if likeness > _A_LITTLE_ALIKE or not titles else 0.0
        return likeness if likeness >= _NEARLY_THE_SAME else 0.0

    best = max(headings, key=fit, default=None)
    return best if best and fit(best) else None


def _without_kicker(heading: _Heading, titles: list[str], layout: Layout) -> str:
    """A heading may start with a line of its own that names the topic, and that the page's titles leave out."""
    keys = set(map(key_of, titles))
    if len(heading.box.element) > 1:
        for inner in layout.boxes_of(heading.box.element.iter_elements()):
            for start in (inner.start, inner.end):
                rest = squeezed(layout.text[start : heading.box.end])
                if 2 * len(rest) > len(heading.text) and key_of(rest) in keys and key_of(rest) != key_of(heading.text):
                    return rest.lstrip(":/|-–— ")
    return heading.text


def _without_site(title: str, site: frozenset[str], guess: bool) -> str:
    """The title without the parts at either end that name the site. With `guess`, a name need not be known."""
    first, _, rest = title.partition(": ")
    pieces = _SEPARATOR.split((rest if rest and key_of(first) in site else title)[: 2 * _LONGEST])

    def names_site(part: str) -> bool:
        key = key_of(part)
        return key in site or (len(part) < 40 and any(len(name) > 3 and name in key for name in site))

    if len(pieces) > 1 and names_site(pieces[0]) and not names_site(pieces[-1]):
        del pieces[:2]
    elif guess and len(pieces) > 1 and not names_site(pieces[-1]) and _looks_like_site(pieces[-1], pieces[0]):
        del pieces[-2:]
    while len(pieces) > 1 and (names_site(pieces[-1]) or ("|" in pieces[-2] and len(pieces[-1]) < len(pieces[0]))):
        del pieces[-2:]
    return "".join(pieces).strip() or title


def _looks_like_site(last: str, first: str) -> bool:
    """Whether a title's last part is a short proper name."""
    words = last.split()
    is_name = 0 < len(words) <= 4 and words[0][0].isupper() and words[-1][0].isupper()
    return is_name and len(last) < len(first) and not any(map(str.isdigit, last))


def _leading_parts(title: str) -> list[str]:
    parts = _SEPARATOR.split(title)[::2]
    return [max(parts, key=len), parts[0]]
