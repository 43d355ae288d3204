import json

import pytest

from ingest.urls import site
from kb.store import open_writer
from kb.store.base import Batch
from miners.nepotism.cues import has_same_owner, is_advertising, is_share_button
from miners.nepotism.tallies import Tally
from miners.shared.links import Link
from ontology.namespaces import DCTERMS, KB, PARSER_GRAPH
from ontology.values import IRI, nquads

TEXT = "We bake bread every morning, and we sell it until there is none left for anyone who comes late. " * 3
MENU = "<nav>" + "".join(f'<a href="/menu/{n}">Section {n}</a>' for n in range(5)) + "</nav>"
VERDICTS = """SELECT ?doc ?target ?reason {
    ?doc kb:nepotisticLink [ kb:reason ?reason ; kb:verdictOn [ kb:target ?target ] ] }"""


def page(url, *targets, rel="", around=""):
    links = " ".join(f'<a href="{target}" rel="{rel}">this</a>' for target in targets)
    return {"url": url, "html": f"<title>Bread</title><article><p>{TEXT} {links}</p></article>{around}"}


FOOTER = '<footer><a href="https://designer.test/">Design</a></footer>'
PAGES = [
    page("https://bakery.test/a", "https://shop.bakery.test/", "https://bakery.org/", "https://mill.test/flour"),
    page("https://bakery.test/b", "https://oven.test/", rel="Sponsored noopener"),
    page("https://bakery.test/c", "https://ad.doubleclick.net/click", "https://farm.test/wheat"),
    page("https://bakery.test/d", "https://spam.test/", rel="ugc nofollow"),
    page("https://bakery.test/e", "https://rival.test/", rel="nofollow"),
    page("https://bakery.test/f", "https://dairy.test/"),
    page("https://dairy.test/friends", "https://bakery.test/"),
    page("https://farm.test/wheat", "https://bakery.test/c"),
    page("https://menus.test/", around=MENU + FOOTER),
    *(page(f"https://three.test/{n}", around=FOOTER) for n in range(3)),
    *(page(f"https://two.test/{n}", around=FOOTER) for n in range(2)),
    *(page(f"https://eight.test/{n}", "https://casino.test/") for n in range(8)),
]


@pytest.fixture(scope="module")
def web(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nepotism")
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, PAGES)))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    base.mine("nepotism", workers=1)
    return base


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("bakery.test/a", "bakery.org/", "same owner"),
        ("bakery.test/a", "mill.test/flour", None),
        ("bakery.test/b", "oven.test/", "rel=sponsored"),
        ("bakery.test/c", "ad.doubleclick.net/click", "advertising"),
        ("bakery.test/c", "farm.test/wheat", "link exchange"),
        ("farm.test/wheat", "bakery.test/c", "link exchange"),
        ("bakery.test/f", "dairy.test/", "link exchange"),
        ("dairy.test/friends", "bakery.test/", "link exchange"),
        ("bakery.test/d", "spam.test/", "rel=ugc"),
        ("bakery.test/e", "rival.test/", "rel=nofollow"),
        ("menus.test/", "designer.test/", "site-wide template"),
        ("three.test/0", "designer.test/", "site-wide template"),
        ("two.test/0", "designer.test/", None),
        ("eight.test/0", "casino.test/", "site-wide template"),
    ],
)
def test_a_link_has_its_reason_or_else_endorses_its_target(web, source, target, reason):
    source, target = f"https://{source}", f"https://{target}"
    assert {(row["doc"], row["target"]): row["reason"] for row in web.query(VERDICTS)}.get((source, target)) == reason
    assert web.query(f"ASK {{ <{source}> kb:endorses <{target}> }}") == (reason is None)


def test_the_saved_query_counts_links_by_reason(web):
    counts = {row["reason"]: (row["links"], row["documents"]) for row in web.query("nepotism")}
    assert counts["link exchange"] == (4, 4)
    assert counts["same site"] == (6, 2)
    assert not web.query('ASK { ?verdict kb:reason "same site" }')


def test_a_link_within_a_site_has_a_verdict_only_if_it_is_sponsored(base, add):
    add(page("https://a.test/", "/plain"), page("https://a.test/paid", "/go/1", rel="sponsored"))
    base.mine("nepotism", workers=1)
    assert base.query(VERDICTS) == [
        {"doc": "https://a.test/paid", "target": "https://a.test/go/1", "reason": "rel=sponsored"}
    ]


def test_a_lean_store_still_tells_merit_from_exchange(base, add):
    add(PAGES[0], PAGES[2], PAGES[7], lean=True)
    base.mine("nepotism", workers=1)
    assert base.query("SELECT ?to { ?doc kb:endorses ?to }") == [{"to": "https://mill.test/flour"}]


@pytest.mark.parametrize(
    ("cue", "target", "text", "holds"),
    [
        (is_advertising, "https://www.amazon.de/dp/1?tag=bakery-21", "", True),
        (is_advertising, "https://shop.test/?utm_medium=cpc", "", True),
        (is_advertising, "https://shop.test/", "Anzeige", True),
        (is_advertising, "https://shop.test/?utm_medium=email&tag=bread", "Read", False),
        (is_advertising, "https://bakery.test/rates", "Advertisement", False),
        (is_share_button, "https://www.facebook.com/sharer/sharer.php?u=x", "", True),
        (is_share_button, "https://news.test/share-prices-fall", "", False),
        (has_same_owner, "https://www.instagram.com/bakery_porto/", "", True),
        (has_same_owner, "https://www.instagram.com/miller/", "", False),
    ],
)
def test_what_an_address_gives_away(cue, target, text, holds):
    assert cue(Link("https://bakery.test/", (target,), text=text)) == holds


def test_a_link_that_its_own_site_redirects_to_an_advertiser_is_advertising():
    assert is_advertising(Link("https://bakery.test/", ("https://bakery.test/go/1", "https://www.awin1.com/x")))


@pytest.mark.parametrize(("elsewhere", "on_site"), [(90, 4), (2, 90)])
def test_a_tally_reads_the_shorter_of_the_links_pages_and_the_sites(tmp_path, elsewhere, on_site):
    link = IRI("https://designer.test/")
    carriers = {f"https://mine.test/{n}" for n in range(3)}
    pages = [f"https://mine.test/{n}" for n in range(on_site)] + [f"https://s{n}.test/" for n in range(elsewhere)]
    quads = [
        nquads(url, {KB + "site": site(url), DCTERMS + "references": link if is_carrier else None}, PARSER_GRAPH)
        for url in pages
        for is_carrier in [url in carriers or site(url) != "mine.test"]
    ]
    read = []

    class Counting:
        def select(self, query, **values):
            return (read.append(row) or row for row in store.select(query, **values))

    with open_writer(str(tmp_path), create=True) as store:
        store.commit(Batch(added=quads))
        assert sorted(Tally("mine.test", link, 3).carriers(Counting())) == sorted(carriers)
    assert len(read) < 40
