"""The languages of a store's documents that a miner does not serve."""

from collections import Counter
from collections.abc import Callable

from miners.base import Reader
from ontology.rq import rq

_LANGUAGES = rq(__file__, "languages")


def lacking(store: Reader, is_served: Callable[[str], bool]) -> str:
    """The other languages' codes, commonest first, with their numbers of documents: "ja (12), pl (3)"."""
    counts: Counter[str] = Counter()
    for row in store.select(_LANGUAGES):
        if not is_served(row["language"]):
            counts[row["language"].partition("-")[0]] += row["documents"]
    return ", ".join(f"{code} ({count:,})" for code, count in sorted(counts.items(), key=lambda item: (-item[1], item)))
