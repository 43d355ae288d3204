"""Reads words back to the names and adjectives that they are forms of: "Krakowie" and "krakowski" to Kraków."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import inf, log10
from typing import TYPE_CHECKING

from miners.places.senses import Name, Sense
from ontology.gazetteer import Entry, shipped

if TYPE_CHECKING:
    from miners.places.names import Names

_INFLECTED = 0.5
_LEAST_ABROAD = 2.0
_LEAST_ABROAD_DERIVED = 20.0
"""The least prior of a place in another country, for an inflected name and for an adjective to be taken for it."""
_LEAST_AT_HOME_DERIVED = 1.0
_RESPELT = 0.3
_SHORTEST_SKELETON = 6
_LEAST_RESPELT = 5.0
"""The least prior of a place whose name may be spelt otherwise."""
_SHORTEST_ROOT = 3
_SHORT_ABROAD = 0.1
"""In a script with no capitals, a short word that spells a foreign town is mostly something else."""
_PEOPLE_PER_USE = 2.0
"""On the Zipf scale: a foreign place is named once in a billion words for every 100 of its people."""
_WHOLE_HOME = 7.0
"""The Zipf frequency of a place that held all of a language's speakers. A smaller one has its share of that."""
_LEAST_COUNTRY_FREQUENCY = 4.8
_MOST_FREQUENT = {"Region": 3.7, "District": 3.2, "NaturalFeature": 3.7}
_MOST_FREQUENT_AT_HOME = {"Region": 4.7, "District": 4.2, "NaturalFeature": 4.7}
"""These are named less often than their size suggests."""
_RARER_INFLECTED = 0.3
_EXCESS_EXPONENT = 1.5


