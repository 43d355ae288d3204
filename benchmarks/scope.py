"""Refits the model of the miner `geo`, and prints its figures, cross-validated by site.

    python benchmarks/scope.py [--write] [--store DIR] [--shared ../shared]

The figures are those of the shared scorer, and `stays_national`: of the scopes of pages about a whole country, the
share that are countries. A quarter of the sites and stories, chosen by a hash, is a test part that takes no part until
--write. That scores it, then fits on everything and writes miners/geo/model.json. Nothing is random.
"""

import argparse
import json
import runpy
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import mean
from types import SimpleNamespace
from typing import Any
from zlib import crc32

import kb
from ingest.urls import site
from kb.store import open_reader
from miners.geo import Evidence, Geo, model
from miners.geo.choice import Choice, by_page
from miners.geo.fitting import Example, fit
from ontology.gazetteer import Entry, shipped
from ontology.namespaces import KB
from ontology.place import distance_km
from ontology.values import IRI, digest

PAGES = ("pages", "pages-more")
OPENINGS = "openings"
"""The labelled pages again, as plain text of a few sentences or paragraphs. Without them, every text would be news."""
TEXTS = {
    "scope-en-nlgf": 1.0,
    "scope-en-reuters": 0.4,
    "scope-pt-g1": 0.5,
    "scope-de-10kgnad": 1.0,
    "parallel-ntrex": 0.3,
    "parallel-ntrex-more": 0.15,
}
WEIGHTS = {**dict.fromkeys(PAGES, 1.0), OPENINGS: 0.4, **TEXTS}
"""Of one document. Large sets of one kind, and many translations of one story, count for less."""
FOLDS = 5
TOWN_KM, REGION_KM = 50, 300

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Labelled:
    """A document with its record, whose label is in the terms of pages/scopes.jsonl."""

    source: str
    record: Record
    label: Record
    group: str
    """Its site or story, which is never parted between folds."""
    evidence: Evidence

    @property
    def is_test(self) -> bool:
        return crc32(self.group.encode()) % 4 == 0

    def accepts(self, place: IRI | None) -> bool:
        answer = entry(place).country or "wider" if place else "none"
        if "not_country" in self.label:
            return answer not in ("none", self.label["not_country"])
        return answer in (self.label.get("country", self.label.get("level")), *self.label.get("also", ()))

    def best_levels(self, places: Sequence[IRI]) -> list[IRI]:
        label, level = self.label, self.label.get("level")
        kinds = {"country": ["Country"], "region": ["Region"], "local": ["Settlement", "District", "Landmark"]}
        fitting = [place for place in places if entry(place).country == label.get("country")]
        if "admin1" in label:
            fitting = [place for place in fitting if entry(place).region == label["admin1"]]
        elif "lat" in label:
            km = TOWN_KM if level == "local" else REGION_KM
            near = (place for place in fitting if distance_km(entry(place).point, (label["lat"], label["lon"])) < km)
            fitting = [place for place in near if entry(place).kind != "Country"]
        return [place for place in fitting if entry(place).kind in kinds.get(level, ())] or fitting

    def example(self) -> Example:
        fold = crc32(self.group.encode()) // 4 % FOLDS
        return Example(self.evidence, fold, WEIGHTS[self.source], self.accepts, self.best_levels)


@cache
def entry(place: str) -> Entry:
    return shipped().entry(shipped().row(place))


def news_label(scope: Record) -> Record:
    """NLGF's levels are those of news in the United States."""
    if scope.get("level") == "international":
        return {"country": scope["country"]} if "country" in scope else {"not_country": "US"}
    if "foci" not in scope or scope["level"] == "none":
        return scope
    level = {"national": "country", "state": "region"}.get(scope["level"], scope["level"])
    return {"country": "US", "level": level} | {key: scope[key] for key in ("admin1",) if key in scope}


def text_url(text: str) -> str:
    """A site of its own, which gives nothing away."""
    return f"https://{digest(text)}.invalid/"


def load(shared: Path, folder: Path, read: Any) -> list[Labelled]:
    """Ingests and mines whatever the store in the folder lacks, and reads all evidence."""
    base = kb.KnowledgeBase(folder / "store")
    base.ingest(*(shared / f"data/{name}/pages.warc.gz" for name in PAGES), workers=1)
    query = "SELECT * { GRAPH graph:parser { ?doc kb:sourceUrl ?url OPTIONAL { ?doc kb:mainText ?main } %s } }"
    stored = {row["url"]: row for row in base.query(query % "OPTIONAL { ?doc dcterms:title ?title }")}
    wanted, texts = [], []
    for name in PAGES:
        for record in read(shared / f"data/{name}/scopes.jsonl"):
            page = stored[record["url"]]
            length = 200 * 2 ** (crc32(record["url"].encode()) % 5)
            texts.append(f"{page.get('title', '')}\n{page.get('main', '')[:length]}".strip() or "-")
            wanted.append((name, record, record, site(page["doc"]), page["doc"]))
            wanted.append((OPENINGS, record, record, site(page["doc"]), text_url(texts[-1])))
    for name in TEXTS:
        for record in read(shared / f"data/geo/{name}.jsonl.gz"):
            group = record.get("group") or record["domain" if name == "scope-en-nlgf" else "id"]
            texts.append(record["text"])
            wanted.append((name, record, news_label(record.get("scope", {})), group, text_url(record["text"])))
    path = folder / "texts.jsonl"
    path.write_text("".join(json.dumps({"url": text_url(t), "text": t}) + "\n" for t in texts), encoding="utf-8")
    base.ingest(path, workers=1)
    base.mine("places", workers=1)
    with open_reader(str(folder / "store")) as store:
        miner, documents, evidence = Geo({"hops": 0}), [IRI(row[-1]) for row in wanted], {}
        for start in range(0, len(documents), 50):
            evidence |= miner.read(store, documents[start : start + 50])
    return list(relabelled([Labelled(*row[:-1], evidence[row[-1]]) for row in wanted]))


