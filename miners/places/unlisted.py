"""Places that the gazetteer lacks, known by their form: "Rua Augusta", "Neches River", "the village of Nuli"."""

from collections.abc import Container, Iterator, Sequence

from miners.places.findings import Mention, Rejection
from miners.places.judging import AMBIGUOUS
from miners.places.matching import Match
from miners.places.names import Names
from miners.places.text import Text
from ontology.place import KINDS

_MOST_WORDS = 4
_BY_HEAD = 0.65, "named as a street, a building or a natural feature is"
_BY_TYPE_CLUE = 0.7, 'an unknown name that is given a type, as in "city of"'
_BY_REGION = 0.8, "an unknown name that is followed by a region"
_BY_LOCATIVE = 0.55, 'an unknown name that is used as a location, as after "in"'
_RARE = 2.3
_LARGE = 8
_FIRM, _FIRM_IF_LARGE = 0.92, 0.7
"""A mention this sure is kept within a longer name: the link to Lisbon is worth more than "Aeroporto de Lisboa"."""
_LONGEST_SIMPLE_WORD = 11
"""Where nouns are capitalised, a longer unknown word is mostly a compound."""

Found = tuple[range, tuple[float, str]]


def unlisted_places(
    text: Text, names: Names, judged: Sequence[tuple[Match, Mention | Rejection]]
) -> Iterator[tuple[range, Mention]]:
    """Mentions with no link, each with the numbers of its words. One may cover a shorter match that is not sure."""
    if not names.rules.before:
        return
    settled: dict[int, range] = {}
    firm: set[int] = set()
    regions: set[int] = set()
    for match, verdict in judged:
        numbers = range(match.first, match.stop)
        if isinstance(verdict, Mention):
            is_firm = verdict.confidence >= (_FIRM_IF_LARGE if match.name.senses[0].weight > _LARGE else _FIRM)
            is_firm |= len(numbers) > 1 and text.keys[match.first] + " " in names.rules.heads  # "Rio Branco"
            firm.update(numbers if is_firm and not verdict.is_demonym else ())
            regions.update(
                numbers[:1] if match.name.senses[0].entry.kind == "Region" and not verdict.is_demonym else ()
            )
        if isinstance(verdict, Mention) or verdict.reason == AMBIGUOUS:
            settled |= dict.fromkeys(numbers, numbers)
    rules, keys = names.rules, text.keys
    for n in text.capitalised:
        is_clued = (
            keys[n - 1] in rules.last_words or keys[n] + " " in rules.heads or keys[n].endswith(rules.street_endings)
        )
        if is_clued and n not in firm and (found := _at_head(n, text, names) or _after_clue(n, text, names, regions)):
            numbers, (confidence, reason) = found
            inner = {settled[n] for n in numbers if n in settled}
            is_longer = all(part != numbers and part[0] in numbers and part[-1] in numbers for part in inner)
            if is_longer and firm.isdisjoint(numbers):
                firm.update(numbers)
                start, end = text.starts[numbers[0]], text.ends[numbers[-1]]
                is_abbreviated = "abbreviated" in names.rules.heads.get(text.keys[numbers[-1]] + " ", ())
                end += is_abbreviated and text.gaps[numbers.stop][:1] == "."
                yield numbers, Mention(start, end, text.text[start:end], False, None, confidence, (reason,), ())


def _at_head(n: int, text: Text, names: Names) -> Found | None:
    """The name that word `n` is the head of."""
    key = text.keys[n]
    if not (labels := names.rules.heads.get(key + " ")):
        is_street = key.endswith(names.rules.street_endings) and len(key) > 8
        return (range(n, n + 1), _BY_HEAD) if is_street and not names.lexicon.word(text.words[n]).is_ordinary else None
    first = n
    while n - first < _MOST_WORDS and text.runs_on(first) and _is_name_word(first - 1, text, names):
        first -= 1
    has_number = text.runs_on(n + 1) and text.words[n + 1].isdigit()
    if "last" in labels and first < n and not (text.runs_on(n + 1) and text.is_capitalised(n + 1)):
        return range(first, n + 1 + (has_number and "numbered" in labels)), _BY_HEAD
    if "numbered" in labels and has_number:
        return range(n, n + 2), _BY_HEAD
    if "first" in labels and first == n and (stop := _name_end(n + 1, text, names)) > n + 1:
        return range(n, stop), _BY_HEAD
    return None


