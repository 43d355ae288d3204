"""The places of the ontology."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.results.progress import Progress

if TYPE_CHECKING:
    from ontology.place import Place


class Geography(Handle):
    """The places of the ontology."""

    def find_places(self, name: str) -> "list[Place]":
        """The places that have this name, IRI, GeoNames id or code (`PT`, `PT-13`, `PT.17`), the likeliest first.

        Case and accents make no difference to a name, and commas narrow it down: "Paris, Texas". It searches the
        whole gazetteer, which needs no store, and the places that were added to the store.
        """
        from kb.reading.places import look_up
        from kb.store import is_remote

        if not is_remote(self._location) and not any(Path(self._location).glob("*")):
            return look_up(None, name)
        with self._reading() as store:
            return look_up(store, name)

    def load_gazetteer(self, *, progress: Progress | None = None) -> int:
        """Put every place of the gazetteer in `graph:ontology`, for queries, and return their number.

        The miners do not need this: they find the same places without it.
        """
        from kb.maintenance.gazetteer import load_gazetteer

        with self._writing(create=True) as store:
            return load_gazetteer(store, progress or (lambda line: None))

    def add_places(self, path: str | os.PathLike[str], *, progress: Progress | None = None) -> int:
        """Add the places of a GeoNames dump or a Turtle file, and return their number.

        A place that is already there is replaced. The next `mine` looks for the places in every document.
        """
        from kb.maintenance.gazetteer import add_user_places

        with self._writing(create=True) as store:
            return add_user_places(store, Path(path), progress or (lambda line: None))
