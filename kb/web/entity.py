"""A person or an organisation: its documents, places and years."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from kb.reading.places import known_place
from kb.search.directory import entities
from kb.web import maps, narrowing
from kb.web.backend import Backend
from kb.web.filters import Filters, given, offset_of
from kb.web.listings import entity_names
from kb.web.rendering import HITS_ON_PAGE, problem_page, render
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, checked_iri

MOST_LISTED = 30
KINDS = {"Person": ("person", "People"), "Organization": ("organisation", "Organisations")}

_CLASS = "SELECT ?class { VALUES ?entity {} GRAPH graph:entities { ?entity a ?class } }"


def page(backend: Backend, request: Request) -> Response:
    if not (asked := given(request.query_params, "id")):
        return _finder(backend, request)
    iri = IRI(checked_iri(asked))
    with backend.reading() as store:
        kind = next((row["class"].removeprefix(KB) for row in store.select(_CLASS, entity=[iri])), None)
        if kind not in KINDS:
            return problem_page(request, 404, "No such name", f"the store has no person or organisation {iri}")
        name = entity_names(store, [iri])[iri]
        rows = list(store.select(rq(__file__, "sparql/entity"), entity=[iri]))
        seats = [known_place(store, place) for place in sorted({row["place"] for row in rows if "place" in row})]
    naming, offset = Filters({"mentions": iri}), offset_of(request.query_params)
    results, counts = backend.search(naming.search(name), HITS_ON_PAGE, offset)
    context = {
        "name": name,
        "kind": KINDS[kind][0],
        "forms": sorted({row["form"] for row in rows} - {name}),
        "seats": list(filter(None, seats)),
        "results": results,
        "offset": offset,
        "filters": Filters({"id": iri}),
        "listed": naming,
        "places": narrowing.places(naming, "./", results),
        "towns": [narrowing.row(town.name, n, naming.link("search", {"in": town.iri})) for town, n in counts.towns],
        "map": maps.view(None, counts, naming.link("./")),
        "charts": [facet for facet in narrowing.facets(naming, "search", counts) if facet.is_time],
    }
    return render(request, "entity.html", context)


def _finder(backend: Backend, request: Request) -> Response:
    name = given(request.query_params, "q")
    found = {KINDS[kind][1]: backend.use(partial(entities, kind=kind, name=name, most=MOST_LISTED)) for kind in KINDS}
    with backend.reading() as store:
        names = entity_names(store, (entity.iri for _, rows in found.values() for entity, _ in rows))
    context = {"name": name, "found": found, "names": names, "is_mined": names or backend.has_run("entities")}
    return render(request, "entities.html", context)
