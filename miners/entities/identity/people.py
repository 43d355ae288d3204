"""Joins the forms of a person's name within one document: "Okafor" and "M. Okafor" to "Maria Okafor"."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from miners.entities.identity.labels import Name, best_spelt, endings, listed, person_name

_SYLLABLES = re.compile(r"[\u3005\u3400-\u9fff\uac00-\ud7a3]+")
"""Han and Hangul, in which a name has no spaces."""
_FEWEST_SYLLABLES = {"ja": 4}
_USUAL_FEWEST_SYLLABLES = 3
_SHORTEST_STEM = 3
_MOST_NAMESAKES = 50
"""A name whose every word is in more names than this, as in a directory, is joined to none of them."""


def is_full(name: Name, language: str) -> bool:
    """Whether a name says enough to mean one person in all documents. "Smith", "van Gogh" and "J. Smith" do not."""
    if _SYLLABLES.fullmatch(name.label):
        return len(name.label) >= _FEWEST_SYLLABLES.get(language, _USUAL_FEWEST_SYLLABLES)
    words = [word for word in name.words if word not in listed("generations")]
    while len(words) > 1 and len(words[0]) > 1 and words[0] in listed("particles"):
        del words[0]
    return sum(0.5 if len(word) == 1 and word.isascii() else 1 for word in words) >= 2


def full_names(names: Sequence[Name], language: str) -> dict[str, Name]:
    """For each label, the name by which its bearer is known. A short form that fits two people stays as it is."""
    plain = _uninflected(best_spelt(names), language)
    counts, distinct = Counter(plain[name.label].label for name in names), best_spelt(plain.values())
    bearers: dict[str, Name] = {}
    """By label, the longest form of the same name."""
    longest: defaultdict[str, list[Name]] = defaultdict(list)
    """By word, the longest forms that hold it."""
    forms: defaultdict[str, list[Name]] = defaultdict(list)
    for name in sorted(distinct.values(), key=lambda name: (-len(_parts(name)), -len(name.label))):
        namesakes = min((longest[word] for word in _parts(name) if word in longest), key=len, default=[])
        fits = [other for other in namesakes if _shortens(name, other)] if len(namesakes) <= _MOST_NAMESAKES else []
        if len(fits) > 1:  # "James" is rather Henry James than James Joyce
            fits = [other for other in fits if _parts(other)[0] != _parts(name)[0]] or fits
        bearer = bearers[name.label] = fits[0] if len(fits) == 1 else name
        if bearer is name and is_full(name, language):
            for word in set(_parts(name)):
                longest[word].append(name)
        if bearer is name or (is_full(name, language) and _is_usual(name, bearer)):
            forms[bearer.label].append(name)
    # Other documents are likelier to share "Barack Obama" than "Barack Hussein Obama".
    usual = {
        label: max(found, key=lambda name: (counts[name.label], -_spelt_out(name))) for label, found in forms.items()
    }
    return {label: usual[bearers[name.label].label] for label, name in plain.items()}


def _uninflected(names: dict[str, Name], language: str) -> dict[str, Name]:
    """Each label's name, without its endings if the document also has it without them."""
    words = {word for name in names.values() for word in name.words}
    stems = {
        word: stem
        for ending in endings(language)
        for word in words
        if (stem := word.removesuffix(ending)) != word and stem in words and len(stem) >= _SHORTEST_STEM
    }
    by_words = {name.words: name for name in names.values()}
    plain = {label: by_words.get(tuple(stems.get(w, w) for w in name.words), name) for label, name in names.items()}
    in_full_names = {word for name in plain.values() if len(name.words) > 1 for word in name.words}
    for label, name in names.items():
        if len(name.words) == 1 and (word := name.words[0]) in stems:  # "Peters" may be Jan Peters, and not Peter's
            plain[label] = name if word in in_full_names else by_words.get((stems[word],), person_name(stems[word]))
    return plain


def _parts(name: Name) -> Sequence[str]:
    return name.label if _SYLLABLES.fullmatch(name.label) else name.words


def _spelt_out(name: Name) -> int:
    return sum(len(word) > 1 for word in name.words)


def _is_usual(name: Name, longest: Name) -> bool:
    """Whether a shorter form opens as the longest does, and so may stand for it in other documents."""
    return name.words[0] == longest.words[0] and len(name.words) > 1


def _shortens(short: Name, long: Name) -> bool:
    """Whether a name is the other with words left out, or cut to their initials."""
    if _SYLLABLES.fullmatch(short.label):
        return long.label.startswith(short.label) or long.label.endswith(short.label)
    if len(short.words) > 1:
        # George W. Bush is not George H. W. Bush, nor is Sammy Davis his son.
        initials = [[word for word in name.words[1:] if len(word) == 1] for name in (short, long)]
        if (all(initials) and initials[0] != initials[1]) or _generation(short) != _generation(long):
            return False
    rest = iter(long.words)
    return all(any(word in (other, other[:1]) for other in rest) for word in short.words)


def _generation(name: Name) -> str | None:
    return name.words[-1] if name.words[-1] in listed("generations") else None
