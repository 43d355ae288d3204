"""Where jobs run: in this machine's pool of processes, which the server uses too, or on a Dask cluster."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, TypeVar

from ontology.errors import Error

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers(Protocol):
    """Somewhere to run jobs: this machine's cores, or a cluster."""

    count: int
    can_open_store: bool

    def submit(self, job: Callable[[Item], Result], item: Item, seconds: float) -> "Future[Result]":
        """Run `job(item)`. A job is sent to each worker once, however many items it gets.

        The future raises `DocumentError` if the job failed, crashed or ran out of time.
        """
        ...

    def close(self) -> None: ...


def open_workers(count: int | None, scheduler: str | None = None) -> Workers:
    """A Dask cluster if a scheduler is named, or else local processes: by default, one for each core."""
    if scheduler:
        from kb.workers.cluster import Cluster

        return Cluster(scheduler)
    if count is not None and count < 1:
        raise Error(f"the number of workers must be at least 1, not {count}")
    from kb.workers.local import LocalWorkers

    return LocalWorkers(count or cores())


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
