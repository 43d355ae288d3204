"""`graph:captures` as Python values: what each URL gave when, and where the bytes are."""
