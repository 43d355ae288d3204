import json
import os
import signal

import pytest

from kb.commit import pace
from kb.mining import catalogue
from miners.language import Language

TEXTS = [
    "The harvest began in Peso da Régua on 3 September 2025. Growers from Lamego and Porto, in Portugal, expect "
    "a good year, said Ana Reis of the Douro Wine Institute, and prices have risen by 12% since the spring.",
    "Von Regensburg fuhren wir mit dem Rad nach Passau, immer an der Donau entlang. In Bayern ist der Weg gut "
    "ausgeschildert, und in Straubing fanden wir am Abend ohne Mühe ein Zimmer für die Nacht.",
]


def page(number, text):
    head = '<html lang="en"><title>A letter</title><meta name="geo.position" content="41.16;-7.79">'
    body = f'<nav><a href="/">Lisbon</a></nav><main><p>{text} <a href="https://s{number + 1}.test/">More</a></main>'
    return {"url": f"https://s{number}.test/", "html": head + body}


def test_one_pass_gives_the_graphs_of_a_later_run(base, add, new_base, tmp_path, contents, monkeypatch):
    first = [page(0, TEXTS[0]), page(1, TEXTS[1]), page(2, TEXTS[0]), {"url": "https://empty.test/", "html": "<p>"}]
    second = [page(0, TEXTS[1]), page(3, TEXTS[0]), page(2, TEXTS[0])]
    lines = []
    report = add(*first, mine=True, progress=lambda line, *more: lines.append(str(line)))
    assert {one.miner: one.mined for one in report.mined}["language"] == 4
    assert not [line for line in lines if "language" in line]
    monkeypatch.setattr(pace, "MOST_BYTES", 4000)
    add(*second, mine=True)
    monkeypatch.undo()
    assert {miner.pending for miner in base.miners() if miner.default} == {0}
    assert base.check() == []

    later = new_base(tmp_path / "later")
    (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, [first[1], first[3], *second])))
    later.ingest(tmp_path / "all.jsonl", workers=1)
    later.mine(workers=1)
    assert contents(base) == contents(later)


@pytest.mark.parametrize("word", ["raise", "crash"])
def test_a_miner_that_fails_in_the_pass_costs_no_document(base, add, monkeypatch, word):
    class Fragile(Language):
        def mine(self, document, evidence):
            if evidence[0]["text"] == "crash":
                os.kill(os.getpid(), signal.SIGKILL)
            return [{"language": {"fine": "en"}[evidence[0]["text"]]}]

    monkeypatch.setattr(catalogue.Catalogue, "load", lambda self, name: Fragile)
    for module in ("one_pass", "plan"):
        monkeypatch.setattr(f"kb.mining.{module}.DEFAULT_MINERS", ("language",))
    report = add({"url": "https://a.test/", "text": word}, {"url": "https://b.test/", "text": "fine"}, mine=True)
    assert (report.added, report.failed, report.mined[0].mined, report.mined[0].failed) == (2, 0, 2, 1)
    assert [(row["stage"], row["where"]) for row in base.query("failures")] == [("language", "https://a.test/")]
