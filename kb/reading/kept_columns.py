"""The other columns of an ingested table, which come back in the table `documents`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, count

from ingest.row import column_iri
from kb.reading.selected import Selected
from kb.store.base import Store
from ontology.rq import rq
from ontology.values import IRI, Row

_ANY = "SELECT ?doc { GRAPH graph:parser { ?doc kb:columns ?headings } } LIMIT 1"
_HEADINGS = "SELECT DISTINCT ?headings { VALUES ?doc {} GRAPH graph:parser { ?doc kb:columns ?headings } }"
_CELLS = rq(__file__, "sparql/cells")
_DATATYPES = _CELLS.replace("SELECT ?doc ?column ?value ?type", "SELECT DISTINCT ?column ?type")
_TYPES = {
    "integer": "integer",
    "decimal": "float",
    "double": "float",
    "boolean": "boolean",
    "date": "date",
    "dateTimeStamp": "time",
    "dateTime": "local time",
}


def kept_columns(selected: Selected, taken: Iterable[str]) -> dict[str, tuple[str, str]]:
    """By predicate, each column's name and type. A name that is taken, in any case, gets a number: `country_2`."""
    if not any(selected.store.select(_ANY)):
        return {}
    tables = sorted({row["headings"] for row in selected.rows(_HEADINGS)})
    types = defaultdict(set)
    for row in selected.rows(_DATATYPES):
        types[row["column"]].add(_TYPES.get(row["type"], "string"))
    headings = list(dict.fromkeys(chain.from_iterable(map(json.loads, tables))))
    used, columns = set(map(str.casefold, taken)), {}
    for heading in headings:
        names = chain([heading], (f"{heading}_{number}" for number in count(2)))
        name = next(name for name in names if name.casefold() not in used)
        used.add(name.casefold())
        columns[str(column_iri(heading))] = name, _common_type(types[column_iri(heading)])
    return columns


def _common_type(types: Set[str]) -> str:
    return "float" if types == {"integer", "float"} else min(types) if len(types) == 1 else "string"


def kept_cells(store: Store, documents: Sequence[IRI], columns: Mapping[str, tuple[str, str]]) -> Iterator[Row]:
    """Each cell as a solution that binds its document and its column."""
    for row in store.select(_CELLS, doc=documents) if columns else ():
        (name, kind), value = columns[row["column"]], row["value"]
        yield {"doc": row["doc"], name: json.dumps(value) if kind == "string" and not isinstance(value, str) else value}
