"""A page's headline: the heading that its titles agree with, else a title without the site's name."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from ingest.html import rules
from ingest.html.layout import Box, Layout, squeezed
from ingest.html.meta import Meta, key_of, words_of
from ingest.html.roles import roles_of

_SEPARATOR = re.compile(r"( [-–—|·•»«›>/~:]{1,2} |\s?[|｜]\s?)")
_FILE = re.compile(
    r"microsoft (?:word|powerpoint|excel) - .*|.*\.(?:docx?|pptx?|xlsx?|odt|rtf|pdf|indd|qxd|dvi|tex|html?)"
)
_LOGO = re.compile(r"logo|site-?(?:title|name)|blog-?(?:title|name)")
_HOME = re.compile(r"(?:https?://[^/]+)?/(?:index\.\w+)?|https?://[^/]+|(?:\.\./)*index\.\w+")
_RDFA = "[property]:is([property~='dc:title'], [property~='dct:title'], [property~='dcterms:title'])"
_BESIDE_HEADLINE = re.compile(
    r"kicker|overline|topline|eyebrow|dachzeile|(?:sub|sur|pre|super)[-_]?(?:title|head)|hidden|invisible|sr-only|badge",
    re.IGNORECASE,
)
_ASIDE = frozenset({"comments", "navigation", "footer", "sidebar", "related", "overlay"})
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_MOST_PARTS = 20
_LEAST_SLUG = 3  # words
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
    words: list[str]

    @property
    def key(self) -> str:
        return "".join(self.words)


def is_placeholder(title: str) -> bool:
    """Whether a program and not the author chose this title: "Untitled Document", "Slide 1", "report.doc"."""
    title = squeezed(title).lower()
    bare = title.strip("()[]<>{} ").rstrip("0123456789").rstrip("-_ ")
    is_file = bool(_FILE.fullmatch(title)) and (title.startswith("microsoft") or title.count(" ") < 3)
    is_numbered = title[-1:].isdigit() and title.rstrip("0123456789") in rules.phrases("numbered_titles")
    return not words_of(title) or bare in rules.phrases("placeholder_titles") or is_numbered or is_file


def find_headline(layout: Layout, meta: Meta, url: str) -> Headline:
    """The page's headline."""
    text, box = _headline(layout, meta, url)
    return Headline(text and squeezed(text.translate(_INVISIBLE)), box)


def _headline(layout: Layout, meta: Meta, url: str) -> tuple[str | None, Box | None]:
    marked = _in_rdfa(layout)
    given = dict.fromkeys([*marked, *meta.stated("headline")[:1], *meta.values("title")[:4], layout.title])
    site = meta.site_keys
    titles = [_without_site(title, site, title == layout.title) for title in given if not is_placeholder(title)]
    titles = [title for title in titles if not is_placeholder(title)]
    particular = [title for title in titles if key_of(title) not in site]
    *others, last = _SEPARATOR.split(layout.title)
    if others and not any(last in title for title in titles):
        site |= {key_of(last)}
    headings = _headings(layout, site, {*map(key_of, meta.stated("headline"))})
    if best := _best_heading(headings, particular[:1] if marked else particular):
        text = _core(best, particular, layout)
        return text if best.box.tag == "h1" else _as_in_title(text, particular), best.box
    if particular:
        size, key = len(particular[0]), key_of(particular[0])
        # A block's box may hold many other blocks, and even the whole page.
        boxes = (b.box for b in layout.blocks if abs(b.size - size) < 4 and b.box.end - b.box.start < 2 * size + 20)
        shown = next((box for box in boxes if key_of(layout.text_of(box)) == key), None)
        if marked or (shown and not _is_aside(shown)):
            return particular[0], shown
    if best := _named_by_url(headings, url) or _only_h1(headings, particular):
        return _core(best, particular, layout), best.box
    return next(iter(particular or titles), None), None  # a home page may have no other name than its site's


def _as_in_title(heading: str, titles: list[str]) -> str:
    """The title that a heading is nearly the same as, unless the heading is one of its parts."""
    words = set(words_of(heading))
    near = [title for title in titles if _likeness(set(words_of(title)), words) >= _NEARLY_THE_SAME]
    parts = [part for title in near for part in (title, *_SEPARATOR.split(title))]
    return heading if not near or key_of(heading) in map(key_of, parts) else near[0]


def _in_rdfa(layout: Layout) -> list[str]:
    """The `dc:title` in the page's body, unless it has several, as a list of posts does."""
    found = set()
    for element in layout.boxes[0].element.select(_RDFA)[:_MOST_PARTS]:
        box = layout.box_around(element)
        if element.tag != "meta" and not _is_aside(box):
            found.add(squeezed(element.attr("content") or element.text))
    return [title for title in found if 0 < len(title) < _LONGEST] if len(found) == 1 else []


def _is_aside(box: Box) -> bool:
    """Whether an element lies in a menu, a sidebar or the like, which is less than half of the page."""
    *outers, page = box.lineage()
    return any(2 * (outer.end - outer.start) < page.end - page.start and roles_of(outer) & _ASIDE for outer in outers)


