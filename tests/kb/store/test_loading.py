from unittest.mock import patch

import pyoxigraph
from hypothesis import given
from hypothesis import strategies as st

from kb.store import loading

TERMS = st.sampled_from(["<urn:t:a>", "<urn:t:b_:c>", "_:one", "_:two"])
QUADS = st.builds("{} <urn:t:p> {} <urn:t:g> .\n".format, TERMS, TERMS | st.sampled_from(['"text"', '"_:text"']))


@given(st.lists(st.lists(QUADS, max_size=5).map("".join), max_size=8), st.integers(1, 4))
def test_every_quad_arrives_as_it_was_however_the_chunks_are_parted(chunks, threads):
    store = pyoxigraph.Store()
    with patch.multiple(
        loading, _MOST_BYTES_IN_MEMTABLE=100, _LEAST_BYTES_FOR_THREAD=1, _MOST_BYTES_AT_ONCE=400, _BYTES_IN_ROUND=200
    ):
        loading.load(store, [chunk.encode() for chunk in chunks], threads)
    assert set(store) == set(pyoxigraph.parse("".join(chunks), pyoxigraph.RdfFormat.N_QUADS))
