"""Moved to `miners.shared.links`."""

from miners.shared.links import routes

__all__ = ["routes"]
