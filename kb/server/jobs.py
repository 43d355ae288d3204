"""What the server asks of a worker, and what the worker replies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, NamedTuple, Protocol

from kb.maintenance.updates import Dataset
from kb.results.refusal import Refusal
from kb.store.base import Store


def out_of_memory(memory: int) -> Refusal:
    return Refusal(503, f"stopped at the memory cap of {memory} MB: narrow the request, or raise --memory")


@dataclass(frozen=True)
class Query:
    text: str
    base_iri: str
    accept: str
    dataset: Dataset | None = None
    claims: bool = False
    for_spreadsheets: bool = False
    """Whether CSV guards against formulas, and so is not exact."""


@dataclass(frozen=True)
class Task:
    """Reading for a web page that may take any time or memory."""

    write: Callable[[Store, IO[bytes]], None]
    media_type: str


@dataclass(frozen=True)
class Update:
    text: str
    base_iri: str
    dataset: Dataset | None = None


@dataclass(frozen=True)
class ReadGraph:
    graph: str
    accept: str
    headers_only: bool


@dataclass(frozen=True)
class WriteGraph:
    graph: str
    content_type: str
    body: bytes
    base_iri: str
    replace: bool


@dataclass(frozen=True)
class DropGraph:
    graph: str


Write = Update | WriteGraph | DropGraph
Job = Query | Task | ReadGraph | Write


class Head(NamedTuple):
    """The status and media type of a response, sent once a query has its first row or has ended."""

    status: int
    media_type: str | None = None


class Output(Protocol):
    """Where a job's replies go."""

    def start(self, head: Head) -> None: ...

    def write(self, data: bytes) -> int: ...

    def flush(self) -> None: ...
