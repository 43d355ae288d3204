"""A `Document` as N-Quads: its description in `graph:parser`, and its claims in a graph of its own."""

import re
from collections.abc import Iterable, Iterator
from json.encoder import encode_basestring as _literal  # a JSON string is one in N-Quads too, and is written faster

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from ingest.document import Document, Image, Link
from ingest.urls import site, without_credentials
from ontology.namespaces import DCTERMS, KB, OWN, PARSER_GRAPH, RDF
from ontology.values import IRI, digest, node, to_term

_SURROGATE = re.compile("[\ud800-\udfff]")
_SCHEMA_ORG = re.compile(r"^<https?://(?:www\.)?schema\.org/(?=\w+>)")
"""The spellings of the vocabulary's namespace, which all become that of the prefix `schema:`."""
_OWN_IRI = re.compile(OWN, re.IGNORECASE)
_NOT_IN_LEAN = frozenset(KB + name for name in ("alternate", "generator", "httpEquiv", "previewImage"))
_COOKIES = ("set-cookie", "cookie")
_TRUE = str(Literal(True))
_END = f" <{PARSER_GRAPH}> .\n"


def describe(
    iri: str,
    document: Document,
    *,
    source_url: str,
    media_type: str,
    size: int,
    digest: str,
    parser_version: str,
    lean: bool = False,
) -> bytes:
    """The document's quads, one a line and each once. The same arguments always give the same bytes.

    `lean` leaves out link and image nodes, scripts, style sheets, embeds, claims, the links of the site's own menus,
    and the least used metadata.
    """
    subject = str(NamedNode(iri))
    properties = [
        (RDF + "type", IRI(KB + "Document")),
        (KB + "sourceUrl", without_credentials(source_url)),
        (KB + "site", site(iri)),
        (DCTERMS + "format", media_type),
        (KB + "size", size),
        (KB + "digest", digest),
        (KB + "parserVersion", parser_version),
        *(pair for pair in _content(document) if not (lean and pair[0] in _NOT_IN_LEAN)),
    ]
    lines = [f"{subject} <{name}> {_term(value)}{_END}" for name, value in properties if value not in (None, "")]
    targets = _usable(_beyond_menus(document.links, site(iri)) if lean else [link.target for link in document.links])
    lines += [f"{subject} <{DCTERMS}references> <{target}>{_END}" for target in targets]
    if not lean:
        lines += [_link(subject, link) for link in document.links if link.target in targets]
        lines += _resources(subject, document)
        lines += _claims(subject, document.claims)
    return b"".join(dict.fromkeys(map(_encoded, lines)))


def distinct_links(document: Document) -> list[Link]:
    """The links that get a node."""
    targets = _usable([link.target for link in document.links])
    return [link for link in dict.fromkeys(document.links) if link.target in targets]


def _content(document: Document) -> Iterator[tuple[str, object]]:
    for name, value in _metadata(document):
        if not isinstance(value, str):
            yield name, value
        elif not (name == KB + "httpEquiv" and value.startswith(_COOKIES)):
            yield name, type(value)(without_credentials(value))
    yield KB + "text", document.text
    yield KB + "mainText", document.text if document.main_text is None else document.main_text
    yield KB + "markup", document.markup and document.markup.encode()


def _metadata(document: Document) -> Iterator[tuple[str, object]]:
    yield DCTERMS + "title", document.title
    yield from ((DCTERMS + "creator", author) for author in document.authors)
    yield DCTERMS + "issued", document.issued
    yield DCTERMS + "description", document.description
    yield from ((KB + "keyword", keyword) for keyword in document.keywords)
    yield KB + "declaredLanguage", document.declared_language
    yield from ((KB + "declaredPlace", place) for place in document.declared_places)
    yield from document.properties
    yield KB + "ocr", document.ocr == "used" or None
    yield from ((KB + "problem", problem) for problem in document.problems)


def _beyond_menus(links: Iterable[Link], own_site: str) -> list[str]:
    return [link.target for link in links if link.in_main or site(link.target) != own_site]


def _link(subject: str, link: Link) -> str:
    text = without_credentials(link.text)
    name = f"<{node('link', link.target, text, link.position, link.rel, link.in_main)}>"
    lines = (
        f"{subject} <{KB}link> {name}{_END}"
        f"{name} <{KB}target> <{link.target}>{_END}"
        f"{name} <{KB}anchorText> {_literal(text)}{_END}"
    )
    if link.position != Link.position:
        lines += f"{name} <{KB}linkPosition> {_literal(link.position)}{_END}"
    if link.rel:
        lines += f"{name} <{KB}rel> {_literal(link.rel)}{_END}"
    if link.in_main:
        lines += f"{name} <{KB}inMainContent> {_TRUE}{_END}"
    return lines


def _resources(subject: str, document: Document) -> Iterator[str]:
    sources = _usable([image.url for image in document.images])
    yield from (_image(subject, image) for image in document.images if image.url in sources)
    for name, urls in (("script", document.scripts), ("styleSheet", document.style_sheets), ("embed", document.embeds)):
        yield from (f"{subject} <{KB}{name}> <{url}>{_END}" for url in _usable(urls))


def _image(subject: str, image: Image) -> str:
    name = f"<{node('image', image.url, image.alt_text)}>"
    lines = f"{subject} <{KB}image> {name}{_END}{name} <{KB}imageUrl> <{image.url}>{_END}"
    return f"{lines}{name} <{KB}altText> {_literal(image.alt_text)}{_END}" if image.alt_text else lines


def _claims(graph: str, claims: Iterable[Triple]) -> Iterator[str]:
    """Blank nodes are numbered as they appear, under a prefix that no other document has."""
    prefix = f"_:b{digest(graph)[:20]}n"
    labels: dict[str, str] = {}

    def written(term: object) -> str | None:
        if type(term) is NamedNode:
            if "schema.org/" in (text := str(term)) and text != graph:
                text = _SCHEMA_ORG.sub("<http://schema.org/", text)
            return None if _OWN_IRI.match(text, 1) else without_credentials(text)
        if type(term) is BlankNode:
            return labels.setdefault(term.value, f"{prefix}{len(labels)}")
        if type(term) is not Literal:  # few tools read RDF 1.2 yet: its triple terms and directions are left out
            return None
        if "@" in term.value and (value := without_credentials(term.value)) != term.value:
            term = Literal(value, language=term.language, datatype=None if term.language else term.datatype)
        if (text := str(term))[-1] == '"':
            return text
        if term.direction:
            return str(Literal(term.value, language=term.language))
        return None if _OWN_IRI.match(term.datatype.value) else without_credentials(text)

    for claim in claims:
        subject, predicate, value = written(claim.subject), written(claim.predicate), written(claim.object)
        if subject and predicate and value:
            yield f"{subject} {predicate} {value} {graph} .\n"


def _usable(urls: Iterable[str]) -> dict[str, NamedNode]:
    """A converter may be anyone's, so a URL that is no IRI, or is one of ours, is left out."""
    usable = {}
    for url in urls:
        try:
            if url not in usable and not _OWN_IRI.match(url):
                usable[url] = NamedNode(url)
        except ValueError:
            continue
    return usable


def _term(value: object) -> str:
    return _literal(value) if type(value) is str else str(to_term(value))


def _encoded(lines: str) -> bytes:
    try:
        return lines.encode()
    except UnicodeEncodeError:  # UTF-8 has no lone surrogates. One character for each keeps offsets true.
        return _SURROGATE.sub("\ufffd", lines).encode()
