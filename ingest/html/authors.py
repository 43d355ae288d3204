"""A page's authors."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, zip_longest

from ingest.claims.loose_json import listed
from ingest.html import rules
from ingest.html.byline_area import BylineArea
from ingest.html.layout import Box
from ingest.html.meta import Meta, key_of, texts, words_of
from ingest.html.names import before_remarks, looks_like_name, names, without_label
from ingest.html.roles import roles_of

_BYLINES = ", ".join(
    [
        "[rel~=author], [itemprop~=author], [property$=':creator']",
        rules.selector("author_classes", "[class*='PHRASE' i]"),
        "[class*=byline i], [class*=username i], [id]:is([id*=author i], [id*=byline i])",
        rules.selector("author_folders", "a[href*='/PHRASE/']", "a[href*='/PHRASE']"),
    ]
)
_NAME_WITHIN = "[itemprop~=name], [class*=name i], .fn"
_LOGIN = re.compile(r"[a-z]+[._-][a-z]+\d*|\w*admin\w*")
_LABEL_WORDS = frozenset(phrase.split()[-1] for phrase in rules.phrases("by"))
_NOT_BYLINES = frozenset({"navigation", "related"})
_LONGEST_LINE = 130
# Distances from the headline.
_BESIDE = 60
_NEAR = 400
_AT_END = 800
_FAR = 2500


def find_authors(area: BylineArea, meta: Meta) -> tuple[str, ...]:
    """The authors that the page states for machines, else those of its byline.

    Many sites state themselves or an account as the author, which counts only where no one else is named near the top.
    """
    site: list[str] = []
    lists = [*map(_all_names, _stated(meta))]
    for stated in lists:
        if stated:  # one source may name only the first of the authors
            stated = max((one for one in lists if one[: len(stated)] == stated), key=len)
        if others := [name for name in stated if not _is_account(name, meta)]:
            return tuple(_checked(others, area))
        site = site or stated
    reach = _NEAR if site else _FAR
    bylines = chain(
        _labelled_bylines(area, _BESIDE),
        _marked_bylines(area, reach),
        _labelled_bylines(area, _AT_END if site else _FAR // 2),
    )
    return tuple(next(_shown_names(bylines), site))


def _checked(stated: list[str], area: BylineArea) -> list[str]:
    """The stated names, unless the byline under the headline adds to them, or the page shows only the byline's."""
    shown = next(_shown_names(_labelled_bylines(area, _NEAR)), [])
    if not shown or not all(" " in name for name in shown):
        return stated
    stated_words, shown_words = (set(words_of(" ".join(found))) for found in (stated, shown))
    if stated_words < shown_words:
        return shown if len(shown) > len(stated) or all(" " not in name for name in stated) else stated
    is_unseen = stated_words.isdisjoint(shown_words) and not any(name in area.layout.text for name in stated)
    return shown if is_unseen and any(_shown_names(_labelled_bylines(area, _BESIDE))) else stated


def _is_account(name: str, meta: Meta) -> bool:
    is_named_so = not rules.phrases("accounts").isdisjoint(words_of(name))
    return is_named_so or key_of(name) in meta.site_keys or bool(_LOGIN.fullmatch(name))


def _all_names(bylines: list[str]) -> list[str]:
    return list(dict.fromkeys(name for byline in bylines for name in names(byline)))


def _shown_names(bylines: Iterator[list[str]]) -> Iterator[list[str]]:
    return filter(None, ([*filter(looks_like_name, _all_names(byline))] for byline in bylines))


def _stated(meta: Meta) -> Iterator[list[str]]:
    by_id = {one["@id"]: one for one in meta.objects if isinstance(one.get("@id"), str) and _name_of(one)}

    def name(author: object) -> list[str]:
        return _name_of(author) or _name_of(by_id.get(str(author.get("@id"))) if isinstance(author, dict) else None)

    for work in meta.works:
        yield [text for author in listed(work.get("author") or work.get("creator")) for text in name(author)]
    for spelling in rules.table("meta")["author"]:
        yield meta.spelt([spelling])


def _name_of(person: object) -> list[str]:
    if (whole := texts(person)) or not isinstance(person, dict):
        return whole
    parts = [text for key in ("givenName", "additionalName", "familyName") for text in texts(person.get(key))]
    return [" ".join(parts)] if parts else []


