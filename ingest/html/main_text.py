"""Finds a page's main text: the element where prose most outweighs the rest, less what does not belong in it.

All sizes are in characters. docs/html.md says how the weights were chosen.
"""

import re

from ingest.html import rules
from ingest.html.layout import HEADINGS, Block, Box, Layout
from ingest.html.meta import Meta, texts
from ingest.html.roles import Role, role_of
from ingest.html.tree import Tree

_LABEL = 15  # this much of each block is no sign of prose
_LINK_COST = 0.3
_APART_COST = 0.1
_BONUS = {Role.CONTENT: 2.0}
_TRUST = {Role.CAPTION: 0.25, Role.SURROUNDINGS: 0.25, Role.COMMENTS: 0.1}
_IN_THREADS = (Role.COMMENTS, Role.CONTENT)  # every post has one of these
_LEAST_PROSE = 300
_HALVING_GAP = 3000  # an element counts half if it starts this far below the headline
_SENTENCE = 80
_SHORT_TEXT = 1500
_PARTS_OF_TEXT = HEADINGS | {"p", "ul", "ol", "li", "dl", "dd", "pre", "blockquote"}
_DISCUSSION_URL = re.compile(rf"[/.](?:{rules.any_of('forum_folders')}|t)[/.]|topic\b|thread\.")
_DISCUSSION_TYPES = ("DiscussionForumPosting", "QAPage")


def is_discussion(tree: Tree, meta: Meta, url: str) -> bool:
    """Whether the page is a forum's thread, where the replies are the content and not comments on it."""
    return bool(
        _DISCUSSION_URL.search(url)
        or any(kind in _DISCUSSION_TYPES for one in meta.objects for kind in texts(one.get("@type")))
        or tree.select_one(", ".join(f"[itemtype$={kind}]" for kind in _DISCUSSION_TYPES))
    )


