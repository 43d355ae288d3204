"""The part of the ontology that a document touches, and PageRank over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from miners.base import Reader
from miners.geo.model import Model
from miners.geo.references import Reference, Weights, added
from ontology.gazetteer import shipped
from ontology.namespaces import GN, KB, RDF
from ontology.rq import rq
from ontology.values import IRI


@dataclass(frozen=True, slots=True)
class Node:
    """A place of the ontology, with its edges."""

    kind: str
    parent: IRI | None
    neighbours: frozenset[IRI] = frozenset()
    population: int = 0


Places = Mapping[IRI, Node]


@dataclass(frozen=True)
class Ranking:
    """The places that are referred to and their ancestors, ranked."""

    weights: Weights
    places: Places
    ranks: Weights
    references: Sequence[Reference] = ()
    """The mentions behind the weights, unless links gave them."""

    @cached_property
    def shares(self) -> Weights:
        """Each place's rank together with that of all within it."""
        return added((above, rank) for place, rank in self.ranks.items() for above in lineage(place, self.places))

    @cached_property
    def weights_within(self) -> Weights:
        """The weight of the references to each place and to all within it."""
        return added((above, of) for place, of in self.weights.items() for above in lineage(place, self.places))

    @cached_property
    def references_within(self) -> Mapping[IRI, Sequence[Reference]]:
        found = defaultdict(list)
        for reference in self.references:
            for above in lineage(reference.mention.place, self.places):
                found[above].append(reference)
        return dict(found)


def rank(weights: Weights, known: Places, model: Model, references: Sequence[Reference] = ()) -> Ranking:
    """Each place's share of a walk that starts at the references and goes along part-of and adjacent-to."""
    if not weights:
        return Ranking({}, {}, {})
    import networkx

    places = with_ancestors(weights, known)
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(_edges(places, model.weak_edge))
    ranks = networkx.pagerank(graph, alpha=model.damping, personalization=weights, nstart=weights)
    return Ranking(weights, places, ranks, references)


def _edges(places: Places, weak: float) -> Iterator[tuple[IRI, IRI, float]]:
    for place, node in places.items():
        yield place, place, 1  # or a place with one weak edge would lose as much along it as along a strong one
        if node.parent:
            weight = weak if places[node.parent].kind == "Continent" else 1
            yield place, node.parent, weight
            yield node.parent, place, weight
        yield from ((place, other, weak) for other in sorted(node.neighbours & places.keys()))


def read_places(store: Reader, wanted: Set[IRI], known: Places) -> Places:
    """Those of these places and of their ancestors that are not known yet."""
    places: dict[IRI, Node] = {}
    frontier = {place for place in wanted if place not in known}
    while frontier:
        edges = defaultdict(list)
        for row in store.select(rq(__file__, "edges"), place=frontier):
            edges[row["place"], row["edge"]].append(row["other"])
        for place in frontier:
            kinds = [name.removeprefix(KB) for name in edges[place, RDF + "type"] if name.startswith(KB)]
            places[place] = Node(
                min(kinds, default=""),
                min(edges[place, GN + "parentFeature"], default=None),
                frozenset(edges[place, GN + "neighbour"]),
                max(edges[place, GN + "population"], default=0),
            )
        frontier = {parent for place in frontier if (parent := places[place].parent) and parent not in known}
        frontier -= places.keys()
    return places


def user_edges(store: Reader) -> list[str]:
    """The edges of the places that users added, which may change while the mentions of those places do not."""
    return sorted(" ".join(map(str, row.values())) for row in store.select(rq(__file__, "user_edges")))


def country_with_code(code: str | None) -> IRI | None:
    """The country that has this ISO code, if any."""
    row = shipped().rows_by_code.get(code) if code and len(code) == 2 else None
    return None if row is None else IRI(shipped().iri(row))


def lineage(place: IRI, places: Places) -> list[IRI]:
    """The place, then its ancestors from the nearest up."""
    line = [place]
    while (parent := places[line[-1]].parent) and parent not in line:
        line.append(parent)
    return line


def country_of(place: IRI, places: Places) -> IRI:
    """The widest place short of a continent that holds this one: a country, or else a sea or the like."""
    return next((above for above in reversed(lineage(place, places)) if places[above].kind != "Continent"), place)


def with_ancestors(wanted: Iterable[IRI], places: Places) -> Places:
    return {place: places[place] for place in sorted({above for place in wanted for above in lineage(place, places)})}
