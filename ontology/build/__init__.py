"""The program that builds `ontology/data` from data packages. docs/internals/ontology.md says how to run it."""