def relabelled(documents: Sequence[Labelled]) -> Iterator[Labelled]:
    """Translations get the country that three of four name most. An opening that lacks its place is dropped."""
    votes = defaultdict(Counter)
    for one in documents:
        if one.source == "parallel-ntrex":
            named = Counter(entry(mention.place).country for mention in one.evidence.page.mentions)
            votes[one.group].update(country for country, _ in named.most_common(1) if country)
    for one in documents:
        if one.source.startswith("parallel"):
            agreed = [country for country, count in votes[one.group].items() if count >= 3]
            yield replace(one, label={"country": agreed[0]} if agreed else {})
        elif one.source != OPENINGS or any(map(one.accepts, (None, *(m.place for m in one.evidence.page.mentions)))):
            yield one


def as_row(choice: Choice) -> Record:
    """A scope as the scorer's queries return it."""
    if not choice.scope:
        return {}
    place = entry(choice.scope)
    row = {"place": place.iri, "confidence": choice.confidence, "lat": place.point[0], "lon": place.point[1]}
    row |= {"level": KB + place.kind, "country": place.country, "admin1": place.region}
    row["large"] = place.kind in ("Continent", "Country") or ""
    return {key: value for key, value in row.items() if value != ""}


def figures(scorer: Record, shared: Path, choices: Mapping[Labelled, Choice], sources: Sequence[str]) -> str:
    """Runs the scorer's own task on these documents, whose scopes are known already."""
    part = [one for one in choices if one.source in sources]
    rows = [as_row(choices[one]) for one in part]
    name = "web_scope" if "url" in part[0].label else "scope" if "scope" in part[0].record else "agreement"
    mined = SimpleNamespace(run=lambda *_: None, scopes=lambda: rows, mine_texts=lambda *_: mined)
    mined.select = lambda _: [row | {"url": one.record["url"]} for one, row in zip(part, rows, strict=True) if row]
    records = [one.record for one in part]
    scorer[name].__globals__.update(
        Store=lambda: mined, read=lambda path: page_languages(shared) if path.name == "gold.jsonl" else records
    )
    found = scorer[name](SimpleNamespace(path=shared))
    if name == "web_scope":
        national = [one for one in part if one.label["level"] == "country" and choices[one].scope]
        found["stays_national"] = mean(entry(choices[one].scope).kind == "Country" for one in national)
    return " ".join(f"{key}={value:.3f}" for key, value in found.items())


@cache
def page_languages(shared: Path) -> list[Record]:
    return [
        json.loads(line) for name in PAGES for line in (shared / f"data/{name}/gold.jsonl").read_bytes().splitlines()
    ]


def fit_on(documents: Sequence[Labelled]) -> tuple[model.Model, dict[Labelled, Choice]]:
    """Those with no label teach nothing, but are scored."""
    examples = {one: one.example() if one.label else replace(one.example(), weight=0) for one in documents}
    fitted, choices = fit(list(examples.values()))
    return fitted, {one: choices[example] for one, example in examples.items()}


def report(title: str, scorer: Record, shared: Path, choices: Mapping[Labelled, Choice]) -> None:
    print(title)
    for sources in (PAGES, *([name] for name in WEIGHTS)):
        count = sum(one.source in sources for one in choices)
        print(f"  {' + '.join(sources)} ({count}): {figures(scorer, shared, choices, sources)}", flush=True)


def main(shared: Path, store: Path | None, write: bool) -> None:
    scorer = runpy.run_path(str(shared / "tools/score.py"))
    with tempfile.TemporaryDirectory() as temporary:
        documents = load(shared, store or Path(temporary), scorer["read"])
    fitted, choices = fit_on([one for one in documents if not one.is_test])
    report("Cross-validated, without the test part", scorer, shared, choices)
    if write:
        tested = {one: one.evidence for one in documents if one.is_test}
        choices = {one: by_page(of.page, of.pointers, of.places, fitted) for one, of in tested.items()}
        report("The test part, by a model that was fitted without it", scorer, shared, choices)
        fitted, choices = fit_on(documents)
        report("Cross-validated, on everything", scorer, shared, choices)
        model.FILE.write_text(json.dumps(asdict(fitted), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--write", action="store_true", help="score the test part, and write the model")
    parser.add_argument("--store", type=Path, metavar="DIR", help="keep the mined documents here, for the next run")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    main(**vars(parser.parse_args()))
