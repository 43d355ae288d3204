"""Detects the noise that a font with no character map, or a wrong code page, gives in place of text."""

import re
from collections import Counter
from dataclasses import replace
from string import ascii_lowercase
from unicodedata import category

from ingest.document import Document

_SAMPLE = 20_000
_SHORTEST = 20
_RULES_AND_LEADERS = re.compile(r"([-_.=*·…])\1+")
_COMMON_LETTERS = "aeinorst"
"""About two thirds of the letters of a text in a language of western Europe."""
_SHORTEST_SHIFTED = 80


def is_garbage(text: str) -> bool:
    """Whether a third of the characters are ones that no writing has, or hardly any are letters or digits."""
    sample = _RULES_AND_LEADERS.sub("", "".join(text[:_SAMPLE].split()))
    if len(sample) < _SHORTEST:
        return False
    kinds = Counter(map(category, sample))
    unwritten = kinds["Cc"] + kinds["Co"] + kinds["Cn"] + sample.count("\ufffd")
    written = sum(count for kind, count in kinds.items() if kind[0] in "LMN")
    return unwritten > len(sample) / 3 or written < len(sample) * 0.45


def is_misencoded(text: str) -> bool:
    """Whether a page's text is its font's glyph numbers: shifted letters, or mostly characters that no writing has."""
    counts = Counter(text[:_SAMPLE].replace(" ", ""))
    unwritten = sum(count for character, count in counts.items() if category(character) in ("Cc", "Co", "Cn"))
    return counts.total() >= _SHORTEST and (unwritten > counts.total() / 2 or _is_shifted(counts))


def _is_shifted(counts: Counter[str]) -> bool:
    """Whether the characters have the frequencies of writing only once a number is added to each, as in "7KH ERDUG"."""
    codes = Counter({ord(character): count for character, count in counts.items() if " " < character < "\u0100"})
    total = codes.total()
    if total < max(_SHORTEST_SHIFTED, 0.7 * counts.total()):
        return False

    def share(letters: str, shift: int) -> float:
        return sum(codes[ord(letter) + shift] for letter in letters) / total

    if share(_COMMON_LETTERS + _COMMON_LETTERS.upper(), 0) > 0.42:
        return False
    shift = max(range(-64, 128), key=lambda shift: share(_COMMON_LETTERS, shift))
    variety = sum(ord(letter) + shift in codes for letter in ascii_lowercase)
    is_unshifted = shift in (0, ord("A") - ord("a"))
    return (
        not is_unshifted
        and share(_COMMON_LETTERS, shift) > 0.52
        and share(ascii_lowercase, shift) > 0.8
        and variety > 16
    )


def discard_text(document: Document) -> Document:
    """The document without its text and all that was taken from it."""
    return replace(
        document,
        text="",
        main_text=None,
        markup=None,
        title=None if document.title and document.text.startswith(document.title) else document.title,
        links=tuple(replace(link, text="") for link in document.links),
        problems=tuple(dict.fromkeys((*document.problems, "garbage output"))),
    )