def _marked_bylines(area: BylineArea, reach: int) -> Iterator[list[str]]:
    """The texts of elements that are marked as an author's, the nearest first, each with those like it that follow."""
    marked = [
        box
        for box in area.layout.boxes_of(area.tree.select(_BYLINES))
        if 1 < box.end - box.start < _LONGEST_LINE and area.distance(box.start) < reach
    ]
    innermost = [
        box
        for box, after in zip_longest(marked, marked[1:])
        if not (after and after.start < box.end and names(_byline_in(area, after)))
    ]
    groups: list[list[Box]] = []
    for box in innermost:
        if groups and _is_next_author(box, groups[-1][-1]):
            groups[-1].append(box)
        else:
            groups.append([box])
    for group in sorted(groups, key=lambda group: area.distance(group[0].start)):
        if not _is_of_another(area, group[0], group[0].start):
            yield [_byline_in(area, box) for box in group]


def _byline_in(area: BylineArea, box: Box) -> str:
    """The part of a marked element that names the authors, which is its first line that is not a label or a date."""
    if len(inner := area.layout.boxes_of(box.element.select(_NAME_WITHIN))) == 1:
        box = inner[0]
    text = area.layout.text[box.start : box.end]
    lines = re.sub(r"(?<=[,&])\s+", " ", text).splitlines()
    lines = [line[match.end() :] if (match := _label_in(line)) else without_label(line.strip()) for line in lines]
    return next(filter(None, (before_remarks(line).strip() for line in lines)), "")


def _is_next_author(box: Box, before: Box) -> bool:
    is_alike = box.tag == before.tag and box.element.attr("class") == before.element.attr("class")
    return is_alike and 0 <= box.start - before.end <= len(", and ")


def _is_of_another(area: BylineArea, box: Box, start: int) -> bool:
    """Whether a name is that of a commenter, an editor or a photographer, or stands in a menu or a teaser."""
    before = area.layout.text[max(0, start - 30) : start]
    if rules.pattern("not_by", r"\bPHRASE:?\s(?:\w{2,3}:?\s*)?$").search(before) or area.is_in_comment(box):
        return True
    return any(roles_of(outer) & _NOT_BYLINES for outer in area.own_ancestors(box))


def _label_in(line: str) -> re.Match[str] | None:
    """The "By" at the start of a line, or after a date or a separator."""
    if _LABEL_WORDS.isdisjoint(line.lower().replace(":", " ").split()):
        return None
    return rules.pattern("by", r"(?:^|(?<=[\d|·•,—–-] ))PHRASE(?::\s*|\s+|$)").search(line)


def _labelled_bylines(area: BylineArea, reach: int) -> Iterator[list[str]]:
    """What follows "By" on a short line that is no sentence, or on the next line, the nearest first."""
    text = area.layout.text
    near = [
        (block, after)
        for block, after in pairwise([*area.blocks_within(reach), None])
        if block
        and block.size < _LONGEST_LINE
        and block.box.tag not in ("h1", "h2")
        and _label_in(text[block.start : block.end])
    ]
    for block, after in sorted(near, key=lambda pair: area.distance(pair[0].start)):
        line, _, rest = text[block.start : block.end].partition("\n")
        if not (match := _label_in(line)) or _is_of_another(area, block.box, block.start + match.start()):
            continue
        byline = line[match.end() :] or rest
        if not byline and after and after.start == block.end + 1 and after.size < _LONGEST_LINE:
            byline = text[after.start : after.end]
        byline = before_remarks(_linked_name(area, block.box, byline) or byline.partition("\n")[0])
        is_sentence = (byline.endswith(".") and byline.count(" ") > 2) or (byline[:1].islower() and " " in byline)
        if not is_sentence:
            yield [byline]


def _linked_name(area: BylineArea, box: Box, byline: str) -> str | None:
    """The text of the link that a byline starts with, unless a list of names goes on after it."""
    for link in area.layout.boxes_of(box.element.select("a")[:5]) if box.end - box.start < _LONGEST_LINE else ():
        name = area.layout.text_of(link)
        if " " in name and byline.startswith(name):
            goes_on = rules.pattern("and", r"\s*(?:[,;&/]|PHRASE\s)").match(byline, len(name))
            return None if goes_on else name
    return None
