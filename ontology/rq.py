"""SPARQL that is kept in `.rq` files."""

from functools import cache
from pathlib import Path


@cache
def rq(module_file: str, name: str) -> str:
    """The text of the file `NAME.rq` that sits beside a module, as in `rq(__file__, "mentions")`."""
    return (Path(module_file).parent / f"{name}.rq").read_text(encoding="utf-8")
