"""Which of a table's columns holds which field of a document."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from unicodedata import normalize

from ontology.errors import Error

FIELDS = ("url", "id", "text", "html", "title", "authors", "issued", "language", "captured")


def checked(chosen: Mapping[str, str]) -> dict[str, str]:
    """The user's headings by field. A field may go by any of its usual headings, such as `author` or `date`."""
    columns = {}
    for name, heading in chosen.items():
        field = _usual().get(folded(name), ("", 0))[0]
        if not field or not heading.strip():
            raise Error(f"{name}={heading} chooses no column. Write FIELD=HEADING, with one of: {', '.join(FIELDS)}.")
        columns["issued" if field == "date" else field] = heading
    return columns


def match(headings: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The heading of each field that has one: as chosen, or else the most usual."""
    return dict(_match(tuple(headings), tuple(chosen.items())))


@lru_cache(maxsize=256)
def _match(headings: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> dict[str, str]:
    found = {}
    for field, wanted in chosen:
        if same := [one for one in headings if one == wanted] or [h for h in headings if folded(h) == folded(wanted)]:
            found[field] = same[0]
    settled = {field for field, _ in chosen}
    if settled & {"text", "html"}:
        settled |= {"text", "html"}
    free = [heading for heading in headings if heading not in found.values() and folded(heading) in _usual()]
    for heading in sorted(free, key=lambda heading: _usual()[folded(heading)]):
        if (field := _usual()[folded(heading)][0]) not in settled:
            found.setdefault(field, heading)
    return found


def has_text(fields: Mapping[str, str]) -> bool:
    return "text" in fields or "html" in fields


@lru_cache(maxsize=1024)
def folded(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFKD", heading[:200]).casefold()) or heading


@cache
def _usual() -> dict[str, tuple[str, int]]:
    """The field and rank of each usual heading."""
    table = tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
    return {folded(name): (field, rank) for field, names in table.items() for rank, name in enumerate(names)}