def _after_clue(n: int, text: Text, names: Names, regions: Container[int]) -> Found | None:
    """The unknown name that starts at word `n`."""
    if not text.words[n].istitle() or len(text.words[n]) < 3:
        return None
    word = names.lexicon.word(text.words[n])
    if word.is_ordinary and names.rules.capitalises_nouns:
        return None
    before = text.phrase_before(n, names.rules.before)
    if not before or not (text.words[n - 1].islower() or text.opens_sentence(n - 1)):
        return None
    stop = max(n + 1, _name_end(n, text, names))
    if "Landmark" in before:
        return range(n, stop), _BY_TYPE_CLUE
    if stop in regions and text.gaps[stop] == ", " and "locative" in before:
        return range(n, stop), _BY_REGION
    if "loose" not in before and any(label in KINDS for label in before) and text.words[n - 1].islower():
        return range(n, stop), _BY_TYPE_CLUE
    if word.is_ordinary or word.is_given_name or word.is_surname or word.frequency > _RARE + word.is_place:
        return None
    if any(label in KINDS for label in before) and (stop == n + 1 or "loose" not in before):
        return range(n, stop), _BY_TYPE_CLUE
    is_alone = not text.is_capitalised(n + 1) or text.opens_sentence(n + 1) or text.gaps[n + 1].startswith(",")
    is_townlike = text.keys[n].endswith(names.rules.town_endings)
    if names.rules.capitalises_nouns:
        is_unknown = not word.frequency and len(text.words[n]) <= _LONGEST_SIMPLE_WORD
        is_located = ("locative" in before and is_unknown) or (is_townlike and "person" not in before)
    else:
        is_located = "locative" in before and (is_townlike or not word.frequency)
    if (
        is_alone
        and text.gaps[n + 1] not in ("-", "'", "’")
        and (is_located or ("locative" in before and word.is_place))
    ):
        return range(n, n + 1), _BY_LOCATIVE
    return None


def _name_end(first: int, text: Text, names: Names) -> int:
    """The end of the capitalised words from `first` on, which may have particles among them."""
    stop = first
    for n in range(first, first + _MOST_WORDS + 1):
        if not (text.runs_on(n) or (text.follows_abbreviation(n) and n == first and len(text.words[n - 1]) < 3)):
            break
        if text.is_capitalised(n) and not text.words[n].isupper():
            stop = n + 1
            if names.rules.capitalises_nouns:
                break
        elif n == first and text.words[n].isdigit() and not text.is_capitalised(n + 1):
            continue  # "Rua 25 de Março"
        elif "particles" not in names.rules.words.get(text.keys[n] + " ", ()):
            break
    return stop


def _is_name_word(n: int, text: Text, names: Names) -> bool:
    word = text.words[n]
    if "things" in names.rules.words.get(text.keys[n] + " ", ()):
        return False  # "Google Drive"
    if names.rules.capitalises_nouns:
        is_adjective = word.istitle() and word.endswith(names.rules.adjective_endings)  # "Mainzer Straße"
        return is_adjective and names.lexicon.word(word).frequency < 5
    is_just_a_word = text.opens_sentence(n) and names.lexicon.word(word).is_ordinary
    is_ordinal = word[0].isdigit() and word[-1].isalpha()
    is_function_word = text.keys[n] + " " in names.rules.before and names.lexicon.word(word).frequency > 6
    return (text.is_capitalised(n) or is_ordinal) and not is_just_a_word and not is_function_word
