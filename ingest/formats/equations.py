"""Office Math (ECMA-376, part 1, section 22.1) in the linear form in which it is typed: 1/2, x^2, √(a+b)."""

import re
from xml.etree.ElementTree import Element

from ingest.formats.xml import local_name

_ONE_TERM = re.compile(r"[\w.]*|\([^()]*\)")


def linear(element: Element) -> str:
    """The text of an equation, or of a part of one."""
    name = local_name(element.tag)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name == "del":
        return ""
    texts = [(local_name(child.tag), linear(child)) for child in element]
    parts, whole = dict(texts), "".join(text for _, text in texts)
    match name:
        case "f":
            return f" {_term(parts.get('num', ''))}/{_term(parts.get('den', ''))} "
        case "sup" | "sub" | "lim" if whole:
            return ("^" if name == "sup" else "_") + _term(whole) + " "
        case "rad":
            return f"√({parts['deg']}&{parts.get('e', '')})" if parts.get("deg") else f"√{_term(parts.get('e', ''))} "
        case "nary":
            return _property(element, "chr", "∫") + whole
        case "d":
            inside = _property(element, "sepChr", "|").join(text.strip() for kind, text in texts if kind == "e")
            return _property(element, "begChr", "(") + inside + _property(element, "endChr", ")")
        case "m" | "eqArr" | "mr" | "func":
            return ("; " if name in ("m", "eqArr") else " ").join(text for _, text in texts if text)
    return whole


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _property(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{{*}}{name}")
    return default if found is None else next(iter(found.attrib.values()), "")
