"""A hint for Oxigraph's query planner, which changes no answer.

Inside another OPTIONAL, Oxigraph 0.5 runs `OPTIONAL { ?place wgs84:lat ?lat ; wgs84:long ?lon }` as a hash join, and
builds the hash table again for every row, so each row costs a scan of all places. `LATERAL { OPTIONAL { ... } }` looks
the row's place up instead. Oxigraph may then pass in values from further out as well, so the two mean the same only
where the OPTIONAL is well designed (Pérez, Arenas and Gutierrez): all that it shares with the rest of the pattern is
bound by the triple patterns before it in its own group.
"""

from collections import Counter
from collections.abc import Iterator

from kb.store.patterns import Block, Edit, Group, UnreadableError, as_lookup, edited, read_query, variables


def with_lookups(query: str) -> str:
    """The query with LATERAL around each well-designed OPTIONAL of triple patterns that lies within another."""
    if query.upper().count("OPTIONAL") < 2:
        return query
    try:
        whole = read_query(query)
    except UnreadableError:
        return query
    uses = Counter(name for part in whole.parts for name in _variables_in(query, part))
    return edited(query, _lookups(query, whole, uses, is_optional=False))


def _lookups(query: str, group: Group, uses: Counter[str], *, is_optional: bool) -> Iterator[Edit]:
    bound: set[str] = set()
    for part in group.parts:
        if isinstance(part, Block):
            bound.update(_variables_in(query, part))
        elif is_optional and part.keyword == "OPTIONAL" and part.is_basic and not part.words:
            own = Counter(_variables_in(query, part))
            if all(name in bound or uses[name] == count for name, count in own.items()):
                yield from as_lookup(part)
        elif part.keyword != "SERVICE":  # another server may not know LATERAL
            yield from _lookups(query, part, uses, is_optional=is_optional or part.keyword == "OPTIONAL")


def _variables_in(query: str, part: Block | Group) -> list[str]:
    ranges = part.ranges if isinstance(part, Block) else [(part.start, part.end)]
    return [name for start, end in ranges for name in variables(query[start:end])]
