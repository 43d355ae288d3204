"""Mining after each change ends in the same graphs as one clean run, for `geo`, `nepotism` and `rank`."""

import os
import random
from concurrent.futures import Future

import pytest

from kb.workers import local
from miners.geo import Geo, inbound
from miners.nepotism import Nepotism, verdicts
from miners.rank import Rank

MINERS = ("geo", "nepotism", "rank")
SITES = ("alder.test", "birch.test", "cedar.test", "elm.test")
URLS = [f"https://{site}/{path}" for site in SITES for path in ("", "a", "b", "c")]
TEXTS = (
    "We bake bread every morning, and we sell it until there is none left.",
    "The shop is closed on public holidays, but you can always write to us.",
    "Nothing more is known about it at the moment, so please come back later.",
    "The mayor of Lisbon said that Lisbon will build more homes in the capital of Portugal.",
    "It was a long journey, and somewhere along the way we changed trains in Hamburg.",
)
BYSTANDERS = [f"https://fir.test/{n}" for n in range(12)]
"""Pages that never change, without which most changes would count as large and have everything mined again."""
MENU = "<nav>" + "".join(f'<a href="/menu/{n}">Section {n}</a>' for n in range(5)) + "</nav>"


class InProcess:
    """Workers without the second that each new process takes to start."""

    can_open_store = False

    def __init__(self, count):
        self.count = count

    def submit(self, job, item, seconds):
        future = Future()
        future.set_result(job(item))
        return future

    def close(self):
        pass


@pytest.fixture(autouse=True)
def small_web(monkeypatch):
    """Scales the thresholds down to a web of 16 URLs."""
    monkeypatch.setattr(local, "LocalWorkers", InProcess)
    monkeypatch.setattr(verdicts, "REPEATS_OUTSIDE_MAIN", 2)
    monkeypatch.setattr(verdicts, "REPEATS_IN_MAIN", 3)
    monkeypatch.setattr(inbound, "SITES", 2)
    monkeypatch.setattr(inbound, "PAGES_OF_A_SITE", 2)


def random_response(chance, url, favourites):
    if chance.random() < 0.2:
        return f"HTTP/1.1 301 Moved\r\nLocation: {chance.choice([other for other in URLS if other != url])}\r\n\r\n"

    def some_links(most):
        targets = (chance.choice(chance.choice([URLS, favourites])) for _ in range(chance.randint(0, most)))
        return " ".join(f'<a href="{to}">{chance.choice(["more"] * 7 + ["news from Madrid"])}</a>' for to in targets)

    article = f"<article><p>{chance.choice(TEXTS)} {TEXTS[0]} {some_links(3)}</p></article>"
    page = (
        f"<html lang=en><title>A page</title>{MENU * (chance.random() < 0.2)}{article}<footer>{some_links(1)}</footer>"
    )
    return "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + page


def record(url, response, year):
    return (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {year}-01-01T00:00:00Z\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(response)}\r\n\r\n{response}\r\n\r\n"
    )


def ingest(base, path, records):
    path.write_bytes("".join(records).encode())
    assert not base.ingest(path, workers=1).failed


def mine(base, miners=MINERS):
    assert not any(report.failed for report in base.mine(*miners, workers=1))


def graphs(base):
    query = "SELECT * {{ GRAPH graph:{} {{ ?s ?p ?o }} }}"
    return {(name, *row.values()) for name in MINERS for row in base.query(query.format(name))}


def change_at_random(seed, steps, base, clean, warc, after_mining):
    chance, captured = random.Random(seed), {}
    favourites = chance.sample(URLS, 3)

    def capture(urls, year):
        records = {url: record(url, random_response(chance, url, favourites), year) for url in urls}
        ingest(base, warc, records.values())
        for url, text in records.items():
            captured.setdefault(url, []).append(text)

    bystanders = [record(url, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n-", 2000) for url in BYSTANDERS]
    ingest(base, warc, bystanders)
    capture(chance.sample(URLS, 13), 2000)
    mine(base)
    for year in range(2001, 2001 + steps):
        if len(captured) > 8 and chance.random() < 0.3:
            base.remove(url := chance.choice(sorted(captured)))
            del captured[url]
        else:
            capture(chance.sample(URLS, chance.randint(1, 2)), year)
        if miners := chance.choice([MINERS, MINERS, MINERS, ("geo",), ()]):
            mine(base, miners)
            after_mining(year, miners)
    mine(base)

    records = bystanders + [text for texts in captured.values() for text in texts]
    ingest(clean, warc, chance.sample(records, len(records)))
    mine(clean)
    assert {name for name, *_ in graphs(clean)} == set(MINERS)
    assert graphs(base) == graphs(clean)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KB_TEST_SEEDS", "2"))))
def test_after_any_change_mining_everything_again_alters_nothing(seed, base, new_base, tmp_path, monkeypatch):
    def mine_everything(year, miners):
        for miner in (Geo, Nepotism, Rank):
            if miner.name in miners:
                monkeypatch.setattr(miner, "version", str(year))
        before = graphs(base)
        mine(base, miners)
        assert graphs(base) == before

    change_at_random(seed, 8, base, new_base(tmp_path / "clean"), tmp_path / "web.warc", mine_everything)
