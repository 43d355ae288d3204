import io
import json

import networkx
import pytest

import kb

TITLE = 'Bread & <butter> "today"'
PAGES = {
    "https://ash.test/1?a=1&b=2": '<a href="https://birch.test/1">x</a> <a href="/2">y</a> <a href="//gone.test">z</a>',
    "https://ash.test/2": '<a href="https://birch.test/1" rel=sponsored>x</a>',
    "https://birch.test/1": "<title>Bread &amp; &lt;butter> &quot;today&quot;</title><p>No links.",
}
FIRST, SECOND, THIRD = PAGES


@pytest.fixture(scope="module")
def web(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    (folder / "pages.jsonl").write_text("\n".join(json.dumps({"url": u, "html": h}) for u, h in PAGES.items()))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    assert dict(base.link_graph().edges) == {(FIRST, SECOND): {}, (FIRST, THIRD): {}, (SECOND, THIRD): {}}
    base.mine("rank", workers=1)
    return base


def test_the_graph_of_pages_has_ranks_and_merit(web):
    graph = web.link_graph()
    assert graph.nodes[THIRD] == {"label": TITLE, "site": "birch.test", "rank": 1.85}
    assert set(graph.edges(data="merit")) == {(FIRST, SECOND, 0), (FIRST, THIRD, 1), (SECOND, THIRD, 0)}


def test_the_graph_of_sites_counts_pages_and_links(web):
    graph = web.link_graph(sites=True)
    assert dict(graph.nodes(data="pages")) == {"ash.test": 2, "birch.test": 1}
    assert dict(graph.edges) == {("ash.test", "birch.test"): {"links": 2, "merit": 1}}


@pytest.mark.parametrize("sites", [False, True])
@pytest.mark.parametrize(("suffix", "read"), [("gexf", networkx.read_gexf), ("graphml", networkx.read_graphml)])
def test_networkx_reads_back_what_the_api_gives(web, tmp_path, suffix, read, sites):
    web.export(path := tmp_path / f"links.{suffix}", sites=sites)
    found, wanted = read(path), web.link_graph(sites=sites)
    assert found.is_directed()
    assert dict(found.nodes) == dict(wanted.nodes)
    assert {ends: {k: v for k, v in edge.items() if k != "id"} for ends, edge in found.edges.items()} == dict(
        wanted.edges
    )


@pytest.mark.parametrize(("name", "read"), [("gexf", networkx.read_gexf), ("graphml", networkx.read_graphml)])
def test_a_character_that_xml_cannot_hold_is_replaced(name, read):
    from kb.export.networks import WRITERS

    written = "".join(WRITERS[name]([("a", {"label": "bell\x07"})], []))
    assert read(io.BytesIO(written.encode())).nodes["a"]["label"] == "bell\ufffd"


def test_rdf_holds_no_graph_of_sites(web):
    with pytest.raises(kb.Error, match="only gexf and graphml"):
        web.export(io.BytesIO(), format="turtle", sites=True)
