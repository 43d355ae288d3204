"""The labelled sets, each parted into what is fitted, what weighs the tagger's word, and what is only scored."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from miners.names.tags import ORGANIZATION, PERSON, PLACE
from miners.places.finding import Layout

_KINDS = {"LOC": PLACE, "PER": PERSON, "ORG": ORGANIZATION}
_LEFT_OUT = {"fr-europeana"}
"""Its OCR errors would only harm French, which has a clean set."""
_SCORED_ELSEWHERE = {"en-ewt", "de-germeval"}
"""Their dev splits lie among the evaluation data, which this package never reads."""
_MOST_CHARACTERS = 3_000_000
_PASSAGE = 1500
_SCORED_EVERY, _RESERVED_EVERY = 7, 8

Span = tuple[int, int, str]


class Passage(NamedTuple):
    """A document, or sentences that follow each other in their set, each on a line."""

    language: str
    text: str
    spans: list[Span]

    @property
    def layout(self) -> Layout:
        return Layout(frozenset(end.start() for end in re.finditer("\n", self.text)))


class Corpus(NamedTuple):
    name: str
    fitted: list[Passage]
    reserved: list[Passage]
    """A first tagger does without these, so that its errors on them are those that it makes on new text."""
    scored: list[Passage]

    @property
    def language(self) -> str:
        return self.name.partition("-")[0]


def read(folder: Path) -> Iterator[Corpus]:
    """A set that comes in one split gives up a seventh of it to be scored."""
    for name, paths in groupby(sorted(folder.glob("*.jsonl.gz")), key=lambda path: path.name.rpartition("-")[0]):
        if name in _LEFT_OUT:
            continue
        *dev, train = (list(_passages(path)) for path in paths)
        scored = dev[0] if dev else [] if name in _SCORED_ELSEWHERE else _take(train, _SCORED_EVERY)
        if (size := sum(len(passage.text) for passage in train)) > _MOST_CHARACTERS:
            train = random.Random(name).sample(train, len(train) * _MOST_CHARACTERS // size)
        reserved = _take(train, _RESERVED_EVERY)
        yield Corpus(name, train, reserved, scored)


def as_on_the_web(passage: Passage, chance: random.Random) -> Passage:
    """A passage's short lines as headlines, and a few of its words as a menu, since the sets have little of either."""
    text, lines = passage.text, []
    for line in re.finditer(r"[^\n]+", text):
        start, end = line.span()
        spans = [(a - start, b - start, kind) for a, b, kind in passage.spans if start <= a and b <= end]
        if len(line[0]) < 110 and chance.random() < 0.3:
            styled = line[0].upper() if chance.random() < 0.25 else re.sub(r"\b\w(?=\w{3})", _upper, line[0])
            lines += [(styled.removesuffix("."), spans)] if len(styled) == len(line[0]) else []
        elif spans and chance.random() < 0.1:
            a, b, kind = chance.choice(spans)
            lines.append((line[0][a:b], [(0, b - a, kind)]))
        elif phrases := [p for p in re.finditer(r"\b\w{4,}(?: \w{4,})?\b", line[0]) if _is_outside(p, spans)]:
            phrase = chance.choice(phrases)[0]
            lines += [(chance.choice((phrase.title(), phrase.capitalize())), [])] if chance.random() < 0.4 else []
    return _joined([Passage(passage.language, *line) for line in lines] or [passage])


def in_lower_case(passage: Passage) -> Passage:
    """As in a forum."""
    text = passage.text.lower()
    return passage._replace(text=text) if len(text) == len(passage.text) else passage


def _upper(letter: re.Match[str]) -> str:
    return letter[0].upper()


def _is_outside(phrase: re.Match[str], spans: list[Span]) -> bool:
    return not any(start < phrase.end() and phrase.start() < end for start, end, _ in spans)


def _take(passages: list[Passage], every: int) -> list[Passage]:
    taken = passages[every // 2 :: every]
    del passages[every // 2 :: every]
    return taken


def _passages(path: Path) -> Iterator[Passage]:
    held: list[Passage] = []
    with gzip.open(path) as lines:
        for record in map(json.loads, lines):
            spans = [(s["start"], s["end"], _KINDS[s["type"]]) for s in record["spans"] if s["type"] in _KINDS]
            names = [span for span in spans if _is_name(record["text"], span, record["lang"])]
            held.append(Passage(record["lang"], record["text"], sorted(names)))
            if sum(len(passage.text) for passage in held) > _PASSAGE:
                yield _joined(held)
                held = []
    if held:
        yield _joined(held)


def _is_name(text: str, span: Span, language: str) -> bool:
    """Some sets label users' handles as people, and the Romanian one labels nouns such as "president"."""
    start, end, _ = span
    return "@" not in text[max(0, start - 1) : start + 1] and not (language == "ro" and text[start:end].islower())


def _joined(passages: list[Passage]) -> Passage:
    spans, offset = [], 0
    for passage in passages:
        spans += [(start + offset, end + offset, kind) for start, end, kind in passage.spans]
        offset += len(passage.text) + 1
    return Passage(passages[0].language, "\n".join(passage.text for passage in passages), spans)
