import random

import networkx
import numpy as np
import pytest

from miners.rank.pagerank import pagerank


def page(url, *targets):
    return {"url": url, "html": "<p>See " + " and ".join(f'<a href="{target}">this</a>' for target in targets)}


def ranks(base):
    return {row["doc"]: row["rank"] for row in base.query("rank")}


def test_rank_flows_along_links_on_merit_and_goes_with_them(base, add):
    add(
        page("https://ash.test/1", "https://birch.test/1", "https://ash.test/2"),
        page("https://ash.test/2", "https://birch.test/1"),
        page("https://birch.test/1", "https://cedar.test/1", "https://cedar.test/not-stored"),
        page("https://cedar.test/1"),
    )
    base.mine("rank", workers=1)
    assert list(ranks(base).items()) == [
        ("https://cedar.test/1", pytest.approx(1 + 0.85 * 2.7, abs=0.006)),
        ("https://birch.test/1", 2.7),
        ("https://ash.test/1", 1),
        ("https://ash.test/2", 1),
    ]
    sites = [(row["site"], row["rank"]) for row in base.query("site-rank")]
    assert sites == [("cedar.test", 2.57), ("birch.test", 1.85), ("ash.test", 1)]

    add(page("https://elm.test/1", "https://cedar.test/1"))
    assert base.mine("rank", workers=1)[-1].mined == 2
    base.remove("https://birch.test/1")
    base.mine("rank", workers=1)
    assert ranks(base)["https://cedar.test/1"] == 1.85


def ranked(edges, count):
    return pagerank(*np.array(edges, np.int64).reshape(-1, 2).T, count)


@pytest.mark.parametrize("seed", range(5))
def test_the_iteration_agrees_with_networkx(seed):
    chance = random.Random(seed)
    edges = [(chance.randrange(150), chance.randrange(200)) for _ in range(500)]
    graph = networkx.DiGraph(edges)
    graph.add_nodes_from(range(200))
    found = ranked(edges, 200)
    shares = {number: rank / sum(found) for number, rank in enumerate(found)}
    assert shares == pytest.approx(networkx.pagerank(graph, tol=1e-12, max_iter=500), rel=1e-5)


def test_a_rank_does_not_depend_on_nodes_that_cannot_reach_it():
    assert ranked([(0, 1), (2, 3), (3, 2)], 4)[1] == pytest.approx(ranked([(0, 1)], 2)[1])
    assert (ranked([], 0), ranked([], 1)) == ([], [1])
