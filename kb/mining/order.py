"""The order in which miners, and rules, run."""

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from ontology.errors import Error


def in_order(names: Iterable[str], needs_of: Callable[[str], Iterable[str]], kind: str) -> list[str]:
    """The names in the order given, each preceded by all that it needs."""
    order: list[str] = []
    for name in names:
        needs, reached = {}, [name]
        for each in reached:
            needs[each] = tuple(needs_of(each))
            reached += (need for need in needs[each] if need not in reached)
        try:
            order += (each for each in TopologicalSorter(needs).static_order() if each not in order)
        except CycleError as error:
            raise Error(f"{kind} need each other in a cycle: {' -> '.join(reversed(error.args[1]))}") from None
    return order
