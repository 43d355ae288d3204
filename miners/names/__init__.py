"""The tagger that finds the names of places, people and organisations. docs/internals/names.md describes it."""