class Lemmas:
    """All of its arguments are keys: folded words, each followed by a space."""

    def __init__(self, names: "Names") -> None:
        self._names = names
        self._forms = names.forms
        rows = (shipped().rows_by_code.get(country) for country in names.rules.home)
        self._speakers = 1 + sum(shipped().entry(row).size for row in rows if row is not None)
        self.openings = lru_cache(maxsize=1 << 16)(self._openings)
        self.name = lru_cache(maxsize=1 << 15)(self._name)
        self.respelt = lru_cache(maxsize=1 << 15)(self._respelt)
        self._skeletons = lru_cache(maxsize=256)(self._read_skeletons)
        self.adjective = lru_cache(maxsize=1 << 16)(self._adjective)

    def _openings(self, key: str) -> tuple[str, ...]:
        """The starts of names that these words may be a form of. Every word may inflect, as in "Nowym Jorku"."""
        head, space, word = key[:-1].rpartition(" ")
        forms, starts_with = self._forms, self._names.starts_with
        if space:
            pairs = [(start, word) for start in self.openings(head + " ")]
        else:
            pairs = [("", rest) for rest in forms.unprefixed(word)]
        found = []
        for start, rest in pairs:
            bases = sorted({rest, *forms.inflections.bases(rest), *forms.agreements.bases(rest)})
            if len(bases) == 1 or starts_with(start + _shared_start(bases[0], bases[-1])):
                found += [key for base in bases if starts_with(key := f"{start}{base} ")]
        return tuple(found)

    def _name(self, key: str) -> Name | None:
        """The likeliest name or adjective that these words are a form of."""
        exact = self._names.place_name(key)
        if exact and exact.is_listed:
            return exact
        if key.count(" ") > 1:
            bases = list(self.openings(key))
        else:
            words = self._forms.unprefixed(key[:-1])
            bases = [base + " " for word in words for base in (word, *self._forms.inflections.bases(word))]
        found = [exact, *(self._known(base, 0, _LEAST_ABROAD, _INFLECTED) for base in bases if base != key)]
        best = _likeliest(self._discounted(name, key) for name in found if name)
        adjective = self.adjective(key)
        if best and adjective and best.senses[0].weight >= adjective.senses[0].weight * _INFLECTED:
            return best
        return adjective or best or self.respelt(key)

    def _respelt(self, key: str) -> Name | None:
        """The well-known place that a rare word is another transliteration of."""
        word = key[:-1]
        if not self._forms.spellings or " " in word or self._frequency(key):
            return None
        skeleton = word.translate(self._forms.spellings)
        if len(skeleton) < _SHORTEST_SKELETON:
            return None
        others = self._skeletons(word[0]).get(skeleton, ())
        found = (self._known(other, _LEAST_RESPELT, _LEAST_RESPELT, _RESPELT) for other in others)
        return _likeliest(name for name in found if name)

    def _read_skeletons(self, letter: str) -> dict[str, list[str]]:
        """The keys of one word that start with this letter, by what their transliterations have in common."""
        keys = defaultdict(list)
        for key in shipped().names.iterkeys(letter) if not letter.isascii() else ():
            if key.count(" ") == 1:
                keys[key[:-1].translate(self._forms.spellings)].append(key)
        return keys

    def _adjective(self, key: str) -> Name | None:
        """The listed adjective that these words are a form of, or else one that the rules make of a name."""
        words = self._forms.unprefixed(key[:-1])
        if article := self._forms.article:
            words += [word.removeprefix(article) for word in words if word.startswith(article)]
        lemmas = [lemma for word in words for lemma in self._forms.adjectives.bases(word)]
        for lemma in (*words, *lemmas):
            if self._names.is_demonym(lemma + " "):
                return self._names.demonym(lemma + " ")
        if not (roots := list(filter(self._names.has, self._roots(lemmas)))):
            return None
        if self._forms.short and any(self._frequency(lemma + " ") for lemma in lemmas):
            at_home = _LEAST_ABROAD_DERIVED  # a common word that no capital marks is seldom a town's adjective
        else:
            at_home = _LEAST_AT_HOME_DERIVED
        derived = (self._known(root, at_home, _LEAST_ABROAD_DERIVED, 1) for root in roots)
        best = _likeliest(self._discounted(name, key) for name in derived if name)
        return replace(best, is_demonym=True) if best and best.senses[0].weight >= _LEAST_AT_HOME_DERIVED else None

    def _roots(self, lemmas: list[str]) -> Iterator[str]:
        for lemma in lemmas:
            for root in self._forms.derivations.bases(lemma):
                if min(len(lemma) - 1, len(root)) >= _SHORTEST_ROOT:
                    yield root + " "
                    if self._forms.article:
                        yield f"{self._forms.article}{root} "

    def _known(self, key: str, at_home: float, abroad: float, factor: float) -> Name | None:
        """The name with only those senses whose prior is at least this."""
        if not (self._names.has(key) and (name := self._names.place_name(key))):
            return None
        senses = tuple(
            Sense(entry, weight * factor)
            for entry, weight in name.senses
            if weight >= (at_home if entry.country in self._names.rules.home else abroad)
        )
        return replace(name, senses=senses, is_inflected=True) if senses else None

    def _discounted(self, name: Name, key: str) -> Name:
        """A word that is much commoner than its place is large has another meaning."""
        frequency = self._frequency(key) + _RARER_INFLECTED * name.is_inflected if self._frequency(key) else 0
        frequency = max(frequency, self._frequency(name.key))
        is_short = len(key) - key.count(" ") <= self._forms.short
        if not (frequency or is_short) or (name.is_listed and not name.is_inflected):
            return name
        senses = (Sense(entry, weight * self._share(entry, frequency, is_short)) for entry, weight in name.senses)
        return replace(name, senses=tuple(sorted(senses, key=lambda sense: -sense.weight)))

    def _frequency(self, key: str) -> float:
        return max(shipped().frequency(language, key) for language in self._forms.languages[:2])

    def _share(self, entry: Entry, frequency: float, is_short: bool) -> float:
        is_home = entry.country in self._names.rules.home
        scale = _WHOLE_HOME - log10(self._speakers) if is_home else -_PEOPLE_PER_USE
        most = (_MOST_FREQUENT_AT_HOME if is_home else _MOST_FREQUENT).get(entry.kind, inf)
        expected = min(log10(entry.size + 1) + scale, most)
        if entry.kind in ("Country", "Continent"):
            expected, is_short = max(expected, _LEAST_COUNTRY_FREQUENCY), False
        share = 10 ** (-_EXCESS_EXPONENT * max(0.0, frequency - expected)) if frequency else 1.0
        return share * (_SHORT_ABROAD if is_short and not is_home and not frequency else 1)


def _shared_start(first: str, last: str) -> str:
    while not last.startswith(first):
        first = first[:-1]
    return first


def _likeliest(names: Iterable[Name]) -> Name | None:
    return max(names, key=lambda name: name.senses[0].weight, default=None)
