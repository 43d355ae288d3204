"""Looking after a store: checking, copying, removing and compacting, and loading places and users' RDF."""
