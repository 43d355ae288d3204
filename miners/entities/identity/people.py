"""Joins the forms of a person's name within one document: "Okafor" and "M. Okafor" to "Maria Okafor"."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from miners.entities.identity.labels import Name, best_spelt, family_names, listed, person_name, stems
from ontology.lexicon import lexicon

_SYLLABLES = re.compile(r"[\u3005\u3400-\u9fff\uac00-\ud7a3]+")
"""Han and Hangul, in which a name has no spaces."""
_FEWEST_SYLLABLES = 4
"""Of a full name in Japanese, where a surname may have three."""
_SYLLABLES_WITH_FAMILY_NAME = 3
_HYPHENATED = re.compile(r"[-‐-―](?=\w)")
_TWO_SURNAMES = ("ca", "es", "gl", "pt")
"""The languages whose speakers have two surnames, and may be known by the first."""
_MOST_NAMESAKES = 50
"""A name whose every word is in more names than this, as in a directory, is joined to none of them."""


def is_full(name: Name, language: str) -> bool:
    """Whether a name says enough to mean one person in all documents. "Smith", "van Gogh" and "J. Smith" do not."""
    if _SYLLABLES.fullmatch(name.label):
        if usual := family_names(language):  # foreign surnames are spelt in as many syllables
            return len(name.label) == _SYLLABLES_WITH_FAMILY_NAME and name.label[0] in usual
        return len(name.label) >= _FEWEST_SYLLABLES
    unhyphenated = person_name(_HYPHENATED.sub("", name.written))  # "Jean-Luc" and "Lloyd-Jones" are one name each
    words = [word for word in unhyphenated.words if word not in listed("generations")]
    while len(words) > 1 and len(words[0]) > 1 and words[0] in listed("particles"):
        del words[0]
    if language in _TWO_SURNAMES and len(words) == 2 and all(_is_surname(w, language) for w in name.written.split()):
        return False
    return sum(0.5 if len(word) == 1 and word.islower() else 1 for word in words) >= 2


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
        if bearer is name or (is_full(name, language) and _is_usual(name, bearer, language)):
            forms[bearer.label].append(name)
    # Other documents are likelier to share "Barack Obama" than "Barack Hussein Obama".
    usual = {
        label: max(found, key=lambda name: (counts[name.label], -_spelt_out(name))) for label, found in forms.items()
    }
    return {label: usual[bearers[name.label].label] for label, name in plain.items()}


def _uninflected(names: dict[str, Name], language: str) -> dict[str, Name]:
    """Each label's name, without its endings if the document also has it without them."""
    words = {word for name in names.values() for word in name.words}
    bare = {word: found[0] for word in words if (found := [stem for stem in stems(word, language) if stem in words])}
    by_words = {name.words: name for name in names.values()}
    plain = dict(names)
    for label, name in names.items():
        if name.words and name.words[-1] in bare:  # Ivana Horvat is a woman, and "Ivana Horvata" is of Ivan Horvat
            plain[label] = by_words.get(tuple(bare.get(word, word) for word in name.words), name)
    in_full_names = {word for name in plain.values() if len(name.words) > 1 for word in name.words}
    for label, name in names.items():
        if len(name.words) == 1 and (word := name.words[0]) in bare:  # "Peters" may be Jan Peters, and not Peter's
            plain[label] = name if word in in_full_names else by_words.get((bare[word],), person_name(bare[word]))
    return plain


def _parts(name: Name) -> Sequence[str]:
    return name.label if _SYLLABLES.fullmatch(name.label) else name.words


def _spelt_out(name: Name) -> int:
    return sum(len(word) > 1 for word in name.words)


def _is_surname(word: str, language: str) -> bool:
    return lexicon(language).word(word).is_surname and not _is_given_name(word, language)


def _is_given_name(word: str, language: str) -> bool:
    """The English list has the foreign given names, but also takes "García" for one."""
    return lexicon(language).word(word).is_given_name or (word.isascii() and lexicon("en").word(word).is_given_name)


def _is_usual(name: Name, longest: Name, language: str) -> bool:
    """Whether a shorter form has the first name and a surname of the longest, and so may stand for it elsewhere."""
    if len(name.words) < 2 or name.words[0] != longest.words[0]:
        return False
    if language in _TWO_SURNAMES and name.words[-1] != longest.words[-1]:
        return not _is_given_name(name.written.split()[-1], language)
    return name.words[-1] == longest.words[-1]


def _shortens(short: Name, long: Name) -> bool:
    """Whether a name is the other with words left out, or cut to their initials."""
    if _SYLLABLES.fullmatch(short.label):
        return long.label.startswith(short.label) or (len(short.label) > 1 and long.label.endswith(short.label))
    given = person_name(long.written.split()[0]).words if long.written.strip() else ()
    if len(given) > 1 and short.words[:1] == given[:1] and len(given[0]) > 1 and short.words[: len(given)] != given:
        return False  # Jean Martin is not Jean-Luc Martin
    if len(short.words) > 1:
        # George W. Bush is not George H. W. Bush, nor is Sammy Davis his son.
        initials = [[word for word in name.words[1:] if len(word) == 1] for name in (short, long)]
        if (all(initials) and initials[0] != initials[1]) or _generation(short) != _generation(long):
            return False
    rest = iter(long.words)
    return all(any(word in (other, other[:1]) for other in rest) for word in short.words)


def _generation(name: Name) -> str | None:
    return name.words[-1] if name.words[-1] in listed("generations") else None