def _named_by_url(headings: list[_Heading], url: str) -> _Heading | None:
    """The heading that the last part of the URL spells."""
    slug = re.findall(r"[^\W\d_]+", unquote(url.rstrip("/").rpartition("/")[2].partition(".")[0]).lower())
    start = "".join(slug)
    named = (one for one in headings if re.sub(r"[\d_]", "", one.key).startswith(start))
    return next(named, None) if len(slug) >= _LEAST_SLUG else None


def _only_h1(headings: list[_Heading], titles: list[str]) -> _Heading | None:
    """The page's one `h1`, if its titles are a single word such as "Home"."""
    found = [one for one in headings if one.box.tag == "h1"]
    is_better = len(found) == 1 and all(" " not in title for title in titles) and found[0].text.count(" ") > 1
    return found[0] if is_better and not _is_aside(found[0].box) else None


def _headings(layout: Layout, site: frozenset[str], stated: set[str]) -> list[_Heading]:
    boxes = (box for box in layout.marked["heading"] if 0 < box.end - box.start < _LONGEST)
    texts = ((layout.text_of(box).rstrip("¶\u200b ").removesuffix(" #"), box) for box in boxes)
    found = (_Heading(text, box, words_of(text)) for text, box in texts)
    return [one for one in found if (key := one.key) and key not in site and (key in stated or not _is_logo(one.box))]


def _is_logo(box: Box) -> bool:
    """Whether a heading is a link to the home page, or is called the site's title."""
    if box.tag != "h1":
        return False
    link = box.element.select_one("a") or box.element.closest("a")
    return bool(_LOGO.search(box.element.attr("class") or "") or (link and _HOME.fullmatch(link.attr("href") or "")))


def _best_heading(headings: list[_Heading], titles: list[str]) -> _Heading | None:
    """The heading most like a title, of which an `h1` needs only a few words and any other nearly all."""
    wanted = [set(words_of(title)) for title in titles]
    all_wanted = set().union(*wanted)
    parts = {key_of(part) for title in titles for part in _leading_parts(title)}

    def fit(heading: _Heading) -> float:
        words = set(heading.words)
        if titles and words.isdisjoint(all_wanted):
            return 0.0
        likeness = max((_likeness(words, other) for other in wanted), default=0.0)
        if heading.key in parts and (heading.box.tag == "h1" or len(words) > 1):
            likeness = max(likeness, _NEARLY_THE_SAME)
        if heading.box.tag == "h1" and "overlay" not in roles_of(heading.box):
            return likeness + 0.45 if likeness > _A_LITTLE_ALIKE or not titles else 0.0
        return likeness if likeness >= _NEARLY_THE_SAME else 0.0

    best = max(headings, key=fit, default=None)
    return best if best and fit(best) else None


def _likeness(words: set[str], others: set[str]) -> float:
    return 2 * len(words & others) / max(1, len(words) + len(others))


def _core(heading: _Heading, titles: list[str], layout: Layout) -> str:
    """A heading without the kicker or subtitle within it, which is named as one or is left out by the page's titles."""
    box, keys = heading.box, set(map(key_of, titles))
    is_title = heading.key in keys
    if is_title and (len(keys) == 1 or len(box.element) < 2):
        return heading.text
    if heading.text == layout.title and not is_title and titles and box.tag == "h1":
        return titles[-1]
    inners = [inner for inner in layout.boxes_of(box.element.iter_elements()) if inner is not box][:_MOST_PARTS]
    start, end = box.start, box.end
    for inner in inners:
        if _BESIDE_HEADLINE.search(inner.element.attr("class") or ""):
            before, after = key_of(layout.text[start : inner.start]), key_of(layout.text[inner.end : end])
            if after and not before:
                start = max(start, inner.end)
            elif before and not after:
                end = min(end, inner.start)
    edges = [edge for inner in inners for edge in (inner.start, inner.end)]
    edges += [box.start + match.start() for match in re.finditer("\n", layout.text[box.start : box.end])]
    spans = [span for edge in edges for span in ((edge, box.end), (box.start, edge))]
    cuts = [(a, b) for a, b in spans if 3 * (b - a) > len(heading.text) and key_of(layout.text[a:b]) in keys]
    cuts += [] if is_title else [(start, end)]
    for start, end in cuts:
        if key_of(core := squeezed(layout.text[start:end])) != heading.key:
            return core.strip(":/|>-–— ")
    return heading.text


def _without_site(title: str, site: frozenset[str], guess: bool) -> str:
    """The title without the parts at either end that name the site, or with `guess` look like a site's name."""
    first, _, rest = title.partition(": ")
    pieces = _SEPARATOR.split((rest if rest and key_of(first) in site else title)[: 2 * _LONGEST])

    def names_site(part: str) -> bool:
        key = key_of(part)
        return key in site or (
            len(part) < 40
            and any(len(name) > 3 and (name in key or (len(key) > 9 and name.startswith(key))) for name in site)
        )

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
