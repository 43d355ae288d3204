"""Ingesting: the runner, its job, and a URL's history."""
