"""Removing documents with their history and all that was mined from them."""

import logging
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from ingest.urls import domains, typed_url
from kb.commit.marks import registered_miners
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.reading.describing import as_url
from kb.reading.selected import Selected
from kb.results.progress import Progress, Step
from kb.results.removal import Removal
from kb.store.base import Store
from kb.store.batching import batches
from miners.shared.documents import stored, versions_of
from miners.shared.links import routes
from ontology.errors import Error
from ontology.namespaces import CAPTURES_GRAPH, GRAPH, RUNS_GRAPH, short_graph_name
from ontology.rq import rq
from ontology.values import IRI

_URLS_IN_BATCH = 500
_CAPTURES = "SELECT ?url ?capture { VALUES ?url {} GRAPH graph:captures { ?capture kb:captureOf ?url } }"
_FAILURES = "SELECT ?url ?failure { VALUES ?url {} GRAPH graph:runs { ?failure kb:failedOn ?url } }"
_URLS_HOLDING = rq(__file__, "urls-holding")

_log = logging.getLogger("kb")


def urls_to_remove(store: Store, urls: Iterable[str], sites: Iterable[str]) -> list[IRI]:
    """The captured or failed URLs that are meant. If one is unknown it may be mistyped, so nothing is removed."""
    named = {as_url(url): url for url in urls}
    known = {row["url"] for query in (_CAPTURES, _FAILURES) for row in store.select(query, url=named)}
    if unknown := named.keys() - known:
        raise Error(
            f"the store has nothing at {named[min(unknown)]}, so nothing was removed (a whole site takes --site)"
        )
    doomed = set(named).union(*(_urls_of_site(store, name) for name in sites))
    for url, *onward in routes(store, named).values():
        if onward and onward[0] not in doomed:
            _log.warning("%s was a redirect to %s, which stays", url, onward[0])
    return sorted(doomed)


def plan_removal(selected: Selected) -> Removal:
    """A selection by collection or day takes only its own captures, and a URL goes with its last one."""
    store, urls = selected.store, selected.urls
    rows = (row for some in batches(urls) for row in store.select(_CAPTURES, url=some))
    staying = {row["url"] for row in rows if row["capture"] not in selected.captures}
    documents = {doc for some in batches(urls) for doc in stored(store, some)}
    return Removal(
        documents=tuple(sorted(documents - staying)),
        kept=tuple(sorted(documents & staying)),
        urls=tuple(url for url in urls if url not in staying),
        captures=len(selected.captures),
        single_captures=tuple(capture for capture, url in selected.captures.items() if url in staying),
    )


def front_page(name: str) -> str:
    """The front page of a site to remove. With a path, it may have been meant as less than the site."""
    url = typed_url(name) or ""
    parts = urlsplit(url)
    if not parts.hostname or parts.path != "/" or parts.query:
        raise Error(f"{name!r} is not a site, so nothing was removed: give a host with no path, such as example.org")
    return url


def _urls_of_site(store: Store, name: str) -> set[IRI]:
    """A host's URLs and its subdomains'. Those of a public suffix, such as `co.uk`, are sites of their own."""
    wanted = urlsplit(url := front_page(name))
    host = domains(url)[0]
    found = {
        url
        for row in store.select(_URLS_HOLDING, text=[wanted.hostname])
        if host in domains(url := row["url"]) and wanted.port in (None, urlsplit(url).port)
    }
    if not found:
        raise Error(f"the store has nothing from the site {name}, so nothing was removed")
    return found


def graphs_to_remove(store: Store, names: Iterable[str]) -> list[str]:
    """The miners and rules whose graphs are named."""
    registered = registered_miners(store)
    miners = list(map(short_graph_name, names))
    if unknown := set(miners) - registered.keys():
        known = ", ".join(sorted(registered)) or "none"
        raise Error(f"no miner or rule wrote {min(unknown)!r}, so nothing was removed; their graphs are: {known}")
    return miners


def remove_graph(store: Store, miner: str) -> None:
    """Leave the store as if the miner or rule had never run."""
    revision, graph = Revision(store), GRAPH + miner
    revision.batch.removed_subjects[graph] |= {str(quad.subject)[1:-1] for quad in store.quads(graph)}
    revision.unregister(miner)
    revision.commit(Run("remove"), total=0)


def remove(store: Store, urls: Sequence[IRI], progress: Progress | None) -> int:
    """Returns the number of documents among the URLs."""
    run, count = Run("remove"), 0
    for start in range(0, len(urls), _URLS_IN_BATCH):
        some = urls[start : start + _URLS_IN_BATCH]
        count += len(stored(store, some))
        gone = {*some, *versions_of(store, some)}
        revision = Revision(store)
        for url in gone:
            revision.replace_description(url, b"")
        revision.retract(gone)
        removed_subjects = revision.batch.removed_subjects
        removed_subjects[RUNS_GRAPH] |= {row["failure"] for row in store.select(_FAILURES, url=gone)}
        removed_subjects[GRAPH + "corrections"] |= gone
        removed_subjects[CAPTURES_GRAPH] |= {*gone, *(row["capture"] for row in store.select(_CAPTURES, url=some))}
        revision.commit(run, total=count if start + len(some) == len(urls) else None)
        if progress:
            progress(Step(f"removing: {start + len(some):,} of {len(urls):,}", start + len(some), len(urls)))
    if count and (rules := [name for name, (kind, _) in registered_miners(store).items() if kind == "rule"]):
        _log.warning("to remove what these rules may have copied, run `kb mine`: %s", ", ".join(sorted(rules)))
    return count
