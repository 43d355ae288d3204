"""What the user asks of an extraction."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest.converters.registry import Given
from ingest.limits import Limits

FORMATS = ("parquet", "nquads")


@dataclass(frozen=True)
class Options:
    folder: Path
    format: str
    limits: Limits
    settings: Mapping[str, Mapping[str, Any]]
    converters: Given = ()
