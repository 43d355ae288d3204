"""The names that a language's texts may use, from the gazetteer, the rules and the user, each with its senses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import marisa_trie

from miners.places.forms import forms_for
from miners.places.lemmas import Lemmas
from miners.places.rules import Rules, respelt
from miners.places.senses import Name, Sense
from miners.places.user_places import UserPlaces
from ontology.gazetteer import FIRST_LANGUAGE, MAIN_NAME, Entry, shipped
from ontology.lexicon import lexicon
from ontology.spelling import WORD, fold, name_key

__all__ = ["Name", "Names", "Sense"]

TYPICAL_SIZE = 10_000
"""A town of this size has a weight of 1: with no other evidence, its name is as likely to mean it as not."""
_SIZE_EXPONENT = 0.67
_LEAST_SIZE = {"Country": 2_000_000, "Continent": 2_000_000, "Region": 30_000}
_SMALLEST = 400
_KIND_FACTOR = {"Country": 5.0, "Continent": 5.0, "District": 0.4, "NaturalFeature": 0.5}
_RARE_ALIAS = 0.1
_ALIAS_OF_UNKNOWN_LANGUAGE = 0.4
_NAMED_AFTER_ITS_SEAT = 0.2
_SEAT_SHARE = 0.04
_DOMINANT_SHARE = 0.25
_LISTED = 3.0
_KNOWN = 5.0
_WELL_KNOWN = 50.0
_APOSTROPHE_ENDING = re.compile(r"['’:][a-zà-ž]+$")
"""As in the Turkish "Ankara'da" and the Finnish "USA:ssa"."""
_LAST_LATIN = "\u024f"


class Names:
    """An automaton over keys, and the name that each key stands for."""

    def __init__(self, rules: Rules, user: UserPlaces | None) -> None:
        self.rules = rules
        self.lexicon = lexicon(rules.language)
        self._gazetteer = shipped()
        self._user = user
        self.forms = forms_for(rules.language)
        numbered = enumerate(self._gazetteer.languages, FIRST_LANGUAGE)
        self._usual = {MAIN_NAME, *(usage for usage, language in numbered if language in self.forms.languages)}
        listed = (*rules.names, *self.forms.names)
        self._listed = self._by_key(pair for pair in listed if not _is_abbreviation(pair[0]))
        self._demonyms = self._by_key([*rules.demonyms, *self._adjectives()])
        self._abbreviations = {
            _letters(text): self._abbreviated(text, place) for text, place in listed if _is_abbreviation(text)
        }
        self.compound_demonym_starts = {key.split()[0] for key in self._demonyms if key.count(" ") > 1}
        self.lower_case_starts = {name_key(text).split()[0] for text, _ in rules.demonyms if text[0].islower()}
        self._endings = tuple(ending for ending, _ in (*rules.inflections, *rules.derivations))
        self.never = {key for key, labels in rules.words.items() if "never" in labels}
        keys = [*self.never, *self._listed, *self._demonyms, *(name.key for name in self._abbreviations.values())]
        self._tries = [self._gazetteer.names, marisa_trie.Trie(keys), *([user.names] if user else [])]
        self.place_name = lru_cache(maxsize=1 << 15)(self._place_name)
        self.demonym = lru_cache(maxsize=1 << 12)(self._demonym)
        self.inflected = lru_cache(maxsize=1 << 15)(self._inflected)
        self.lemmas = Lemmas(self)

    def look_up(self, text: str) -> Name | None:
        """The name that a stretch of text is, in any case and any inflected form."""
        key = name_key(text)
        if not key or key in self.never:
            return None
        if name := self.abbreviation(text):
            return name
        if self.forms.is_described:
            stem = _APOSTROPHE_ENDING.sub("", text)
            return self.lemmas.name(key) or (self.look_up(stem) if stem != text else None)
        found = likelier(self.demonym(key), self.place_name(key)) or self.inflected(text)
        return replace(found[0], is_inflected=True) if isinstance(found, tuple) else found

    def has(self, key: str) -> bool:
        """Whether this is any name's key."""
        return any(key in trie for trie in self._tries)

    def is_demonym(self, key: str) -> bool:
        return key in self._demonyms

    def keys_at(self, key: str) -> list[str]:
        """The keys that this one starts with, longest first."""
        found: list[str] = []
        for trie in self._tries:
            found += trie.prefixes(key)
        return sorted(set(found), key=len, reverse=True) if len(found) > 1 else found

    def starts_with(self, key: str) -> bool:
        """Whether any name's key starts with this one."""
        for trie in self._tries:
            for _ in trie.iterkeys(key):
                return True
        return False

    def abbreviation(self, text: str) -> Name | None:
        is_possible = (text.isupper() or len(text) < 7) and "-" not in text
        return self._abbreviations.get(_letters(text)) if is_possible else None

    def postal_region(self, letters: str) -> Name | None:
        """The regions that an address may mean by these capitals."""
        rows = (self._gazetteer.rows_by_code.get(f"{country}-{letters}") for country in self.rules.postal_regions)
        senses = tuple(Sense(self._gazetteer.entry(row), 1) for row in rows if row is not None)
        return Name(letters, senses, is_listed=True) if senses else None

    def referred(self, reference: str) -> Entry:
        """The place that the rules mean by an ISO code, or by `COUNTRY/Name`, where a settlement comes first."""
        if "/" not in reference:
            return self._gazetteer.entry(self._gazetteer.rows_by_code[reference])
        country, name = reference.split("/")
        entries = (self._gazetteer.entry(row) for row, _ in self._gazetteer.named(name_key(name)))
        return max((e for e in entries if e.country == country), key=lambda e: (e.kind == "Settlement", e.size))

    def _adjectives(self) -> Iterator[tuple[str, str]]:
        """The lemmas of the language's listed adjectives and of the gazetteer's, each with a reference to its place."""
        forms = self.forms
        for word, place in forms.demonyms:
            yield word, place
        for language in forms.languages[:2] if forms.is_described else ():
            for word, code in self._gazetteer.adjectives(language):
                lemmas = forms.adjectives.bases(name_key(word.removeprefix(forms.article))[:-1])
                if code in self._gazetteer.rows_by_code:
                    yield from ((lemma, code) for lemma in lemmas if len(lemma) > 3 or lemma == fold(word))

    def _by_key(self, pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
        references = defaultdict(list)
        for text, reference in pairs:
            references[name_key(text)].append(reference)
        return dict(references)

    def unmistakable(self, key: str) -> Name | None:
        """A large place's name that is clear even in lower case, as "kerala" is and "turkey" is not."""
        words = [self.lexicon.word(word) for word in key.split()]
        is_clear = len(words) > 1 or (words[0].is_place and not any(words[0][:3]) and len(key) > 5)
        name = self.place_name(key) if is_clear and self.rules.has_file else None
        is_just_words = all(word.is_ordinary for word in words)
        return name if name and name.senses[0].weight >= (_WELL_KNOWN if is_just_words else _KNOWN) else None

    def _abbreviated(self, text: str, reference: str) -> Name:
        entry = self.referred(reference)
        return Name(name_key(text), (Sense(entry, _weight(entry)),), is_listed=True, has_full_stop=text.endswith("."))

    def _place_name(self, key: str) -> Name | None:
        senses, seats, foreign = {}, [], set()
        is_usual: dict[int, bool] = {}
        for row, usage in self._gazetteer.named(key):
            is_usual[row] = is_usual.get(row, False) or usage in self._usual
        is_undecided = len(self._usual) == 1 or key > _LAST_LATIN  # any alias may be this language's own name
        for row, usual in is_usual.items():
            entry = self._gazetteer.entry(row)
            senses[entry.iri] = Sense(entry, _weight(entry) if usual else self._alias_weight(entry, key, is_undecided))
            if not usual and key <= _LAST_LATIN:
                foreign.add(entry.iri)
            if entry.kind == "Settlement" and (usual or is_undecided) and not self._is_named_after_region(row, key):
                seats.append(senses[entry.iri])
        for entry in self._user.named(key) if self._user else ():
            senses[entry.iri] = Sense(entry, _weight(entry))
        if seats and len(senses) > len(seats):
            senses.update({sense.entry.iri: sense for sense in _demoted_divisions(senses.values(), seats)})
        for entry in map(self.referred, self._listed.get(key, ())):
            senses[entry.iri] = Sense(entry, _LISTED * max(_weight(entry), *(s.weight for s in senses.values()), 0))
        ranked = sorted(senses.values(), key=lambda sense: (-sense.weight, sense.entry.iri))
        if not ranked:
            return None
        is_listed = key in self._listed
        return Name(
            key, tuple(ranked), is_listed=is_listed, is_foreign=not is_listed and ranked[0].entry.iri in foreign
        )

    def _is_named_after_region(self, row: int, key: str) -> bool:
        """As Kansas City is. One that holds much of its region, as New York City does, still takes the bare name."""
        gazetteer = self._gazetteer
        if (row, MAIN_NAME) not in gazetteer.named(key + "city "):
            return False
        town = gazetteer.entry(row)
        region = gazetteer.rows_by_code.get(town.region)
        return region is not None and town.size < _DOMINANT_SHARE * gazetteer.entry(region).size

    def _alias_weight(self, entry: Entry, key: str, is_undecided: bool) -> float:
        """The larger a place, the more aliases it has, and the less each of them is used."""
        weight = _weight(entry)
        if is_undecided and (entry.kind != "Country" or len(self._usual) == 1):
            return weight * _ALIAS_OF_UNKNOWN_LANGUAGE
        is_current = entry.kind == "Settlement" and (key.count(" ") > 1 or self.lexicon.word(key[:-1]).is_place)
        return _RARE_ALIAS * min(weight / 2, float(weight ** (0.9 if is_current else 0.5)))

    def _demonym(self, key: str) -> Name | None:
        entries = dict.fromkeys(map(self.referred, self._demonyms.get(key, ())))
        senses = tuple(Sense(entry, _weight(entry)) for entry in entries)
        return Name(key, senses, is_demonym=True, is_listed=True) if senses else None

    def _inflected(self, word: str) -> tuple[Name, str] | None:
        """The name that a word is a form of, and its spelling: "Berlins" and the demonym "Berliner" give Berlin."""
        if not (word.endswith(self._endings) or word.startswith(self.rules.prefixes)):
            return None
        for endings, is_demonym in ((self.rules.inflections, False), (self.rules.derivations, True)):
            for stem in respelt(word, endings):
                name = self.place_name(name_key(stem))
                if is_demonym and self.lexicon.word(word).frequency > self.lexicon.word(stem).frequency + 0.3:
                    continue  # "Bürger" is commoner than the town of Burg, so it has a meaning of its own
                if name and (name.is_listed or name.key.count(" ") > 1 or self.lexicon.word(stem).is_place):
                    return (replace(name, is_demonym=True) if is_demonym else name), stem
        if word.startswith(self.rules.prefixes):
            stems = (
                word.removeprefix(prefix).capitalize() for prefix in self.rules.prefixes if word.startswith(prefix)
            )
            for stem in stems:
                name = self.place_name(name_key(stem)) if self.lexicon.word(stem).is_place else None
                if name and name.senses[0].entry.kind != "Settlement" and name.senses[0].weight > _KNOWN:
                    return name, stem  # "Ostukraine" is a part of Ukraine that the gazetteer lacks
        return None


def likelier(demonym: Name | None, place: Name | None) -> Name | None:
    """In Spanish, "Argentina" is the country before it is an adjective. In English, "Indian" is hardly a town."""
    if demonym and place:
        return place if place.senses[0].weight >= demonym.senses[0].weight / 2 else demonym
    return demonym or place


def _is_abbreviation(text: str) -> bool:
    return text.isupper() or (text.endswith(".") and " " not in text)


def _letters(text: str) -> str:
    return " ".join(WORD.findall(text))


def _weight(entry: Entry) -> float:
    size = max(entry.size, _LEAST_SIZE.get(entry.kind, _SMALLEST))
    return float((size / TYPICAL_SIZE) ** _SIZE_EXPONENT) * _KIND_FACTOR.get(entry.kind, 1)


def _demoted_divisions(senses: Iterable[Sense], towns: list[Sense]) -> Iterator[Sense]:
    """A division that is named after its chief town, as Porto's is, is seldom what the bare name means."""
    seats: dict[str, Sense] = {}
    for sense in sorted(towns, key=lambda town: town.weight):
        seats[sense.entry.parent] = seats[sense.entry.region] = sense
    for entry, weight in senses:
        seat = seats.get(entry.region if entry.kind == "Region" else entry.iri)
        if seat and entry.kind != "Country" and seat.entry.size >= _SEAT_SHARE * entry.size:
            yield Sense(entry, min(weight, seat.weight * _NAMED_AFTER_ITS_SEAT))
