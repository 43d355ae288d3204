"""SPARQL files that users run by name. A file's first line is a comment that says what it answers."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def saved_queries() -> Mapping[str, str]:
    """The text of each saved query, by name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.rq"))}


@cache
def table_queries() -> Mapping[str, str]:
    """The text of the query that defines each table, by name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("tables/*.rq"))}
