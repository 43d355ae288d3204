"""Checks of a saved query's parameters, so that a mistyped value gives an error and not an empty answer."""

import logging
import math
import re
from collections.abc import Callable, Mapping

from kb.reading.querying import with_parameters
from kb.store.base import Answer, Store
from ontology.errors import QueryError
from ontology.namespaces import CORE_GRAPHS, GRAPH
from ontology.rq import rq
from ontology.values import IRI

_log = logging.getLogger("kb")

_RANGES = {
    "lat": (-90, 90, "a latitude from -90 to 90"),
    "lon": (-180, 180, "a longitude from -180 to 180"),
    "km": (0, math.inf, "a number of kilometres, from 0 up"),
    "min_confidence": (0, 1, "a number from 0 to 1"),
}


def checked(parameters: Mapping[str, object], ask: Callable[[str], Answer], store: Store | None) -> dict[str, object]:
    """The parameters as the saved queries need them. A name has the same meaning in every saved query."""
    values = dict(parameters)
    for name, value in parameters.items():
        if name in _RANGES:
            values[name] = _number(name, str(value))
        elif name == "currency":
            values[name] = _currency(str(value))
        elif name == "place":
            values[name] = _places(value if isinstance(value, IRI) else str(value).strip(), ask, store)
    return values


def warn_if_unmined(query: str, store: Store) -> None:
    """Warn if the query reads miners' graphs and the store has none of them."""
    names = {name for name in re.findall(r"GRAPH graph:(\w+)", query) if GRAPH + name not in CORE_GRAPHS}
    if names and {GRAPH + name for name in names}.isdisjoint(store.own_graphs()):
        _log.warning("the query reads the results of a miner that has not run: `kb mine --miner %s`", min(names))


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


def _places(place: str, ask: Callable[[str], Answer], store: Store | None) -> str | list[IRI]:
    """The name or IRI itself if `graph:ontology` has it, or else the places that the gazetteer gives for it."""
    if ask(with_parameters(rq(__file__, "has_place"), {"place": place})):
        return place
    from kb.reading.places import look_up

    if found := look_up(store, place):
        return [IRI(known.iri) for known in found]
    raise QueryError(f"no place is called {place!r}: give a name, a code such as PT or PT-13, or a place's IRI")
