"""Long lists of values, in pieces of a size that a query's `VALUES` block holds well."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """The values in lists. Past 1,000 values, Oxigraph's planner may scan a graph where it should look them up."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
