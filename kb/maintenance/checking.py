"""What must hold in a sound store."""

from collections.abc import Iterator

from kb.marks import MARK, registered_miners
from kb.store.base import Store, on_graph
from ontology.errors import QueryError
from ontology.gazetteer import IRI_PREFIXES
from ontology.namespaces import GRAPH, NODE, ONTOLOGY_GRAPH, PARSER_GRAPH

_IS_PLACE = " || ".join(f'STRSTARTS(STR(?it), "{prefix}")' for prefix in IRI_PREFIXES)

# Each query finds what breaks one rule, as ?it.
_DOCUMENT_RULES = {
    "documents are described in part": """
        GRAPH graph:parser { ?it a kb:Document
            FILTER NOT EXISTS { ?it dcterms:format ?f ; kb:sourceUrl ?u ; kb:digest ?d ; kb:parserVersion ?v } }""",
    "documents have no capture": """
        GRAPH graph:parser { ?it a kb:Document }
        FILTER NOT EXISTS { GRAPH graph:captures { ?it kb:sourceCapture ?capture . ?capture kb:captureOf ?it } }""",
    "documents have lost their description": """
        GRAPH graph:captures { ?it kb:sourceCapture ?capture }
        FILTER NOT EXISTS { GRAPH graph:parser { ?it a kb:Document } }""",
    "documents have more than one description": """
        GRAPH graph:parser { ?it a kb:Document ; kb:digest ?one, ?other FILTER(?one != ?other) }""",
    "links have no target": "GRAPH graph:parser { ?doc kb:link ?it FILTER NOT EXISTS { ?it kb:target ?target } }",
    "places have lost their parent": """
        GRAPH graph:ontology { ?place gn:parentFeature ?it FILTER NOT EXISTS { ?it a gn:Feature } }""",
}
_STRAY_NODES = f"""
    GRAPH ?graph {{ ?it ?p ?o FILTER STRSTARTS(STR(?it), "{NODE}") FILTER NOT EXISTS {{ ?owner ?q ?it }} }}"""
_STRAY_RESULTS = f"""
    GRAPH ?graph {{ ?it ?p ?o FILTER(!STRSTARTS(STR(?it), "{NODE}")) }}
    FILTER NOT EXISTS {{ GRAPH graph:parser {{ ?it a kb:Document }} GRAPH graph:runs {{ ?it ?marked ?mark }} }}"""
_UNKNOWN_PLACES = f"""
    GRAPH ?graph {{ ?s itsrdf:taIdentRef|dcterms:spatial ?it FILTER({_IS_PLACE}) }}
    FILTER NOT EXISTS {{ GRAPH graph:ontology {{ ?it a gn:Feature }} }}"""


def problems(store: Store) -> list[str]:
    if damaged := store.damaged_files():
        return [f"the file {file} is damaged or missing" for file in damaged]
    found = []
    try:
        for broken, pattern in _rules(store):
            culprits = [row["it"] for row in store.select(f"SELECT DISTINCT ?it {{ {pattern} }}")]
            if culprits:
                found.append(f"{len(culprits):,} {broken}, such as {culprits[0]}")
    except (OSError, RuntimeError, QueryError) as error:
        found.append(f"the store cannot be read: {error}")
    return found


def _rules(store: Store) -> Iterator[tuple[str, str]]:
    yield from _DOCUMENT_RULES.items()
    miners = [name for name, (kind, _) in registered_miners(store).items() if kind != "rule"]
    for graph in (PARSER_GRAPH, ONTOLOGY_GRAPH, *(GRAPH + name for name in miners)):
        yield f"nodes in {graph} belong to nothing", on_graph(_STRAY_NODES, graph)
    for name in miners:
        unmarked = _STRAY_RESULTS.replace("?marked", f"<{MARK}{name}>")
        yield f"results of {name} are about no mined document", on_graph(unmarked, GRAPH + name)
        yield f"places that {name} refers to are not in the ontology", on_graph(_UNKNOWN_PLACES, GRAPH + name)
