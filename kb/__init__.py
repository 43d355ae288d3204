"""A knowledge base for the web. Only the names exported here are public."""

from importlib import import_module
from importlib.util import find_spec
from os.path import dirname
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ingest.converters.base import Content, Converter
    from ingest.document import Document, Image, Link
    from ingest.limits import Limits
    from ingest.markup import Markup
    from ingest.media import guess_media_type
    from ingest.text import features, tokenize
    from kb.api import KnowledgeBase
    from kb.api.extracting import extract
    from kb.ingesting.job import describe
    from miners.base import Augmenter, Miner, Reader
    from miners.language import guess_language
    from ontology.errors import DocumentError, Error, QueryError, StoreError
    from ontology.place import Place
    from ontology.values import IRI, Row, node

__all__ = [
    "IRI",
    "Augmenter",
    "Content",
    "Converter",
    "Document",
    "DocumentError",
    "Error",
    "Image",
    "KnowledgeBase",
    "Limits",
    "Link",
    "Markup",
    "Miner",
    "Place",
    "QueryError",
    "Reader",
    "Row",
    "StoreError",
    "describe",
    "extract",
    "features",
    "guess_language",
    "guess_media_type",
    "node",
    "tokenize",
]

# Each name is imported when it is first used, so that a command pays only for what it needs. lazy-loader cannot
# do this, as it exports only from within one package.
_MODULES = {
    "ingest.converters.base": ("Content", "Converter"),
    "ingest.document": ("Document", "Image", "Link"),
    "ingest.limits": ("Limits",),
    "ingest.markup": ("Markup",),
    "ingest.media": ("guess_media_type",),
    "ingest.text": ("features", "tokenize"),
    "kb.api": ("KnowledgeBase",),
    "kb.api.extracting": ("extract",),
    "kb.ingesting.job": ("describe",),
    "miners.base": ("Augmenter", "Miner", "Reader"),
    "miners.language": ("guess_language",),
    "ontology.errors": ("DocumentError", "Error", "QueryError", "StoreError"),
    "ontology.place": ("Place",),
    "ontology.values": ("IRI", "Row", "node"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(module), name)
            return globals()[name]
    raise AttributeError(f"module 'kb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def _check_not_hidden() -> None:
    """The packages beside `kb` have plain names, which a user's own file may take."""
    home = dirname(dirname(__file__))  # noqa: PTH120 (pathlib is slow to import)
    for package in ("ingest", "miners", "ontology", "queries"):
        spec = find_spec(package)
        if spec and spec.origin and dirname(dirname(spec.origin)) != home:  # noqa: PTH120
            raise ImportError(f"{spec.origin} hides webcat-kb's own package {package!r}: give yours another name")


_check_not_hidden()
