"""Correcting scopes, and names that were taken for places."""

import os
from pathlib import Path

from kb.api.mining import Mining
from kb.results.correction import Correction
from kb.results.progress import Progress
from ontology.errors import Error


class Correcting(Mining):
    """Correcting scopes, and names that were taken for places."""

    def correct(
        self,
        url: str | None = None,
        *,
        place: str | None = None,
        no_place: bool = False,
        not_a_place: str | None = None,
        file: str | os.PathLike[str] | None = None,
        undo: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> list[Correction]:
        """Say that a document is about a `place` or `no_place`, or that a name is `not_a_place`; or `undo` that.

        `file` is a CSV of many. A place is whatever `find_places` takes. Scopes are then mined as far as they are
        pending, so the corrections are in effect on return. Returns those that were made or undone.
        """
        from kb.commit.marks import registered_miners
        from kb.maintenance import corrections
        from kb.maintenance.correction_sheet import Request, read_sheet

        if [url, not_a_place, file].count(None) != 2:
            raise Error("give one of a URL, a name that is not a place, and a file of corrections")
        if (place is not None) + no_place != (url is not None and not undo):
            raise Error("a URL takes one of --place, --no-place and --undo, and the first two need a URL")
        requests = [Request(url, place, not_a_place)] if file is None else read_sheet(Path(file))
        with self._writing() as store:
            done = (corrections.undo if undo else corrections.correct)(store, requests)
            last = registered_miners(store)
        miners = ["geo", *(["entities"] if "entities" in last and any(one.not_a_place for one in done) else [])]
        settings = {name: last[name].settings for name in ("language", "places", *miners) if name in last}
        self.mine(*miners, settings=settings, workers=workers, scheduler=scheduler, progress=progress)
        return done

    def corrections(self) -> list[Correction]:
        """The corrections in force: those of documents, then the names."""
        from kb.maintenance.corrections import read_corrections

        with self._reading() as store:
            return list(read_corrections(store).values())
