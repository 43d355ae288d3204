"""How much one document may cost. Past a limit it is recorded as failed, and the ingest goes on."""

import math
from dataclasses import dataclass

from ontology.errors import DocumentError, Error


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits for one document."""

    size: int = 100_000_000
    """Bytes of a file or a response."""
    decompressed: int = 500_000_000
    """Bytes that its compressed parts may grow to."""
    nesting: int = 500
    """Levels of nesting in HTML, XML or JSON."""
    seconds: float = 60
    """Time to parse it."""
    ocr_seconds: float = 1800
    """Time to read its scanned pages, apart from the time to parse it."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            kinds, wanted = ((int, float), "a number") if name.endswith("seconds") else ((int,), "a whole number")
            if isinstance(value, bool) or not isinstance(value, kinds):
                raise TypeError(f"The limit {name} must be {wanted}, not {value!r}.")
            if not 0 < value < math.inf:
                raise Error(f"The limit {name} must be {wanted} above 0, not {value}.")

    def check_size(self, size: int) -> None:
        if size > self.size:
            raise DocumentError("too large", f"more than {self.size:,} bytes; raise --max-size to read it")

    def check_decompressed(self, size: int) -> None:
        if size > self.decompressed:
            detail = f"grows to more than {self.decompressed:,} bytes; raise --max-decompressed to read it"
            raise DocumentError("too large", detail)

    def check_depth(self, depth: int) -> None:
        if depth > self.nesting:
            raise DocumentError("too deep", f"more than {self.nesting:,} levels; raise --max-nesting to read it")
