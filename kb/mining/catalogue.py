"""The installed miners, their settings, and the order in which they run."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from kb.mining.order import in_order
from miners.base import Miner
from ontology.errors import Error
from ontology.namespaces import CORE_GRAPHS, GRAPH

ENTRY_POINT_GROUP = "webcat_kb.miners"
DEFAULT_MINERS = ("language", "places", "entities", "geo", "duplicates", "nepotism", "rank")

Settings = Mapping[str, Mapping[str, Any]]

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


class Catalogue:
    """Miners by name: those of the entry points, and any classes that a program hands in."""

    def __init__(self, settings: Settings, extra: Iterable[type[Miner]] = ()) -> None:
        self._entry_points = {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}
        self._classes = {_checked(miner, repr(miner)).name: miner for miner in extra}
        self.settings = settings
        for name in settings:
            self.create(name)

    @property
    def names(self) -> list[str]:
        return sorted({*self._entry_points, *self._classes})

    def load(self, name: str) -> type[Miner]:
        if name not in self._classes:
            if name not in self._entry_points:
                hint = "".join(f" (did you mean {close}?)" for close in get_close_matches(name, self.names, n=1))
                raise Error(f"no miner is named {name!r}{hint}; the miners are: {', '.join(self.names)}")
            point = self._entry_points[name]
            try:
                loaded = point.load()
            except Exception as error:
                raise Error(f"the miner {name} cannot be loaded from {point.value}: {error!r}") from None
            if _checked(loaded, point.value).name != name:
                raise Error(f"the entry point {name} leads to a miner named {loaded.name}: give both the same name")
            self._classes[name] = loaded
        return self._classes[name]

    def create(self, name: str, last_settings: Mapping[str, Any] | None = None) -> Miner:
        """A miner with the settings that were given for it, or else with `last_settings`."""
        miner = self.load(name)
        last = {key: value for key, value in (last_settings or {}).items() if key in miner.defaults}
        given = self.settings.get(name, last)
        return miner({key: _typed(f"{name}.{key}", value, miner.defaults.get(key)) for key, value in given.items()})

    def in_order(self, names: Iterable[str]) -> list[str]:
        """The miners, each after those that it needs."""
        return in_order(names, lambda name: self.load(name).needs, "miners")

    def needs_of(self, name: str) -> list[str]:
        """All that a miner needs, directly or not."""
        return sorted(self.in_order([name])[:-1])


def check_name(name: str, source: str) -> None:
    """Refuse a name of a miner or rule that cannot end the IRI of its graph."""
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise Error(f"{source}: the name {name!r} may hold only letters, digits, '_', '-' and '.'")
    if GRAPH + name in CORE_GRAPHS:
        raise Error(f"{source}: the name {name!r} is that of one of the store's own graphs; choose another")


def read_settings(path: Path) -> dict[str, dict[str, Any]]:
    """A TOML file with one table for each miner."""
    from ingest.encoding import decode

    try:
        settings = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise Error(f"cannot read the settings in {path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise Error(f"{path} is not valid TOML: {error}") from None
    for key, table in settings.items():
        if not isinstance(table, dict):
            raise Error(f"{path}: put {key} under its miner's name, such as [language]")
    return settings


def _checked(miner: Any, source: str) -> type[Miner]:
    if not (isinstance(miner, type) and issubclass(miner, Miner)):
        raise Error(f"{source} is not a subclass of kb.Miner")
    for attribute in ("name", "writes"):
        if not isinstance(getattr(miner, attribute, None), str):
            raise Error(f"the miner {source} has no `{attribute}`")
    if isinstance(miner.needs, str):
        raise Error(f"the miner {source}: `needs` must be a tuple of names, such as ({miner.needs!r},)")
    check_name(miner.name, source)
    return miner


def _typed(name: str, value: Any, default: Any) -> Any:
    """A setting's value in its default's type. A flag gives every value as text."""
    wanted = type(default)
    try:
        if default is None or type(value) is wanted:
            return value
        if isinstance(value, Path) and wanted is str:
            return str(value)
        if isinstance(value, str) or (type(value), wanted) == (int, float):
            return _TRUTH[str(value).lower()] if wanted is bool else wanted(value)
    except (KeyError, ValueError):
        pass
    raise Error(f"the setting {name} must be {_TYPE_NAMES.get(wanted, wanted.__name__)}, not {value!r}")
