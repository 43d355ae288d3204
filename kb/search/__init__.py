"""Search by word and place, on a tantivy index that is kept in step with the store."""
