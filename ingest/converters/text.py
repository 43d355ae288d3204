"""Plain text. It is kept as it is, and given the structure that its lines suggest."""

import re

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document, Link
from ingest.markup import Markup, Span
from ingest.urls import address

_LONGEST_TITLE = 150
_FIRST_LINE = re.compile(r"\s*+(?:#{1,6} ++)?([^\r\n]*+)(\s*+)(.?)")
_PARAGRAPH_END = re.compile(r"\S(?=[^\S\n]*+\n[^\S\n]*+\n|\s*+\Z)")
_LINE_END = re.compile(r"\S(?=[^\S\n]*+(?:\n|\Z))")
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ++(.*\S)", re.MULTILINE)
# https://spec.commonmark.org/0.31.2/#fenced-code-blocks: one that is never closed runs to the end.
_MARKDOWN_FENCE = re.compile(r"^ *+(`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^ *+\1[`~]*+[^\S\n]*+$|\Z)", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]]*+)\]\(((?:[^\s()]|\([^\s()]*+\))++)[^()]*+\)")


class Text(StandardConverter):
    media_types = ("text/plain", "text/markdown", "text/csv", "text/tab-separated-values")
    version = "2"

    def convert(self, content: Content) -> Document:
        text = content.text()
        if content.media_type not in ("text/plain", "text/markdown"):
            return Document(text=text, markup=Markup(ends=tuple(end.end() for end in _LINE_END.finditer(text))))
        is_markdown = content.media_type == "text/markdown"
        prose = _MARKDOWN_FENCE.sub(lambda code: "`" * len(code[0]), text) if is_markdown else text
        title = title_span(prose)
        titles = (title,) if title else ()
        headings: tuple[Span, ...] = ()
        links: tuple[Link, ...] = ()
        if is_markdown:
            headings = tuple(heading.span(1) for heading in _MARKDOWN_HEADING.finditer(prose))
            found = ((address(href, content.url), anchor) for anchor, href in _MARKDOWN_LINK.findall(prose))
            links = tuple(Link(target, anchor) for target, anchor in found if target)
        ends = {end.end() for end in _PARAGRAPH_END.finditer(text)} | {end for _, end in titles + headings}
        return Document(
            text=text,
            markup=Markup(title=titles, heading=headings, ends=tuple(sorted(ends))),
            title=" ".join(text[slice(*title)].split()) if title else None,
            links=links,
        )


def title_span(text: str) -> Span | None:
    """Where the first line is, if it looks like a title: short, with a word, and not the start of a paragraph."""
    first = _FIRST_LINE.match(text)
    assert first  # every part of the pattern is optional
    line, gap, following = first[1].rstrip(), first[2], first[3]
    if len(line) > _LONGEST_TITLE or not any(map(str.isalpha, line)) or line.endswith((",", ";")):
        return None
    set_apart = gap.count("\n") > 1
    if not set_apart and (following.islower() or line.endswith(".")):
        return None
    return first.start(1), first.start(1) + len(line)
