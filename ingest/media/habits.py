"""What a site's own files have shown about its URLs, which outweighs the shipped priors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ingest.media.names import BY_EXTENSION
from ingest.media.prediction import Chances, Cues, chances, read_cues
from ingest.urls import split_url

_IDENTIFIER = re.compile(r"\d{3,}|[0-9a-f-]{16,}")
_VARYING_VALUE = re.compile(r"=[^&=\d]*+\d[^&]*+")
_DEEPEST_FOLDER = 32
# As how many files the estimate so far counts, against those of nearby families and those of the family itself.
_WEIGHT_AGAINST_NEARBY = 2
_WEIGHT_AGAINST_OWN = 1


class Family(NamedTuple):
    """URLs that are likely to share a type: they have the same cues and lie in the same folder of a host."""

    cues: Cues
    folder: tuple[str, ...]
    """It starts with the host."""

    def ancestors(self) -> Iterator["Family"]:
        """The same cues in this folder and in each one above it, nearest first."""
        return (Family(self.cues, self.folder[:length]) for length in range(len(self.folder), 0, -1))


@lru_cache(maxsize=4096)
def family_of(url: str, position: str | None = None, header: str | None = None) -> Family:
    """Where a query or a fixed name after an identifier picks the file, it counts as the folder.

    So `/get?as=pdf&id=1` and `/get?as=pdf&id=2` are one family, as are `/item/101/full` and `/item/102/full`.
    """
    cues = read_cues(url, position, header)
    host, path, query = split_url(url)
    *folder, name = (host + path).rstrip("/").split("/") if path.strip("/") else (host, "")
    if query and cues.extension not in BY_EXTENSION:
        folder += [re.sub(r"\d+", "*", name), "?" + _VARYING_VALUE.sub("=*", query)]
    elif len(folder) > 1 and _IDENTIFIER.fullmatch(folder[-1]) and name.isalpha():
        folder[-1:] = ["*", name]
    return Family(cues, tuple(folder[:_DEEPEST_FOLDER]))


class Habits:
    """The true types of each family's files. What is learnt does not depend on the order of learning."""

    def __init__(self) -> None:
        self._own: dict[Family, Counter[str]] = {}
        self._nearby: defaultdict[Family, Counter[str]] = defaultdict(Counter)
        self._files_below: Counter[Family] = Counter()

    def learn(self, family: Family, media_type: str) -> None:
        seen = self._own.setdefault(family, Counter())
        for ancestor in family.ancestors():
            self._files_below[ancestor] += 1
            # A family tells its neighbours of each type once, so that one large folder does not speak for the site.
            self._nearby[ancestor][media_type] += media_type not in seen
        seen[media_type] += 1

    def seen(self, family: Family) -> Counter[str]:
        return self._own.get(family) or Counter()

    def files_alike(self, family: Family) -> int:
        """How many files have been seen in the largest tree of folders around a family that has shown one type."""
        pure = (ancestor for ancestor in family.ancestors() if len(self._nearby.get(ancestor, ())) == 1)
        return max((self._files_below[ancestor] for ancestor in pure), default=0)

    def chances(self, family: Family) -> Chances:
        """The priors, corrected by the nearest families that are known, then by the family's own files."""
        estimate = chances(family.cues)
        if nearby := next(filter(None, map(self._nearby.get, family.ancestors())), None):
            estimate = _corrected(estimate, nearby, _WEIGHT_AGAINST_NEARBY)
        own = self.seen(family)
        return _corrected(estimate, own, _WEIGHT_AGAINST_OWN) if own else estimate


def _corrected(estimate: Chances, counts: Counter[str], weight: float) -> Chances:
    """The mean of a Dirichlet posterior."""
    total = counts.total() + weight
    corrected = {name: chance * weight / total for name, chance in estimate.items()}
    for name, count in counts.items():
        corrected[name] = corrected.get(name, 0) + count / total
    return corrected
