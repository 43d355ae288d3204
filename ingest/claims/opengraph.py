"""OpenGraph (https://ogp.me/): META tags about the page itself, whatever prefixes and base it declares."""

from ingest.claims.statements import Statements
from ingest.dom import Element, Tree

NAMESPACES = {"og": "http://ogp.me/ns#"} | {
    prefix: f"http://ogp.me/ns/{prefix}#"
    for prefix in ("article", "book", "business", "fb", "music", "place", "product", "profile", "video", "website")
}


def read(tree: Tree, statements: Statements) -> None:
    page = statements.iri("")
    for meta in tree.select("meta"):
        if content := (meta.attr("content") or "").strip():
            for name in f"{meta.attr('property', '')} {meta.attr('name', '')}".split():
                if iri := _iri(name):
                    statements.add(page, statements.iri(iri), statements.literal(content))


def covers(element: Element) -> bool:
    """Whether the element is a META tag whose `property` holds nothing but OpenGraph."""
    return element.tag == "meta" and all(map(_iri, (element.attr("property") or "-").split()))


def _iri(name: str) -> str | None:
    prefix, _, rest = name.partition(":")
    namespace = NAMESPACES.get(prefix.lower())
    return namespace + rest if namespace and rest else None
