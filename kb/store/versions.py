"""Telling cheaply whether a store has changed."""

from contextlib import suppress
from pathlib import Path

from kb.store import folder, is_remote, open_reader
from ontology.values import digest

_RUNS = "SELECT ?run ?end { GRAPH graph:runs { ?run a kb:Run OPTIONAL { ?run prov:endedAtTime ?end } } }"
_SIZES = [f"SELECT (COUNT(*) AS ?size) {{ GRAPH graph:{name} {{ ?s ?p ?o }} }}" for name in ("captures", "runs")]


def store_version(location: str) -> str:
    """A text that is different after any commit that matters to a search."""
    if is_remote(location):
        return _remote_version(location)
    folder.check_version(Path(location))
    while snapshot := folder.newest(Path(location)):
        with suppress(FileNotFoundError):  # a writer has just put a newer one in its place
            # The time tells it from the commit of the same number in a backup that was copied over the store.
            return f"{snapshot.name} {snapshot.stat().st_mtime_ns}"
    return "empty"


def _remote_version(location: str) -> str:
    """A digest of a remote store's runs and, while one is under way, of the sizes of the graphs that it changes."""
    with open_reader(location) as store:
        runs = sorted((row["run"], row.get("end", "")) for row in store.select(_RUNS))
        is_under_way = not all(end for _, end in runs)
        return digest(runs, [next(store.select(query))["size"] for query in _SIZES if is_under_way])
