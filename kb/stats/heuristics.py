"""The tables of "Four Heuristics to Guide Structured Content Crawling", for the documents of a store."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

from ingest.media.names import HTML, folded, top_level
from ingest.media.prediction import Cues, chances, likeliest, read_cues
from kb.export.tables import Table
from kb.reading.selected import Selected
from kb.stats.shares import commonest, percent, top_level_domain
from kb.store.base import Store
from kb.store.batching import batches
from ontology.namespaces import DCTERMS, KB
from ontology.values import IRI, Row

_DOCUMENTS = "SELECT * { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:format ?format ; kb:size ?size } }"
_HEADERS = """
SELECT * { VALUES ?doc {}
    GRAPH graph:captures { ?doc kb:sourceCapture|kb:originalCapture ?capture . ?capture kb:servedType ?header } }"""
_REFERRED = "SELECT * { VALUES ?doc {} VALUES ?refers {} FILTER EXISTS { GRAPH graph:parser { ?from ?refers ?doc } } }"
_LINKS = """
SELECT ?doc (COUNT(*) AS ?links) { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?to } } GROUP BY ?doc"""
_STATUSES = "SELECT ?status { VALUES ?capture {} GRAPH graph:captures { ?capture kb:httpStatus ?status } }"

# The position for which each of the parser's properties stands. Of several links to a document, the first here counts.
_POSITIONS = {
    IRI(KB + "imageUrl"): "img@src",
    IRI(KB + "script"): "script@src",
    IRI(KB + "styleSheet"): "link[rel=stylesheet]@href",
    IRI(KB + "embed"): "embed@src",
    IRI(KB + "describedBy"): "link[rel=meta]@href",
    IRI(DCTERMS + "references"): "a@href",
    IRI(KB + "alternate"): "link[rel=alternate]@href",
}
_CUE_NAMES = ("H1 extension", "H2 path token", "H3 header", "H4 link position", "all before the request", "all four")


@dataclass
class _Corpus:
    cases: Counter[tuple[Cues, str]] = field(default_factory=Counter)
    """Documents by their cues and their true type."""
    sizes: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    links: int = 0
    """The number of links in the HTML pages."""

    def types(self, grouped: Callable[[str], str] = str) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (_, media_type), count in self.cases.items():
            counts[grouped(media_type)] += count
        return counts


def tables(selected: Selected) -> list[Table]:
    """The corpus, then each cue's precision and recall in percent. A share of nothing is None."""
    corpus = _read(selected)
    types, domains = corpus.types(), Counter[str]()
    for host, count in corpus.hosts.items():
        domains[top_level_domain(host)] += count
    statuses = Counter(row["status"] for row in selected.rows(_STATUSES))
    size = [
        ("documents", types.total()),
        ("bytes", corpus.sizes.total()),
        ("hosts", len(corpus.hosts.keys() - {""})),
        ("HTML pages", types[HTML]),
        ("links per page", round(corpus.links / types[HTML], 1) if types[HTML] else None),
    ]
    typed = [(*row, corpus.sizes[row[0]]) for row in commonest(types)]
    return [
        Table("Corpus", ("measure", "value"), size),
        Table("Status codes", ("status", "captures", "%"), commonest(statuses)),
        Table("Top-level domains", ("domain", "documents", "%"), commonest(domains)),
        Table("Media types", ("type", "documents", "%", "bytes"), typed),
        _scores("Cues by top-level type", corpus, top_level),
        _scores("Cues by media type", corpus, str),
        _values("Path tokens", "token", corpus),
        _values("Link positions", "position", corpus),
    ]


def _read(selected: Selected) -> _Corpus:
    corpus, store = _Corpus(), selected.store
    for batch in batches(selected.rows(_DOCUMENTS)):
        for row, cues in _with_cues(store, batch):
            media_type = folded(row["format"]) or row["format"]
            corpus.cases[cues, media_type] += 1
            corpus.sizes[media_type] += row["size"]
            corpus.hosts[urlsplit(row["doc"]).hostname or ""] += 1
        pages = [row["doc"] for row in batch if row["format"] == HTML]
        corpus.links += sum(row["links"] for row in store.select(_LINKS, doc=pages))
    return corpus


def _with_cues(store: Store, batch: list[Row]) -> Iterator[tuple[Row, Cues]]:
    urls = [row["doc"] for row in batch]
    headers = {row["doc"]: row["header"] for row in store.select(_HEADERS, doc=urls)}
    referred = {(row["doc"], row["refers"]) for row in store.select(_REFERRED, doc=urls, refers=_POSITIONS)}
    for url, row in zip(urls, batch, strict=True):
        position = next((position for refers, position in _POSITIONS.items() if (url, refers) in referred), None)
        yield row, read_cues(url, position, headers.get(url))


@cache
def _pointed_at(cues: Cues) -> str | None:
    """The type that gains most from a cue, as `/video/` points at video although most such URLs are pages."""
    before, after = chances(Cues()), chances(cues)
    return max(before, key=lambda name: after[name] - before[name]) if any(cues) else None


def _predictions(cues: Cues) -> tuple[str | None, ...]:
    """The type that each of `_CUE_NAMES` predicts, or None where the cue is absent."""
    return (
        _pointed_at(Cues(extension=cues.extension.strip("/"))),
        _pointed_at(Cues(token=cues.token)),
        cues.header or None,
        _pointed_at(Cues(position=cues.position)),
        likeliest(chances(cues._replace(header=""))).media_type,
        likeliest(chances(cues)).media_type,
    )


def _scores(title: str, corpus: _Corpus, grouped: Callable[[str], str]) -> Table:
    predicted, right = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (cues, media_type), count in corpus.cases.items():
        for cue, prediction in zip(_CUE_NAMES, _predictions(cues), strict=True):
            if prediction:
                predicted[cue, grouped(prediction)] += count
                right[cue, grouped(prediction)] += count * (grouped(prediction) == grouped(media_type))
    rows = [
        (cue, name, count, percent(right[cue, name], predicted[cue, name]), percent(right[cue, name], count))
        for cue in _CUE_NAMES
        for name, count, _ in commonest(corpus.types(grouped))
    ]
    return Table(title, ("cue", "type", "documents", "precision %", "recall %"), rows)


def _values(title: str, cue: str, corpus: _Corpus) -> Table:
    """For each common value of one cue, how well it tells the top-level type that it points at."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (cues, media_type), count in corpus.cases.items():
        if value := getattr(cues, cue):
            found[value][top_level(media_type)] += count
    totals, rows = corpus.types(top_level), []
    for value, count, _ in commonest(Counter({value: types.total() for value, types in found.items()})):
        name = top_level(_pointed_at(Cues(**{cue: value})) or "")
        right = found[value][name]
        rows.append((value, name, count, percent(right, count), percent(right, totals[name])))
    return Table(title, (cue, "type", "documents", "precision %", "recall %"), rows)
