"""What every part of the API shares: where the store is, and how it is opened."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ontology.errors import StoreError

if TYPE_CHECKING:
    from kb.store.base import Store


def listed(given: str | Iterable[str]) -> list[str]:
    """Where an argument takes several strings, one alone will do."""
    return [given] if isinstance(given, str) else list(given)


class Handle:
    """A store's address."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._location = os.fspath(path)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._location!r})"

    def _local(self, action: str) -> Path:
        """The store's folder, for what only an embedded store can do."""
        from kb.store import is_remote

        if is_remote(self._location):
            raise StoreError(f"cannot {action} the remote store at {self._location}: use its server's own tools")
        return Path(self._location)

    def _folder(self, name: str) -> Path:
        """Where files that go with the store are kept: in its folder, or for a remote store in the user's cache."""
        from kb.store import is_remote
        from ontology.values import digest

        if not is_remote(self._location):
            return Path(self._location, name)
        from platformdirs.unix import Unix

        return Unix("webcat-kb").user_cache_path / digest(self._location) / name

    def _reading(self) -> "Store":
        from kb.store import open_reader

        return open_reader(self._location)

    @contextmanager
    def _writing(self, *, create: bool = False) -> Iterator["Store"]:
        from kb.commit.ontology import keep_ontology_current
        from kb.store import open_writer

        with open_writer(self._location, create=create) as store:
            keep_ontology_current(store)
            yield store
