"""A URL over time."""

from datetime import date
from typing import TYPE_CHECKING

from kb.api.handle import Handle

if TYPE_CHECKING:
    from kb.results.captures import CaptureInfo, Diff, Snapshot


class History(Handle):
    """A URL over time. A time is a year, month, day or moment, and stands for the last page captured by its end."""

    def captures(self, url: str) -> "list[CaptureInfo]":
        """A URL's captures, oldest first: where each is, which one is described, and where the text changed."""
        from kb.reading.timeline import Timeline

        with self._reading() as store:
            return Timeline(store, url).captures

    def show(self, url: str, at: str | date | None = None) -> "Snapshot":
        """A page's title and main text at a time, or else as the store describes it. A version's IRI gives both."""
        from kb.reading.timeline import Timeline

        with self._reading() as store:
            return Timeline.of_page(store, url).snapshot(at)

    def raw(self, url: str, at: str | date | None = None) -> bytes:
        """The bytes of the capture that `show` gives, from its archive, with HTTP's codings undone."""
        from kb.reading.timeline import Timeline

        with self._reading() as store:
            return Timeline.of_page(store, url).raw(at)

    def diff(self, url: str, before: str | date | None = None, after: str | date | None = None) -> "Diff":
        """What changed in a page's main text between two times, by default between the last two that differ."""
        from kb.reading.timeline import Timeline

        with self._reading() as store:
            return Timeline.of_page(store, url).diff(before, after)
