"""A page's authors."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from ingest.html import rules
from ingest.html.layout import Box, squeezed
from ingest.html.meta import Meta, key_of, listed, texts
from ingest.html.page import Page
from ingest.html.written_dates import is_month_or_weekday

_BYLINES = ", ".join(
    [
        "[rel~=author], [itemprop~=author]",
        rules.selector("author_classes", "[class*='PHRASE' i]"),
        "[class*=byline i], [class~=username], [id]:is([id*=author i], [id*=byline i])",
        rules.selector("author_folders", "a[href*='/PHRASE/']", "a[href*='/PHRASE']"),
    ]
)
_ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>|\S+@\S+|(?<!\S)@\S+|https?:\S+|www\.\S+")
_MAILBOX = re.compile(r"[^\s@]+@\S+ \((.+)\)")
_AFTER_NAMES = re.compile(rf"\s[-–—|•·]\s|[|•·]|\s({rules.any_of('after_names')})(?=\s(\w*))|\s\d")
_ACCOUNT = re.compile(rf"(?i:{rules.any_of('accounts')})\w*|[a-z]+[._][a-z]+\d*")
_LONGEST = 1000
_LONGEST_LINE = 130
# Distances from the headline.
_NEAR = 400
_FAR = 2500


def names(byline: str) -> list[str]:
    """The names in a byline such as "By Ana Reis and Rui Sá", without e-mail addresses and editors' placeholders."""
    byline = byline[:_LONGEST].strip()
    byline = squeezed(match[1] if (match := _MAILBOX.fullmatch(byline)) else _ASIDE.sub(" ", byline))
    byline = rules.pattern("by", r"^(?:PHRASE(?:\s*:\s*|\s+|$))+").sub("", byline)
    found = []
    for part in rules.pattern("and", r"\s*;\s*|,?\s+(?:PHRASE|&)\s+(?=\S+\s)|\s/\s|\s[-–]\s(?=\S+\s)").split(byline):
        pieces = [piece.strip(" ,:|-–—") for piece in part.split(",")]
        # "Reis, Ana" is one name, "Ana Reis, Rui Sá" two, and "Ana Reis, Lisbon" a name with a remark.
        if " " not in pieces[0] and len(pieces) == 2:
            found.append(part.strip(" ,"))
        else:
            found += pieces[:1] + [piece for piece in pieces[1:] if " " in piece]
    return [name for name in dict.fromkeys(found) if _is_name(name)]


def _is_name(name: str) -> bool:
    return (
        1 < len(name) < 80
        and name.count(" ") < 7
        and any(map(str.isalpha, name))
        and name.lower() not in rules.phrases("placeholder_authors")
    )


def find_authors(page: Page, meta: Meta) -> tuple[str, ...]:
    """The authors that the page states for machines, else those of its byline.

    Many sites state themselves or an account as the author, which counts only where no one else is named near the top.
    """
    site: list[str] = []
    for stated in map(_all_names, _stated(meta)):
        if others := [name for name in stated if key_of(name) not in meta.site_keys and not _ACCOUNT.fullmatch(name)]:
            return tuple(others)
        site = site or stated
    reach = _NEAR if site else _FAR
    for shown in map(_all_names, chain(_marked_bylines(page, reach), _plain_bylines(page, min(reach, _FAR // 2)))):
        if shown := list(filter(_looks_like_name, shown)):
            return tuple(shown)
    return tuple(site)


def _all_names(bylines: list[str]) -> list[str]:
    return list(dict.fromkeys(name for byline in bylines for name in names(byline)))


def _looks_like_name(text: str) -> bool:
    """A byline's element may also hold "Posted on" or "View my complete profile"."""
    words = text.split()
    is_label = words[0].lower() in rules.phrases("published") | rules.phrases("updated")
    return not is_label and (len(words) == 1 or 2 * sum(word[0].islower() for word in words) <= len(words))


def _stated(meta: Meta) -> Iterator[list[str]]:
    named = {one["@id"]: one for one in meta.objects if isinstance(one.get("@id"), str) and "name" in one}

    def resolved(author: object) -> object:
        return (
            named.get(str(author.get("@id")), author) if isinstance(author, dict) and "name" not in author else author
        )

    for work in meta.works:
        yield texts([resolved(author) for author in listed(work.get("author") or work.get("creator"))])
    for spelling in rules.table("meta")["author"]:
        yield meta.spelt([spelling])


def _marked_bylines(page: Page, reach: int) -> Iterator[list[str]]:
    """The texts of elements that are marked as an author's, the nearest first, each with those like it that follow."""
    layout = page.layout
    marked = [
        box
        for box in layout.boxes_of(page.tree.select(_BYLINES))
        if 1 < box.end - box.start < _LONGEST_LINE and page.distance(box.start) < reach
    ]
    innermost = [
        box
        for box, after in zip_longest(marked, marked[1:])
        if not (after and after.start < box.end and names(layout.text_of(after)))
    ]
    groups: list[list[Box]] = []
    for box in innermost:
        if groups and _is_next_author(box, groups[-1][-1]):
            groups[-1].append(box)
        else:
            groups.append([box])
    for group in sorted(groups, key=lambda group: page.distance(group[0].start)):
        if not page.is_in_comment(group[0]):
            yield [_up_to_remarks(layout.text_of(box)) for box in group]


def _up_to_remarks(byline: str) -> str:
    """A byline without the date, place or section that follows its names."""
    for match in _AFTER_NAMES.finditer(byline):
        word, following = match.groups()
        if not (word in rules.phrases("name_particles") and following[:1].isupper()) or is_month_or_weekday(following):
            return byline[: match.start()]
    return byline


def _is_next_author(box: Box, before: Box) -> bool:
    is_alike = box.tag == before.tag and box.element.attr("class") == before.element.attr("class")
    return is_alike and 0 <= box.start - before.end <= len(", and ")


def _plain_bylines(page: Page, reach: int) -> Iterator[list[str]]:
    """What follows "By" on a short line that is no sentence, the nearest first."""
    by = rules.pattern("by", r"(?:^|(?<=[\d|·•,–-] ))PHRASE:?\s(?=(?-i:[^\W\d_a-z]))")
    near = [b for b in page.layout.blocks if b.size < _LONGEST_LINE and page.distance(b.start) < reach]
    for block in sorted(near, key=lambda block: page.distance(block.start)):
        line = page.layout.text[block.start : block.end].partition("\n")[0]
        match = by.search(line)
        while match and not line[match.end()].isupper():
            match = by.search(line, match.end())
        if match and block.box.tag not in ("h1", "h2") and not page.is_in_comment(block.box):
            byline = _up_to_remarks(line[match.end() :])
            if not byline.endswith(".") or byline.count(" ") < 3:
                yield [byline]
