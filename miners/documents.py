"""Moved to `miners.shared.documents`."""

from miners.shared.documents import all_documents, stored

__all__ = ["all_documents", "stored"]
