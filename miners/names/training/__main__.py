"""Train the tagger and the weights of the miner places, and score both on text that they were not fitted on."""

import argparse
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from miners.names.features import Features
from miners.names.tagger import ALIKE, DATA, OUTSIDE, Tagger
from miners.names.tags import KINDS, PLACE
from miners.names.training import corpora, crf, verdict, words
from miners.names.training.corpora import Corpus, Passage, as_on_the_web, in_lower_case
from miners.names.training.examples import examples, joined, marked
from miners.names.words import WordClasses
from miners.places import odds
from miners.places.finding import find, tag

_SEED = 1
_UNSEEN = {"et", "fa", "ro", "ru", "tr"}
"""The first tagger is fitted without these languages, to show how far it can be trusted in one that has no set."""
_SHARPNESSES = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m miners.names.training", description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of labelled sets, each LANGUAGE-SET-SPLIT.jsonl.gz")
    parser.add_argument("--keep-words", action="store_true", help="do not make the word classes again")
    parser.add_argument("--first", type=Path, help="a folder in which to keep the first tagger")
    options = parser.parse_args()
    if not (sets := list(corpora.read(options.sets))):
        parser.error(f"{options.sets} holds no labelled set")
    if not options.keep_words:
        words.build([passage for corpus in sets for passage in corpus.fitted], DATA, _SEED)
    chance, classes = random.Random(_SEED), WordClasses(DATA)
    fitted = {corpus.name: joined(examples(marked(corpus.fitted, chance), classes, chance)) for corpus in sets}
    reserved = {corpus.name: joined(examples(marked(corpus.reserved, chance), classes, chance)) for corpus in sets}

    seen = [corpus for corpus in sets if corpus.language not in _UNSEEN]
    first = train(joined(fitted[corpus.name] for corpus in seen), epochs=(3,))
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.first or Path(scratch)
        for path in DATA.glob("word-*.npy"):
            shutil.copy(path, folder)
        sharpness = calibrate(first, joined(reserved[corpus.name] for corpus in seen), seen, folder)
        weigh(sets, Tagger(folder))

    crf.write(train(joined([*fitted.values(), *reserved.values()]), epochs=(2, 6)), _languages(sets), DATA, sharpness)
    for corpus in sets:
        if corpus.scored:
            print(corpus.name, score(corpus.scored))


def train(given: crf.Examples, epochs: Sequence[int]) -> crf.Model:
    """The first round fits every feature that recurs, and each later one those that the table has room for."""
    keys = crf.repeated(given.keys)
    for count in epochs:
        model = crf.strongest(crf.fit(given, keys, count, _SEED))
        keys = model.keys
    return model


def calibrate(model: crf.Model, reserved: crf.Examples, sets: Sequence[Corpus], folder: Path) -> float:
    """Writes the model with the sharpness that makes the reserved labels likeliest, and returns that."""
    chosen = np.flatnonzero(np.cumsum(reserved.opens) % 4 == 0)
    found, labels = Features(chosen, reserved.opens[chosen], reserved.keys[chosen].T), reserved.labels[chosen]

    def likelihood(sharpness: float) -> float:
        crf.write(model, _languages(sets), folder, sharpness)
        chances = Tagger(folder).chances(found).reshape(-1, OUTSIDE)
        chances = np.column_stack((chances, 1 - chances.sum(axis=1)))
        return float(np.log(chances[np.arange(len(labels)), labels] + 1e-6).sum())

    best = max(_SHARPNESSES, key=likelihood)
    crf.write(model, _languages(sets), folder, best)
    return best


def weigh(sets: Sequence[Corpus], first: Tagger) -> None:
    chance = random.Random(_SEED)
    passages = [passage for corpus in sets for passage in corpus.reserved]
    passages += [as_on_the_web(passage, chance) for passage in passages[::3]]
    passages += [in_lower_case(passage) for passage in passages[::4] if passage.language == "en"]
    verdict.write(verdict.fit([(p, tag(p.text, p.language, first, p.layout)) for p in passages]), odds.WEIGHTS)


def score(passages: Sequence[Passage]) -> str:
    """F1 of exact spans, as the miners find them. A place within another name is left out."""
    right, either = Counter[str](), Counter[str]()
    for passage in passages:
        findings = find(passage.text, passage.language, layout=passage.layout)
        got = {name[:3] for name in findings.names}
        places = [mention for mention in findings.mentions if not mention.is_demonym]
        got |= {(m.start, m.end, PLACE) for m in places if not any(a <= m.start and m.end <= b for a, b, _ in got)}
        right.update(kind for _, _, kind in got.intersection(passage.spans))
        either.update(kind for _, _, kind in (*got, *passage.spans))
    figures = {kind: 2 * right[kind] / either[kind] for kind in KINDS if either[kind]}
    return " ".join(f"{name}={value:.3f}" for name, value in (*figures.items(), ("mean", mean(figures.values()))))


def _languages(sets: Sequence[Corpus]) -> set[str]:
    return {ALIKE.get(corpus.language, corpus.language) for corpus in sets}


if __name__ == "__main__":
    main()
