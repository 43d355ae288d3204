"""XML as it is found on the web. No DTD or external entity is ever fetched, and entities cannot grow without end."""

import re
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ingest.encoding import decode
from ingest.limits import Limits
from ontology.errors import DocumentError

_LONGEST_ENTITY = 100_000
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_ENTITY = re.compile(r"""<!ENTITY\s*+%?\s*+([^\s<]++)\s++(?:"([^"]*+)"|'([^']*+)')""")
_REFERENCE = re.compile(r"[&%]([^\s&%;]++);")
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?[\w.-]++;)", re.DOTALL)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));")


def parse(data: bytes, limits: Limits, charset: str | None = None) -> tuple[Element, tuple[str, ...]]:
    """The root element, and a problem if only the start of the XML could be read."""
    return parse_text(source(data, charset), limits)


def source(data: bytes, charset: str | None = None) -> str:
    """The text of an XML file, with its commonest faults mended. Raises `DocumentError` on an entity bomb."""
    declared = _DECLARED_ENCODING.match(data)
    if declared and not charset and not declared[1].lower().startswith(b"utf"):  # UTF is told by the bytes
        charset = declared[1].decode()
    text = _FORBIDDEN.sub(" ", decode(data, charset)).lstrip()
    _check_entities(text)
    text = re.sub(r"\A<\?xml\s[^>]*+>", "", text)  # it may name an encoding that the text no longer has
    return _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)


def parse_text(text: str, limits: Limits) -> tuple[Element, tuple[str, ...]]:
    builder = TreeBuilder()
    opened: list[Element] = []
    roots: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        opened.append(builder.start(_name(name), {_name(key): value for key, value in attributes.items()}))
        limits.check_depth(len(opened))
        if not roots:
            roots.append(opened[0])

    parser = expat.ParserCreate(namespace_separator="}")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: builder.end(opened.pop().tag)
    parser.CharacterDataHandler = builder.data
    # With a DTD that it has not read, expat reports unknown entities instead of failing. Feeds use those of HTML.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: builder.data(html5.get(f"{name};", ""))
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        if "amplification" in str(error):
            raise DocumentError("too large", "its XML entities expand too far") from error
        if not roots:
            raise DocumentError("corrupt", f"not XML: {error}") from error
        if opened:
            while opened:
                builder.end(opened.pop().tag)
            return roots[0], (f"broken XML: {error}",)
    return roots[0], ()


def text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def _name(name: str) -> str:
    return "{" + name if "}" in name else name


def _check_entities(text: str) -> None:
    sizes: dict[str, int] = {}
    for name, *quoted in _ENTITY.findall(text):
        value = "".join(quoted)
        size = len(value) + sum(sizes.get(reference, 0) for reference in _REFERENCE.findall(value))
        sizes[name] = max(size, sizes.get(name, 0))
        if size > _LONGEST_ENTITY:
            raise DocumentError("too large", f"an XML entity expands to more than {_LONGEST_ENTITY:,} characters")
