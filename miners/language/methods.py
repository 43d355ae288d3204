"""Chooses a language for weighted passages of text, by the paper's method or by the combined one."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import islice

from miners.language import langid
from miners.language.sample import spread
from miners.language.scripts import language_of_script
from miners.language.variety import portuguese_variety
from ontology.lexicon import lexicon

Passages = Sequence[tuple[str, float]]
Method = Callable[[Passages, str | None], str | None]

_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_LETTER_RUN = re.compile(r"(?:[^\W\d_]|[\u0900-\u0eff]){2,}")  # the vowel signs of South Asian scripts are not \w
_CAPITALISED = re.compile(r"(?<=[^\w\n])[A-ZÀ-ÖØ-Þ][A-Za-zÀ-ž]*")
_TEXT_PROFILE = 400
_NAME_WEIGHT = 0.35
_LEAST_BYTES = 9
"""Of letters in UTF-8, which is nine Latin letters or three Chinese characters."""
_AMPLE_BYTES = 400
_GLANCE = 1200
"""The characters that py3langid reads first."""
_CLEAR_LEAD = 4.0
"""With ample text, and this lead over the next language, py3langid needs no second opinion."""
_DECLARED_SIMILARITY = 1.04

# The combined method adds these up, in units of a profile's log likelihood. They were fitted to every second record of
# `lid_news_dev` and every fourth of `lid_web_dev`.
_LANGID_WEIGHT = 15.0
"""For each of its two verdicts: with names, and without."""
_UNKNOWN_TO_LANGID = -30.0
_WORST_PROFILE = -60.0
"""The most that a profile, or the lack of one, can count against a language."""
_THIN_PROFILE = 5.0
_RARE_LANGUAGE = -10.0
_DECLARED = 35.0
_PRIORS = {"en": 20.0, "de": 6.0, "es": 6.0, "fr": 6.0, "pt": 6.0, "ru": 6.0, "bs": -10.0}
_ENGLISH_LABEL = 45.0
"""Not fitted: a little over the lead that Dutch or Catalan can have on a label whose words English shares."""
_LABEL_WORDS = 3
_COMMON_ZIPF = 3.5
_NEAR_TWINS = ({"bs", "hr", "sr"}, {"id", "ms"})
"""Languages so alike that a page's word on which it uses is better than either method's."""


def identify(passages: Passages, method: Method, hint: str | None = None) -> str | None:
    """The tag of the passages' language, given the tag that their page declares, or None for too little text."""
    passages = [(clean(text), weight) for text, weight in passages]
    text = _joined(passages)
    if not has_letters(text, _LEAST_BYTES):
        return None
    declared = hint and hint.partition("-")[0]
    tag = language_of_script(text) or method(passages, declared)
    if any({tag, declared} <= twins for twins in _NEAR_TWINS):
        return declared
    return portuguese_variety(text, hint) if tag == "pt" else tag


def lin(passages: Passages, hint: str | None) -> str | None:
    """The paper's method: the profile that is most similar by Lin's measure."""
    from ingest.text.words import count_ngrams
    from miners.language import profiles

    keys, counts = count_ngrams(passages)
    # The measure takes logarithms of counts, so markup tells by which n-grams it brings into the text's profile.
    top = (-counts).argsort(kind="stable")[:_TEXT_PROFILE]
    scores = profiles.load().similarity(keys[top], counts[top])
    if hint in scores:
        scores[hint] *= _DECLARED_SIMILARITY
    return _best(scores)


def combined(passages: Passages, hint: str | None) -> str | None:
    """py3langid for ample, clear text. Otherwise its scores, the profiles' likelihood and the hint together."""
    from ingest.text.words import count_ngrams
    from miners.language import profiles

    text = _joined(passages)
    if len(text.encode()) >= _AMPLE_BYTES:
        tag = _clear_winner(langid.scores("\n".join(spread(text, _GLANCE))))
        # It is sure of the nearest language that it knows: Amharic for Tigrinya, and Hebrew for Yiddish.
        may_stand_in = tag in profiles.RARE | profiles.THIN | {"he"} or tag not in profiles.load().languages
        if hint in (None, tag) and not may_stand_in:
            return tag
    names_and_all = [(text, weight * _NAME_WEIGHT) for text, weight in passages]
    other_words = [(without_names(text), weight * (1 - _NAME_WEIGHT)) for text, weight in passages]
    likelihood = profiles.load().likelihood(*count_ngrams(names_and_all + other_words))
    likelihood["bs"] = likelihood["hr"]  # one profile stands for both
    best = max(likelihood.values())
    verdict = langid.scores(text)
    if not best:  # no profile has its script
        return _clear_winner(verdict)
    nameless = langid.scores(f" {without_names(text).lower()} ")
    scores = dict.fromkeys(likelihood, _UNKNOWN_TO_LANGID)
    scores |= {language: _LANGID_WEIGHT * (score + nameless[language]) for language, score in verdict.items()}
    for language in scores:
        scores[language] += max(likelihood.get(language, -math.inf) - best, _WORST_PROFILE)
        scores[language] += _RARE_LANGUAGE * (language in profiles.RARE or language not in likelihood)
        scores[language] += _THIN_PROFILE * (language in profiles.THIN) + _DECLARED * (language == hint)
        scores[language] += _PRIORS.get(language, 0)
    if hint is None and _is_english_label(text):
        scores["en"] += _ENGLISH_LABEL
    return max(scores, key=scores.__getitem__)


def _is_english_label(text: str) -> bool:
    """Whether a text is names and a few common English words, which n-grams cannot tell from their foreign twins."""
    rest = without_names(text)
    if not text.isascii() or rest == text or len(words := rest.lower().split()) > _LABEL_WORDS:
        return False
    return all(lexicon("en").word(word).frequency >= _COMMON_ZIPF for word in _LETTER_RUN.findall(" ".join(words)))


def _clear_winner(verdict: dict[str, float]) -> str | None:
    (tag, _), (_, second) = islice(verdict.items(), 2)
    return tag if -second >= _CLEAR_LEAD else None


METHODS: dict[str, Method] = {"combined": combined, "lin": lin}


def other_language(text: str, own: str) -> str | None:
    """The language that py3langid sees in a text, unless that is `own` or a near twin."""
    tag = langid.likeliest(text)
    return None if tag == own or any({tag, own} <= twins for twins in _NEAR_TWINS) else tag


def has_letters(text: str, least: int) -> bool:
    """Whether a text's words have so many bytes in UTF-8."""
    return sum(len(run[0].encode()) for run in islice(_LETTER_RUN.finditer(text), least)) >= least


def without_names(text: str) -> str:
    """The text without its capitalised words, but for a line's first. Names are foreign in any language."""
    return _CAPITALISED.sub("", text)


def clean(text: str) -> str:
    """The text without addresses, which are in no language, and without soft hyphens."""
    if "//" in text or "@" in text or "www." in text:
        text = _ADDRESS.sub(" ", text)
    return text if text.replace("\n", "").isprintable() else _CONTROL.sub(" ", text).replace("\xad", "")


def _joined(passages: Passages) -> str:
    return "\n".join(text for text, _ in passages)


def _best(scores: dict[str, float]) -> str | None:
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0 else None
