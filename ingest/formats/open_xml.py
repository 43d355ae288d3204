"""What office-oxide misses or runs together in Open XML files: links, the title, equations and text boxes."""

import re
from collections.abc import Iterator
from html import escape
from io import BytesIO
from zipfile import ZipFile

from ingest.converters.base import Content
from ingest.formats import xml
from ingest.formats.equations import linear
from ingest.formats.metadata import Metadata, dublin_core
from ingest.formats.package import Package

PARAGRAPH_END = "\u2029"
"""Stands between the paragraphs of a sheet's text box, which office-oxide gives as one."""

_TEXT_PART = re.compile(r"(?:word|ppt/slides|ppt/notesSlides|xl/drawings)/[^/]+\.xml")
_EQUATION = re.compile(rb"(<m:oMath(?: [^<>]*+)?(?<!/)>)((?:[^<]++|<(?!/?m:oMath[ >]))*+)</m:oMath>")
_BREAK = re.compile(rb"</a:p>|<a:br[ />]")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def links(package: Package) -> Iterator[str]:
    """All of a package's hyperlinks, those on pictures and shapes too."""
    for name in package.names:
        if name.endswith(".rels"):
            for relationship in package.optional_xml(name):
                if relationship.get("Type", "").endswith("/hyperlink") and relationship.get("TargetMode") == "External":
                    yield relationship.get("Target", "")


def title(package: Package) -> Metadata:
    """The title in the file's properties, or else the first paragraph in Word's style Title."""
    stated = Metadata(title=dublin_core(package.optional_xml("docProps/core.xml")).title)
    if stated.title or "word/document.xml" not in package.names:
        return stated
    # A style's name is in English, and its identifier in the language of the program.
    styles = package.optional_xml("word/styles.xml").iter(_W + "style")
    named = (style for style in styles if any(name.get(_W + "val", "").lower() == "title" for name in style))
    identifier = next((style.get(_W + "styleId") for style in named), "Title")
    if f'"{identifier}"'.encode() in package.read("word/document.xml"):
        for paragraph in package.xml("word/document.xml").iter(_W + "p"):
            if any(style.get(_W + "val") == identifier for style in paragraph.iterfind(f"{_W}pPr/{_W}pStyle")):
                parts = paragraph.iterfind(f".//{_W}r/*")
                text = "".join(part.text or "" if part.tag == _W + "t" else " " * _is_gap(part.tag) for part in parts)
                if text.strip():
                    return Metadata(title=text)
    return stated


def prepared(package: Package, content: Content) -> bytes:
    """The package with its equations as linear text, and the paragraphs of its sheets' text boxes marked."""

    def as_text(equation: re.Match[bytes]) -> bytes:
        root, _ = xml.parse_text(equation[0].decode("utf-8", "replace"), content.limits)
        return equation[1] + f"<m:r><m:t>{escape(' '.join(linear(root).split()))}</m:t></m:r></m:oMath>".encode()

    changed = {}
    for name in filter(_TEXT_PART.fullmatch, package.names):
        part = package.read(name)
        new = _EQUATION.sub(as_text, part)
        if name.startswith("xl/"):
            new = _BREAK.sub(rf"<a:r><a:t>{PARAGRAPH_END}</a:t></a:r>\g<0>".encode(), new)
        if new != part:
            changed[name] = new
    if not changed:
        return content.body
    with ZipFile(body := BytesIO(), "w") as copy:
        for name in package.names:
            copy.writestr(name, changed.get(name) or package.read(name))
    return body.getvalue()


def _is_gap(tag: str) -> bool:
    return xml.local_name(tag) in ("br", "cr", "tab")
