"""A batch of captures, parsed and mined in memory, as the rows or quads of a shard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ingest.capture import Capture, Unreadable
from kb.extracting.options import Options
from ontology.values import IRI

if TYPE_CHECKING:
    from datetime import datetime

    from kb.extracting.describing import Describer


class Page(NamedTuple):
    capture: Capture
    url: IRI
    time: "datetime"
    version: IRI


@dataclass
class Output:
    """What a batch adds to a shard."""

    counts: dict[str, int] = field(default_factory=dict)
    failures: list[Unreadable] = field(default_factory=list)
    documents: list[Sequence[Any]] = field(default_factory=list)
    links: list[Sequence[Any]] = field(default_factory=list)
    nquads: list[bytes] = field(default_factory=list)
    places: Mapping[str, bytes] = field(default_factory=dict)
    """The N-Quads of each place that is referred to."""


@dataclass(frozen=True)
class PageJob:
    """Only the process that runs it loads the parser and the miners."""

    options: Options

    @cached_property
    def _describer(self) -> "Describer":
        from kb.extracting.describing import Describer

        return Describer(self.options)

    def __call__(self, pages: Sequence[Page]) -> Output:
        return self._describer.describe(pages)
