"""A default graph of several graphs as their merge, in which a triple counts once however many of them hold it.

Oxigraph 0.5 (oxigraph#1919) and Virtuoso match it once for each graph, so ten pages that state one fact give 1,000
rows for three patterns. So each triple pattern on the default graph becomes a SELECT DISTINCT of its own. A merged
copy of the claims would cost every ingest, and would not serve the graphs that a query names with FROM.
"""

from collections.abc import Iterable, Iterator, Set
from contextlib import suppress

from kb.store.patterns import (
    HIDDEN,
    Block,
    Edit,
    Group,
    Pattern,
    UnreadableError,
    as_lookup,
    edited,
    read_query,
    variables,
)
from kb.store.sparql import TOKEN, check_limits, is_valid
from ontology.errors import QueryError


def names_several_graphs(query: str) -> bool:
    """Whether the query has more than one FROM that is not FROM NAMED."""
    words = [token[0].upper() for token in TOKEN.finditer(query) if token.lastgroup == "word"]
    return words.count("FROM") - words.count("NAMED") > 1


def over_merge(query: str, *, lateral: bool) -> str:
    """The query, rewritten for the merge. With `lateral`, a pattern is looked up for each row rather than scanned."""
    with suppress(UnreadableError):
        whole = read_query(query)
        edits = list(_edits(whole, set(), counts=True, lateral=lateral))
        if not edits:
            return query
        if whole.keyword == "CONSTRUCT" and isinstance(where := whole.parts[0], Group):
            edits.append((whole.start, whole.start, f" {query[where.start : where.end]} "))
        check_limits(merged := edited(query, edits))
        if HIDDEN[1:] not in query and is_valid(query) and is_valid(merged):
            return merged
    if is_valid(query):
        raise QueryError("this query cannot be run on a merge of graphs: put spaces between its terms, or use GRAPH")
    return query  # a mistake is reported at its place in the user's own text


def _edits(group: Group, bound: set[str], *, counts: bool, lateral: bool) -> Iterator[Edit]:
    """`counts` is false where only the existence of a solution matters. `bound` only guides the order of lookups."""
    counts = counts or "SELECT" in group.words
    for part in group.parts:
        if isinstance(part, Block):
            if counts:
                yield *part.ranges[0], _distinct(part, bound, lateral=lateral)
                yield from ((*rest, " ") for rest in part.ranges[1:])
            bound.update(_variables(part.patterns))
        elif part.keyword not in ("GRAPH", "SERVICE"):
            is_lookup = lateral and counts and part.keyword == "OPTIONAL" and part.is_basic
            if is_lookup:
                yield from as_lookup(part)
            inner_counts = counts and part.keyword not in ("EXISTS", "MINUS")
            yield from _edits(part, set(bound) if is_lookup else set(), counts=inner_counts, lateral=lateral)
        else:
            bound.update(
                name for block in part.parts if isinstance(block, Block) for name in _variables(block.patterns)
            )


def _distinct(block: Block, bound: Set[str], *, lateral: bool) -> str:
    join = " LATERAL " if lateral else " "
    steps = []
    for pattern in _in_order(block.patterns, set(bound)):
        text, names = " ".join(pattern), " ".join(_variables([pattern]))
        steps.append(f"{join}{{ SELECT DISTINCT {names} {{ {text} }} }}" if names else f" FILTER EXISTS {{ {text} }}")
    shown = " ".join(name for name in _variables(block.patterns) if not name.startswith(HIDDEN))
    return f"{join}{{ SELECT {shown or HIDDEN} {{{''.join(steps)} }} }} "


def _in_order(patterns: list[Pattern], bound: set[str]) -> Iterator[Pattern]:
    """At each step the pattern that should match least, as Oxigraph's own planner guesses it."""
    left = {pattern: [set(variables(term)) for term in pattern] for pattern in patterns}

    def breadth(pattern: Pattern) -> tuple[bool, ...]:
        is_apart = bool(bound) and not any(names & bound for names in left[pattern])
        subject, predicate, value = (not names <= bound for names in left[pattern])
        return subject and value, is_apart, subject, value, predicate, pattern[1] in ("a", "rdf:type")

    while left:
        yield (best := min(left, key=breadth))
        bound.update(*left.pop(best))


def _variables(patterns: Iterable[Pattern]) -> list[str]:
    return list(dict.fromkeys(name for pattern in patterns for term in pattern for name in variables(term)))
