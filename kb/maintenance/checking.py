"""What must hold in a sound store. Each query in `checks/` finds what breaks one rule, which its first line names."""

from collections.abc import Iterator

from kb.commit.marks import MARK, registered_miners
from kb.store.base import Store, on_graph
from ontology.errors import QueryError
from ontology.namespaces import GRAPH, ONTOLOGY_GRAPH, PARSER_GRAPH
from ontology.rq import rq

_OF_THE_WHOLE = (
    "partial-documents",
    "uncaptured-documents",
    "lost-descriptions",
    "double-descriptions",
    "stray-versions",
    "lost-versions",
    "links-without-target",
    "lost-parents",
)


def problems(store: Store) -> list[str]:
    if damaged := store.damaged_files():
        return [f"the file {file} is damaged or missing" for file in damaged]
    found = []
    try:
        for text in _checks(store):
            broken, query = text.removeprefix("# ").split("\n", 1)
            if culprits := [row["it"] for row in store.select(query)]:
                found.append(f"{len(culprits):,} {broken}, such as {culprits[0]}")
    except (OSError, RuntimeError, QueryError) as error:
        found.append(f"the store cannot be read: {error}")
    return found


def _checks(store: Store) -> Iterator[str]:
    yield from map(_check, _OF_THE_WHOLE)
    miners = [name for name, registration in registered_miners(store).items() if registration.kind != "rule"]
    for graph in (PARSER_GRAPH, ONTOLOGY_GRAPH, *(GRAPH + name for name in miners)):
        yield on_graph(_check("stray-nodes"), graph)
    for name in miners:
        yield on_graph(_check("stray-results").replace("?marked", f"<{MARK}{name}>"), GRAPH + name)
        yield on_graph(_check("unknown-places"), GRAPH + name)


def _check(name: str) -> str:
    return rq(__file__, f"checks/{name}")
