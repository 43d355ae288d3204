"""Joins letters to the accents that TeX draws as characters of their own, as in "Z¨urich"."""

import re
import unicodedata
from collections.abc import Callable

FILLER = "\uffff"
"""Stands for no character, so that offsets into a page's text hold."""

_COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_FARTHEST = 120
"""Characters between a letter and its accent."""
_DOTTED = {"ı": "i", "ȷ": "j"}
# People type these two for an apostrophe: "it´s", "d´ouro".
_APOSTROPHE = re.compile(r"[`´](?![aeiouı])|(?<=\b[cdjlmnst])[`´]|(?<=\b[DL])[`´]|(?<=qu)[`´]|(?<=ll)[`´]")


def attached(text: str, extent: Callable[[int], tuple[float, float]]) -> str:
    """The text, at the same length, with each accent joined to its letter.

    `extent` gives the horizontal edges of the character at an offset.
    """
    characters = list(text)
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        base = _base(text, at, extent)
        if base is None:
            continue
        joined = unicodedata.normalize("NFC", _DOTTED.get(text[base], characters[base]) + _COMBINING[accent[0]])
        if len(joined) == 1:
            characters[base], characters[at] = joined, FILLER
        elif abs(base - at) == 1 and len(joined) == 2:
            characters[min(at, base)], characters[max(at, base)] = joined[0], joined[1]
    return "".join(characters)


def _base(text: str, at: int, extent: Callable[[int], tuple[float, float]]) -> int | None:
    """The offset of the letter that an accent is drawn on, or else of the one that it precedes inside a word."""
    middle = sum(extent(at)) / 2
    # PDFium puts an accent that is raised over a capital after the run of text that the capital is in.
    start = max(at - _FARTHEST, text.rfind("\n", max(0, at - _FARTHEST), at) + 1)
    for near in (at + 1, at + 2, *range(at - 1, start - 1, -1)):
        if _is_letter(text[near : near + 1]):
            left, right = extent(near)
            if left <= middle <= right:
                return near
    before, after = text[at - 1 : at], text[at + 1 : at + 2]
    if _is_letter(before) and after.islower() and not _APOSTROPHE.match(text, at):
        composed = unicodedata.normalize("NFC", _DOTTED.get(after, after) + _COMBINING[text[at]])
        return at + 1 if len(composed) == 1 else None
    return None


def _is_letter(character: str) -> bool:
    return character.isalpha() and character not in _COMBINING
