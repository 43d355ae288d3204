"""Tells a word that is broken at the end of a line from a compound, which keeps its hyphen."""

import re
from functools import cached_property

from ontology.lexicon import Lexicon, lexicon

_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")
_LETTERS = re.compile(r"[^\W\d_]*+")
_LANGUAGES = ("en", "pt", "es", "de")
"""Those that have a list of words."""
_CLOSED_COMPOUNDS = ("de",)
"""Those that join any two words into one, so that two words are no sign of a hyphen."""
_CONJUNCTIONS = ("and", "or", "und", "oder", "bzw", "sowie", "ou")
_SUFFIXES = ("able", "less", "ness", "ship", "hood", "wise", "mente")
_SAMPLE = 300
_COMMON = 3.5
"""On the Zipf scale. The lists have some fragments of words too, such as "tion", but as rarer ones."""


class Hyphens:
    """Judges by how the document writes the word elsewhere, then by capitals, then by its language's words."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, lines: list[str]) -> str:
        """The lines of a paragraph as one."""
        parts = [lines[0]]
        for line in lines[1:]:
            before = parts[-1].rpartition(" ")[2]
            if not (before.endswith("-") and before[-2:-1].isalnum()):
                parts.append(" ")
            elif line.startswith("-") and line[1:2].isalpha():  # Portuguese and Polish repeat a compound's hyphen
                parts[-1] = parts[-1][:-1]
            else:
                parts[-1] = parts[-1][:-1] + self._joint(before[:-1], line.partition(" ")[0])
            parts.append(line)
        return "".join(parts)

    def _joint(self, before: str, after: str) -> str:
        """What stands between the two halves: nothing, a hyphen, or a hyphen and a space as in "pre- and post-war"."""
        head, tail = _letters(before[::-1])[::-1], _letters(after)
        if not head or not tail:
            return "-"
        whole = (head + tail).lower()
        if f"{head}-{tail}".lower() in self._words:
            return "-"
        if whole in self._words:
            return ""
        if tail[0].isupper() and not (head + tail).isupper():
            return "-"
        words = self._lexicon
        if words and words.word(whole).frequency:
            return ""
        if tail in _CONJUNCTIONS:
            return "- "
        if "-" in before or "/" in before or (head.isupper() and tail.islower()):
            return "-"
        if words is None or words in map(lexicon, _CLOSED_COMPOUNDS):
            return ""
        is_word = len(tail) > 3 and tail not in _SUFFIXES
        return (
            "-"
            if (is_word or "-" in after) and all(words.word(half).frequency >= _COMMON for half in (head, tail))
            else ""
        )

    @cached_property
    def _words(self) -> set[str]:
        """The document's words, and each pair of neighbours in its compounds."""
        words = set(_WORD.findall(self._text.lower()))
        for halves in [word.split("-") for word in words if "-" in word]:
            words.update(map("{}-{}".format, halves, halves[1:]))
        return words

    @cached_property
    def _lexicon(self) -> Lexicon | None:
        """The list in which most of the document's words are common ones, if there is such a list."""
        sample = _WORD.findall(self._text)
        sample = sample[:: len(sample) // _SAMPLE + 1]
        known = {
            words: sum(words.word(word).frequency >= _COMMON for word in sample) for words in map(lexicon, _LANGUAGES)
        }
        best = max(known, key=known.__getitem__)
        return best if known[best] > 0.6 * len(sample) else None


def _letters(text: str) -> str:
    """The letters with which a text starts."""
    return match[0] if (match := _LETTERS.match(text)) else ""
