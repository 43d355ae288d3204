"""Chooses a language for weighted passages of text, by the paper's method or by the combined one."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

import pycld2

from miners.language.variety import portuguese_variety

Passages = Sequence[tuple[str, float]]
Method = Callable[[Passages, str | None], str | None]

CLD2_TAGS = {"iw": "he", "jw": "jv", "no": "nb", "zh-Hant": "zh"} | dict.fromkeys(
    ("un", "xxx", "zzp", "tlh", "xx-Bugi", "xx-Goth")
)
"""CLD2's codes that are not BCP 47 tags of natural languages."""

_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")
# CLD2 refuses control characters, surrogates and noncharacters.
_REFUSED = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\U0001fffe-\U0010ffff]")
_LETTER_RUN = re.compile(r"(?:[^\W\d_]|[\u0900-\u0eff]){2,}")  # the vowel signs of South Asian scripts are not \w
_CAPITALISED = re.compile(r"(?<=[^\w\n])[A-ZÀ-ÖØ-Þ][A-Za-zÀ-ž]*")
_TEXT_PROFILE = 400
_NAME_WEIGHT = 0.35
_LEAST_BYTES = 9
"""Of letters in UTF-8, which is nine Latin letters or three Chinese characters."""
_AMPLE_BYTES = 400
_CLEAR_PERCENT = 80
"""With this much text, and this share of it in one language, CLD2 needs no second opinion unless the page disagrees."""

# What each piece of evidence adds to a language's log likelihood.
_CLD2_VERDICT = 25.0
_DECLARED = 25.0
_WIDESPREAD = {"en": 6.0, "de": 3.0, "es": 3.0, "fr": 3.0, "pt": 3.0, "ru": 3.0}
_DECLARED_SIMILARITY = 1.04
_THIN_PROFILE = 2.0
"""How many times more CLD2 counts for a language whose profile comes from little text, and so scores too low."""
_NEAR_TWINS = ({"bs", "hr", "sr"}, {"id", "ms"})
"""Languages so alike that a page's word on which it uses is better than either method's."""


def identify(passages: Passages, method: Method, hint: str | None = None) -> str | None:
    """The tag of the passages' language, given the tag that their page declares, or None for too little text."""
    passages = [(_clean(text), weight) for text, weight in passages]
    text = _joined(passages)
    if sum(len(run[0].encode()) for run in islice(_LETTER_RUN.finditer(text), _LEAST_BYTES)) < _LEAST_BYTES:
        return None
    declared = hint and hint.partition("-")[0]
    tag = method(passages, declared)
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
    """CLD2 for ample, clear text. Otherwise the profiles' likelihood, with CLD2 and the hint as evidence."""
    reliable, size, found = pycld2.detect(_joined(passages), isPlainText=True)
    tag = CLD2_TAGS.get(found[0][1], found[0][1])
    if reliable and size >= _AMPLE_BYTES and found[0][2] >= _CLEAR_PERCENT and hint in (None, tag):
        return tag
    from ingest.text.words import count_ngrams
    from miners.language import profiles

    names_and_all = [(text, weight * _NAME_WEIGHT) for text, weight in passages]
    other_words = [(without_names(text), weight * (1 - _NAME_WEIGHT)) for text, weight in passages]
    scores = profiles.load().likelihood(*count_ngrams(names_and_all + other_words))
    if not any(scores.values()) and not tag:
        return None
    for language, evidence in _WIDESPREAD.items():
        scores[language] += evidence
    tag = "hr" if tag == "bs" else tag  # one profile stands for both
    if tag in scores:
        scores[tag] += _CLD2_VERDICT * (_THIN_PROFILE if tag in profiles.THIN else 1)
    elif tag and not (size < _AMPLE_BYTES and hint and hint == _best(scores)):
        return tag  # it has no profile; in little text, though, CLD2 takes Spanish for Occitan and the like
    if hint in scores:
        scores[hint] += _DECLARED
    return _best(scores)


METHODS: dict[str, Method] = {"combined": combined, "lin": lin}


def other_languages(text: str, own: str) -> set[str]:
    """The languages that CLD2 sees in a text, besides `own` and its near twins."""
    found = pycld2.detect(_clean(text), isPlainText=True)[2]
    same = next((twins for twins in _NEAR_TWINS if own in twins), {own})
    return {tag for _, code, _, _ in found if (tag := CLD2_TAGS.get(code, code)) and tag not in same}


def without_names(text: str) -> str:
    """The text without its capitalised words, but for a line's first. Names are foreign in any language."""
    return _CAPITALISED.sub("", text)


def _clean(text: str) -> str:
    """The text without addresses, which are in no language, and without soft hyphens."""
    if "//" in text or "@" in text or "www." in text:
        text = _ADDRESS.sub(" ", text)
    return text if text.replace("\n", "").isprintable() else _REFUSED.sub(" ", text).replace("\xad", "")


def _joined(passages: Passages) -> str:
    return "\n".join(text for text, _ in passages)


def _best(scores: dict[str, float]) -> str | None:
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0 else None
