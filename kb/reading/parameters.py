"""A query's parameters and selection, checked so that a mistyped value gives an error and not an empty answer."""

import logging
import math
import re
from collections.abc import Mapping

from kb.commit.marks import pending_lists, registered_miners
from kb.reading.criteria import interpret
from kb.reading.querying import with_parameters
from kb.reading.selected import Selected, StoreCatalogue
from kb.reading.selection import Selection
from kb.store.base import Store
from kb.store.sparql import MAX_CHARACTERS
from ontology.errors import QueryError
from ontology.namespaces import CORE_GRAPHS, GRAPH
from ontology.values import IRI
from queries import saved_queries

_log = logging.getLogger("kb")

_RANGES = {
    "lat": (-90, 90, "a latitude from -90 to 90"),
    "lon": (-180, 180, "a longitude from -180 to 180"),
    "km": (0, math.inf, "a number of kilometres, from 0 up"),
    "min_confidence": (0, 1, "a number from 0 to 1"),
}
_SELECTION_LINE = re.compile(r"^.*# SELECTION \?(\w+)[ \t\r]*$", re.MULTILINE)


def prepared(text: str, parameters: Mapping[str, object], selected: Selected | None) -> str:
    """A query with its parameters set and its selection in place. For an endpoint, nothing is `selected`."""
    filled = with_parameters(text, parameters)
    if text in saved_queries().values():
        filled = with_parameters(text, checked(parameters, selected.store if selected else None))
        if selected:
            warn_if_unmined(text, selected.store)
        if selected and "place" in parameters:
            place = Selection(place=str(parameters["place"]).strip())
            for note in interpret(place, StoreCatalogue(selected.store)).notes:
                _log.warning("%s", note)
    return _with_selection(filled, selected) if selected and selected.selection else filled


def _with_selection(text: str, selected: Selected) -> str:
    """The query with the selected documents, or captures, in place of each line that ends in `# SELECTION ?name`."""
    if not _SELECTION_LINE.search(text):
        takers = ", ".join(name for name, saved in saved_queries().items() if _SELECTION_LINE.search(saved))
        raise QueryError(
            "this query takes no selection: give it a line `# SELECTION ?doc` where the documents belong, "
            f"or use one of: {takers}"
        )

    def values(line: re.Match[str]) -> str:
        iris = " ".join(f"<{iri}>" for iri in (selected.captures if line[1] == "capture" else selected.documents))
        # As a subquery, it is joined once. Oxigraph would try a long bare block on every row.
        return f"{{ SELECT DISTINCT ?{line[1]} {{ VALUES ?{line[1]} {{ {iris} }} }} }}"

    if len(filled := _SELECTION_LINE.sub(values, text)) > MAX_CHARACTERS:
        raise QueryError("the selection is too large for a query: narrow it, or use `kb table`, which has no limit")
    return filled


def checked(parameters: Mapping[str, object], store: Store | None) -> dict[str, object]:
    """The parameters as the saved queries need them. A name has the same meaning in every saved query."""
    values = dict(parameters)
    for name, value in parameters.items():
        if name in _RANGES:
            values[name] = _number(name, str(value))
        elif name == "currency":
            values[name] = _currency(str(value))
        elif name == "place":
            values |= _area(str(value).strip(), store)
    return values


def missing_miner(query: str, store: Store) -> str | None:
    """A miner to run, if the query reads miners' graphs and none of them has finished a run in this release."""
    names = {name for name in re.findall(r"GRAPH graph:(\w+)", query) if GRAPH + name not in CORE_GRAPHS}
    if not names:
        return None
    rules = (name for name, (kind, _) in registered_miners(store).items() if kind == "rule")
    return min(names) if names.isdisjoint({*pending_lists(store), *rules}) else None


def warn_if_unmined(query: str, store: Store) -> None:
    if miner := missing_miner(query, store):
        _log.warning("the query reads a miner that has not run to its end in this release: `kb mine --miner %s`", miner)


def _number(name: str, text: str) -> float:
    least, most, meaning = _RANGES[name]
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and least <= number <= most):
        hint = ": write one number, with a point before its decimals" if "," in text else ""
        raise QueryError(f"{name} must be {meaning}, not {text!r}{hint}")
    return number


def _currency(text: str) -> str:
    from babel.numbers import is_currency

    if not is_currency(code := text.strip().upper()):
        raise QueryError(f"currency must be an ISO 4217 code, such as EUR or USD, not {text!r}")
    return code


def _area(text: str, store: Store | None) -> dict[str, object]:
    """The parameters `place` and `around` for a name, code or IRI, which means what it does in a selection."""
    from kb.reading.places import areas_named

    if not (areas := areas_named(store, text)):
        raise QueryError(f"no place is called {text!r}: give a name, a code such as PT or PT-13, or a place's IRI")
    return {"place": IRI(areas[0].place.iri), "around": list(map(IRI, sorted(areas[0].around)))}
