"""What a search returns."""

from dataclasses import dataclass

from ontology.place import Place


@dataclass(frozen=True)
class Snippet:
    """A passage of a document, as plain text on one line."""

    text: str
    matches: tuple[tuple[int, int], ...] = ()
    """Where the words searched for are: half-open ranges of code points, in order."""

    def parts(self) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is a match."""
        edges = [0, *(edge for match in self.matches for edge in match), len(self.text)]
        pieces = ((self.text[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1))
        return [piece for piece in pieces if piece[0]]


@dataclass(frozen=True)
class Hit:
    """A document that was found."""

    url: str
    title: str | None
    snippet: Snippet
    score: float
    """Comparable within one search. It is 0 in a search without words."""
    language: str | None
    media_type: str
    site: str | None
    issued: str | None
    """The date, as YYYY-MM-DD."""
    scope: Place | None
    copies: int
    """How many other matching documents are copies of this one, and were left out for it."""
    version: str | None = None
    """The dated IRI, if it is an earlier version of its URL."""
    captured: str | None = None
    """The time of the capture that holds its text, in ISO 8601."""
    collection: str | None = None
    file: str | None = None
    """The archive that holds that capture's record, at `offset`."""
    offset: int | None = None


@dataclass(frozen=True)
class Counts:
    """For each value, the hits that a filter by it leaves: commonest first, but years and months in order."""

    documents: int
    scoped: int
    """Those that have a scope."""
    size: int
    """The bytes of the matching documents. Like `words`, it takes in every copy."""
    words: int
    site_count: int
    countries: tuple[tuple[Place, int], ...]
    """A document counts for the country and the region that its scope is or lies in."""
    regions: tuple[tuple[Place, int], ...]
    """The 200 commonest."""
    scopes: tuple[tuple[Place, int], ...]
    """The 200 commonest scopes themselves, of any kind."""
    languages: tuple[tuple[str, int], ...]
    """Without variety: `pt` takes in `pt-BR`."""
    media_types: tuple[tuple[str, int], ...]
    years: tuple[tuple[int, int], ...]
    sites: tuple[tuple[str, int], ...]
    """The 50 commonest."""
    collections: tuple[tuple[str, int], ...] = ()
    months: tuple[tuple[str, int], ...] = ()
    """Of capture, as YYYY-MM. A month reaches versions, so a URL may count in several."""
    capture_years: tuple[tuple[int, int], ...] = ()
    parts: tuple[tuple[Place, int], ...] = ()
    """The next level down from the filter `place`, or from the world: countries, regions or towns."""
    wholes: tuple[tuple[Place, int], ...] = ()
    """The scopes that lie in none of the `parts`, such as a country as a whole, each without what lies in it."""
    towns: tuple[tuple[Place, int], ...] = ()
    """The 200 commonest towns, districts and features within the filter `place`. A city holds its quarters."""


@dataclass(frozen=True)
class SearchResults:
    """One page of hits, the best first."""

    total: int
    """The hits on all pages."""
    hits: tuple[Hit, ...]
    place: Place | None = None
    """The place that the filter `place` was taken to mean."""
    notes: tuple[str, ...] = ()
    """Sentences to show with the hits, such as that no document has all of the words."""
    counts: Counts | None = None
    namesakes: tuple[Place, ...] = ()
    """Other places of that name, which have documents that `place` does not."""
