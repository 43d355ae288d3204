"""Microdata to RDF (https://www.w3.org/TR/microdata-rdf/), with its default registry and `itemprop-reverse`."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from ingest.claims.element_text import text_of
from ingest.claims.statements import SCHEME, TYPE, Resource, Statements, Value
from ingest.dom import Element, Tree
from ontology.namespaces import XSD

_PROPERTIES = "[itemprop], [itemprop-reverse]"
_URL_ATTRIBUTES = (
    dict.fromkeys(("a", "area", "link"), "href")
    | dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src")
    | {"object": "data"}
)
_NUMBER = re.compile(r"(?P<integer>[+-]?\d+)|(?P<double>[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)", re.ASCII)
_KINDS_OF_TYPE = ("http://schema.org/additionalType", "https://schema.org/additionalType")
_HCARD = "http://microformats.org/profile/hcard"


def read(tree: Tree, statements: Statements) -> None:
    if items := tree.select("[itemscope]"):
        _Reader(tree, statements).read(items)


class _Reader:
    """Turns items into statements, each item once, so that a cycle of `itemref` ends."""

    def __init__(self, tree: Tree, statements: Statements) -> None:
        self._tree = tree
        self._statements = statements
        self._subjects: dict[Element, Resource] = {}
        self._holders: dict[Element, Element | None] = {}
        self._pending: deque[tuple[Element, str | None]] = deque()
        self._ids: dict[str | None, Element] = {}
        self._owned: defaultdict[Element | None, list[Element]] = defaultdict(list)
        for element in tree.select(_PROPERTIES):
            self._owned[_owner(element)].append(element)

    def read(self, items: list[Element]) -> None:
        # Pages also put itemprop on an item that no other holds. It is read too, once those at the top are.
        for item in sorted(items, key=lambda item: item.matches(_PROPERTIES)):
            self._subject(item, None, None)
            while self._pending:
                self._describe(*self._pending.popleft())

    def _subject(self, item: Element, holder: Element | None, vocabulary: str | None) -> Resource:
        if item not in self._subjects:
            identifier = item.attr("itemid")
            named = None if identifier is None else self._statements.iri(identifier)
            self._subjects[item] = named or self._statements.blank()
            self._holders[item] = holder
            self._pending.append((item, vocabulary))
        elif self._holds(item, holder):
            self._statements.report("itemref makes a cycle")
        return self._subjects[item]

    def _holds(self, item: Element, inner: Element | None) -> bool:
        while inner is not None and inner != item:
            self._statements.spend()
            inner = self._holders[inner]
        return inner is not None

    def _describe(self, item: Element, vocabulary: str | None) -> None:
        statements, subject = self._statements, self._subjects[item]
        types = [name for name in (item.attr("itemtype") or "").split() if SCHEME.match(name)]
        for name in types:
            statements.add(subject, TYPE, statements.iri(name))
        if types:
            vocabulary = _vocabulary(types[0])
        for element in dict.fromkeys([*self._owned[item], *self._referred(item)]):
            value = self._subject(element, item, vocabulary) if "itemscope" in element.attrs else self._value(element)
            for predicate in self._predicates(element.attr("itemprop"), vocabulary):
                statements.add(subject, predicate, value)
                if predicate.value in _KINDS_OF_TYPE and isinstance(value, NamedNode):
                    statements.add(subject, TYPE, value)
            if not isinstance(value, Literal):
                for predicate in self._predicates(element.attr("itemprop-reverse"), vocabulary):
                    statements.add(value, predicate, subject)

    def _referred(self, item: Element) -> Iterator[Element]:
        """The properties that the item's `itemref` brings in."""
        for name in dict.fromkeys((item.attr("itemref") or "").split()):
            self._ids = self._ids or {element.attr("id"): element for element in reversed(self._tree.select("[id]"))}
            if name not in self._ids:
                self._statements.report("itemref names no element")
            pending = [self._ids[name]] if name in self._ids else []
            while pending:
                self._statements.spend()
                element = pending.pop()
                if element == item:
                    self._statements.report("itemref makes a cycle")
                    continue
                if element.matches(_PROPERTIES):
                    yield element
                if "itemscope" not in element.attrs:
                    pending += [child for child in reversed(element.children) if isinstance(child, Element)]

    def _predicates(self, names: str | None, vocabulary: str | None) -> list[NamedNode]:
        iris = [name if SCHEME.match(name) else (vocabulary or "#") + name for name in (names or "").split()]
        return [predicate for iri in iris if (predicate := self._statements.iri(iri))]

    def _value(self, element: Element) -> Value | None:
        statements, tag = self._statements, element.tag
        if tag in _URL_ATTRIBUTES and (url := element.attr(_URL_ATTRIBUTES[tag])) is not None:
            return statements.iri(url)
        if tag in ("data", "meter") and (text := element.attr("value")) is not None:
            number = _NUMBER.fullmatch(text)
            return Literal(text, datatype=NamedNode(f"{XSD}{number.lastgroup}")) if number else Literal(text)
        speaker = element.closest("[lang]")
        language = speaker.attr("lang") if speaker else None
        # HTML allows content on META alone, but schema.org's own examples put it on any element.
        text = element.attr("datetime" if tag == "time" and "datetime" in element.attrs else "content")
        text = text_of(element) if text is None else text
        statements.spend(len(text))
        return statements.time(text, language) if tag == "time" else statements.literal(text, language)


def _owner(element: Element) -> Element | None:
    parent = element.parent
    return parent.closest("[itemscope]") if isinstance(parent, Element) else None


def _vocabulary(item_type: str) -> str:
    if item_type.startswith(_HCARD):
        return _HCARD + "#"
    head, mark, _ = item_type.rpartition("#" if "#" in item_type else "/")
    return head + mark if mark and not head.endswith("/") else item_type + "#"
