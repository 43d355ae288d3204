"""Every output format, and the link graph."""
