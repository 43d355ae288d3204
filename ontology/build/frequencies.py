"""How common the commonest words of each language are, which tells a place's name from a word that is spelt alike."""

import math
from collections import defaultdict
from pathlib import Path

import marisa_trie
import wordfreq  # type: ignore[import-not-found,unused-ignore]

from ontology.build.draft import MORE_LANGUAGES, SETTINGS
from ontology.build.files import replace
from ontology.spelling import name_key

_LEAST_ZIPF = 3.7


def write(folder: Path) -> None:
    """Each record is a language, a word's key, and ten times its Zipf frequency."""
    shares: defaultdict[str, float] = defaultdict(float)
    for language in MORE_LANGUAGES:
        source = SETTINGS["wordfreq"].get(language, language)
        if source in wordfreq.available_languages("small"):
            for word, share in wordfreq.get_frequency_dict(source, "small").items():
                if _zipf(share) >= _LEAST_ZIPF and len(word) > 1 and not any(map(str.isdigit, word)):
                    shares[f"{language} {name_key(word)}"] += share
    records = ((key, (round(10 * _zipf(share)),)) for key, share in shares.items())
    replace(folder / "frequencies.marisa", marisa_trie.RecordTrie("B", records).tobytes())


def _zipf(share: float) -> float:
    return math.log10(share) + 9
