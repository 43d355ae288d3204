"""XML as it is found on the web. No DTD or external entity is ever fetched, and entities cannot grow without end."""

import re
import sys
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
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CHARACTER = re.compile(r"&#(?:x([0-9a-fA-F]{1,16}+)|([0-9]{1,16}+));")
_CHARACTERS = re.compile(f"(?:{_CHARACTER.pattern})+")
_START_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<([^\W\d][\w.:-]*+)([^<>]*+)", re.DOTALL)
_PREFIX = re.compile(r"<([a-zA-Z][\w.-]*+):|\s([a-zA-Z][\w.-]*+):[\w.-]++\s*+=", re.ASCII)
_USUAL_NAMESPACES = {
    "atom": "http://www.w3.org/2005/Atom",
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
}


def parse(data: bytes, limits: Limits, charset: str | None = None) -> tuple[Element, tuple[str, ...]]:
    """The root element, and a problem if only the start of the XML could be read, or not all of its bytes."""
    text = source(data, charset)
    root, problems = parse_text(text, limits)
    return root, problems + encoding_problems(data, text)


def encoding_problems(data: bytes, text: str) -> tuple[str, ...]:
    """A problem if some of the bytes could not be decoded for `text`, which is their `source`."""
    is_lossy = "\ufffd" in text and "\ufffd".encode() not in data
    return ("wrong encoding: some bytes are not valid in the declared one",) if is_lossy else ()


def source(data: bytes, charset: str | None = None) -> str:
    """The text of an XML file, with its commonest faults mended. Raises `DocumentError` on an entity bomb."""
    declared = _DECLARED_ENCODING.match(data)
    if declared and not charset and not declared[1].lower().startswith((b"utf-16", b"utf-32")):  # it reads as ASCII
        charset = declared[1].decode()
    text = _CHARACTERS.sub(_allowed, _FORBIDDEN.sub(" ", decode(data, charset))).lstrip()
    _check_entities(text)
    text = re.sub(r"\A<\?xml\s[^>]*+>", "", text)  # it may name an encoding that the text no longer has
    return _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)


def _allowed(references: re.Match[str]) -> str:
    """A run of character references, with surrogate pairs joined and a space for what XML forbids."""
    codes = (int(digits, 16) if digits else int(decimal) for digits, decimal in _CHARACTER.findall(references[0]))
    characters = "".join(chr(code) if code <= sys.maxunicode else "\0" for code in codes)
    if not _FORBIDDEN.search(characters):
        return references[0]
    joined = characters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _FORBIDDEN.sub(" ", joined))


def _with_prefixes_declared(text: str) -> str:
    """The XML with each missing prefix declared on the root element, as its usual namespace if it has one."""
    root = next((tag for tag in _START_TAG.finditer(text) if tag[1]), None)
    if root is None:
        return text
    used = {element or attribute for element, attribute in _PREFIX.findall(text)}
    missing = sorted(used - {"xml", "xmlns", *re.findall(r"xmlns:([\w.-]+)", root[2])})
    namespaces = {name: _USUAL_NAMESPACES.get(name, f"undeclared:{name}") for name in missing}
    added = "".join(f' xmlns:{name}="{namespace}"' for name, namespace in namespaces.items())
    return text[: root.end(1)] + added + text[root.end(1) :]


def parse_text(text: str, limits: Limits, *, mend_prefixes: bool = True) -> tuple[Element, tuple[str, ...]]:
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
        if mend_prefixes and error.code == expat.errors.codes[expat.errors.XML_ERROR_UNBOUND_PREFIX]:
            return parse_text(_with_prefixes_declared(text), limits, mend_prefixes=False)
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
