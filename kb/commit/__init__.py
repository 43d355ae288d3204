"""What ingesting and mining share: a revision in the making, marks, run records, pacing and the ontology's upkeep."""
