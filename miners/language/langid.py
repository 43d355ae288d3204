"""The verdict of py3langid, a naive Bayes classifier over byte n-grams, in BCP 47 tags."""

import math
from functools import cache

_VARIETIES = {"ary": "ar", "arz": "ar", "hbo": "he", "pcm": "en", "uzs": "uz", "wuu": "zh", "yue": "zh"}
"""Those that it often sees in the standard language too."""
_TAGS = {"gug": "gn", "kik": "ki", "no": "nb", **_VARIETIES}
_NO_LANGUAGE = "zxx"


def scores(text: str) -> dict[str, float]:
    """Each language's log probability less that of the likeliest, in falling order.

    It is divided by the root of the text's bytes, as py3langid does to keep naive Bayes from growing too sure.
    """
    import py3langid

    ranked = [(code, score) for code, score in py3langid.rank(text) if code != _NO_LANGUAGE]
    root = math.sqrt(len(text.encode()) or 1)
    found: dict[str, float] = {}
    for code, score in ranked:
        found.setdefault(_TAGS.get(code, code), (score - ranked[0][1]) / root)
    return found


def likeliest(text: str) -> str | None:
    """The likeliest language, or None for numbers, code and the like."""
    import py3langid

    code = py3langid.classify(text)[0]
    return None if code == _NO_LANGUAGE else _TAGS.get(code, code)


@cache
def languages() -> frozenset[str]:
    return frozenset(scores(""))