def main_blocks(layout: Layout, headline: Box | None, discussion: bool) -> list[Block]:
    """The blocks of the main text, in order."""
    if not layout.blocks:
        return []
    roles = _roles(layout, headline, discussion)
    root = _richest(layout, roles, headline)
    free = _not_set_apart(layout, roles, root)
    found = _lead(free, headline, root) + _trimmed(layout.text, _between(free, root.start, root.end), headline)
    if _size(found) < _SHORT_TEXT and roles[root] is not Role.CONTENT:
        # A catalogue or a front page has little prose: its content is its list of links.
        listing = _listing(layout, free, headline)
        if _size(listing) > max(4 * _size(found), _SHORT_TEXT // 2):
            return listing
    return found


def _roles(layout: Layout, headline: Box | None, discussion: bool) -> dict[Box, Role]:
    """The role of each element that holds a block, in order. Nothing is looked at inside a menu that has no prose.

    Whatever holds the headline is no menu, whatever it is called.
    """
    prose = {layout.boxes[0]: 0}
    for block in layout.blocks:
        prose[block.box] = prose.get(block.box, 0) + block.size - block.linked
    holders = []
    for box in reversed(layout.boxes):
        if box in prose:
            holders.append(box)
            if box.parent:
                prose[box.parent] = prose.get(box.parent, 0) + prose[box]

    around_headline = set(headline.lineage()) if headline else set()
    roles = {}
    passed = -1
    for box in reversed(holders):
        if box.start >= passed:
            role = role_of(box)
            if role and ((role in _TRUST and box in around_headline) or (discussion and role in _IN_THREADS)):
                role = Role.PLAIN
            if role in _TRUST and prose[box] < _LEAST_PROSE:
                passed = box.end
            roles[box] = role
    return roles


def _richest(layout: Layout, roles: dict[Box, Role], headline: Box | None) -> Box:
    """The element with the most prose for the least else.

    One that lies in a sidebar or in comments can still win, at a discount, since pages misname their wrappers.
    """
    worth = dict.fromkeys(roles, 0.0)
    for block in layout.blocks:
        if block.box in worth:
            own = block.size - block.linked
            worth[block.box] += (
                own / 5 - _LINK_COST * block.linked if block.linked > own else max(own - _LABEL, own / 5)
            )
    for box, role in reversed(roles.items()):
        if box.parent:
            worth[box.parent] += -_APART_COST * (box.end - box.start) if role in _TRUST else worth[box]

    trust: dict[Box | None, float] = {None: 1.0}
    best, most = layout.boxes[0], 0.0
    for box, role in roles.items():
        trust[box] = trust[box.parent] * _TRUST.get(role, 1.0)
        score = worth[box] * trust[box] * _BONUS.get(role, 1.0)
        if score >= most and (score := score * _nearness(box, headline)) >= most:
            best, most = box, score
    return next(box for box in best.lineage() if box.tag not in _PARTS_OF_TEXT or roles[box] is Role.CONTENT)


def _nearness(box: Box, headline: Box | None) -> float:
    if headline is None:
        return 1.0
    return 0.5 if box.end <= headline.start else 1 / (1 + max(0, box.start - headline.end) / _HALVING_GAP)


def _not_set_apart(layout: Layout, roles: dict[Box, Role], root: Box) -> list[Block]:
    around = set(root.lineage())
    free: set[Box | None] = {None}
    for box, role in roles.items():
        if box.parent in free and (role not in _TRUST or box in around):
            free.add(box)
    return [block for block in layout.blocks if block.box in free]


def _lead(blocks: list[Block], headline: Box | None, root: Box) -> list[Block]:
    """The summary that often stands between the headline and the body."""
    between = _between(blocks, headline.end, root.start) if headline else []
    lead = [block for block in between if block.size - 3 * block.linked >= _SENTENCE]
    return lead if len(lead) <= 3 else []


def _trimmed(text: str, blocks: list[Block], headline: Box | None) -> list[Block]:
    """The blocks without pointers to other pages, repeats, and the headings that are then left over."""
    kept: list[Block] = []
    seen = set()
    aside = rules.pattern("asides", r"\W{0,3}PHRASE\s*(?:[:|»›>…]|\.*$)")
    for block in _before_ending(text, blocks):
        line = text[block.start : block.end]
        if headline and block.end <= headline.start and block.size < _SENTENCE and block.box.tag != "p":
            continue
        if (
            _is_link(block, line)
            or (block.size < 200 and aside.match(line))
            or (block.size > _SENTENCE and line in seen)
        ):
            continue
        seen.add(line)
        if kept and block.start > kept[-1].end + 1 and _is_heading(block) and _is_subheading(kept[-1], headline):
            kept.pop()
        kept.append(block)
    while kept and _is_subheading(kept[-1], headline):
        kept.pop()
    return kept or blocks


def _before_ending(text: str, blocks: list[Block]) -> list[Block]:
    """The blocks up to a heading in their second half such as "Related posts"."""
    ending = rules.pattern("endings", r"(?:\d+ )?PHRASE\b(?!.*\w\.$)")
    left = _size(blocks) / 2
    for index, block in enumerate(blocks):
        if left < 0 and block.size < 60 and ending.match(text[block.start : block.end]):
            return blocks[:index]
        left -= block.size
    return blocks


def _is_link(block: Block, line: str) -> bool:
    """Whether a block is little but a link, and no sentence."""
    is_linked = block.linked > 0.6 * block.size and block.size - block.linked < _SENTENCE / 2
    return is_linked and not (block.box.tag == "p" and line.endswith((".", "!", "?")))


def _is_heading(block: Block) -> bool:
    return block.box.tag in HEADINGS or (block.box.parent is not None and block.box.parent.tag in HEADINGS)


def _is_subheading(block: Block, headline: Box | None) -> bool:
    return _is_heading(block) and not (headline and headline.start <= block.start < headline.end)


def _listing(layout: Layout, blocks: list[Block], headline: Box | None) -> list[Block]:
    """All from the headline to the end of the page's main element."""
    marked = (box for box in layout.boxes if box.tag == "main" or box.element.attr("role") == "main")
    area = next(marked, layout.boxes[0])
    return _between(
        blocks, headline.start if headline and area.start <= headline.start < area.end else area.start, area.end
    )


def _between(blocks: list[Block], start: int, end: int) -> list[Block]:
    return [block for block in blocks if start <= block.start and block.end <= end]


def _size(blocks: list[Block]) -> int:
    return sum(block.size for block in blocks)
