"""What the tagger sees of a token: the letters, word classes and gazetteer's marks of it and its neighbours."""

import tomllib
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from miners.names.tokens import BREAK, CASELESS, DIGIT, HAN, LOWER, THAI, Flags, Numbers, Tokens, short_hash
from miners.names.words import CLUSTERED, MOSTLY_CAPITALISED, ROLE_BOUNDS, WordClasses

CLUES = Path(__file__).with_name("clues.toml")
ANY_LANGUAGE = "und"
"""Stands for a language that has no weights of its own."""

_SHARED = """
    word  word-1  shape,shape-1,shape+1  shape,opens,case,density  prefix5,capital  suffix3,capital  en  cluster
    cluster-1  cluster+1  role,stem,shape  role,role-1  role,role+1  other_cluster,capital  other_role,capital,role
    mark,shape  mark,role  mark-1,shape  mark+1,shape  clue,mark  type,position  type_before,position
    type_closer,position  type_opener,position  type_before,role  run,position  position,roles
    cluster_before,capital  cluster_after,capital  opener_cluster,position  closer_cluster,position  cluster-2
    word+1
"""
_BY_LANGUAGE = """
    type_before,position  type_opener,type_closer,position  word,capital,accent  word-1,capital  word+1,capital
    word-2  word+2  word-1,word  word,word+1  word-2,word-1  shape,shape-1,shape+1  shape,shape+1,shape+2
    shape,opens,case,density  prefix4,capital  suffix2,capital  suffix3  suffix4  suffix3-1,capital
    suffix3+1,capital  length,shape  brown  brown-1,capital  brown+1,capital  branch,shape,opens  branch-1,branch
    other_brown,capital  role,stem,opens  mark  before,position  after,position  closer_suffix,position
    opener,position  position,shape  prefix6  suffix6  cluster  word+1,word+2  branch,branch+1  run  prefix4-1
    prefix4+1
"""
"""The templates. Each joins attributes of the token, or of the one at an offset. The first serve every language."""
_REACH = 2
_BEFORE_A_CAPITAL, _AFTER_A_CAPITAL = 2, 3
"""How far from a capital a name's other words are looked for, as in "rue de Rivoli" and "Banque mondiale"."""
_MOST_LINKS = 3
_ORGANIZATION = 1
"""The number of the first list of type clues."""
_STOPS = "!?;|。、，！？；"
_LINKS = "- & ' of the de da do dos das del di du des d l la van von der al"
"""These join capitalised words into a run."""
_OFTEN_IN_A_NAME = 1 + 2 * (len(ROLE_BOUNDS) + 1) ** 2
"""The roles from this one up are those of words such as "ministère", which organisations' names often hold."""
_LONGEST_SEGMENT = 64
_MIX = np.uint64(0xD6E8FEB86659FD93)


class Mark(NamedTuple):
    """A name that the gazetteer has."""

    start: int
    end: int
    kind: str
    """A class of the name's likeliest sense, such as "a large town at home"."""
    clue: str
    """What the type clues and patterns around it say."""


class Features(NamedTuple):
    """The tokens that may lie in a name, in segments that no name reaches out of."""

    tokens: Numbers
    opens: Flags
    """Whether a token is the first of its segment."""
    keys: NDArray[np.uint32]
    """A row for each template, with a column for each token."""


def features(tokens: Tokens, marks: Sequence[Mark], language: str, classes: WordClasses) -> Features:
    attributes = _attributes(tokens, marks, language, classes)
    chosen = _candidates(tokens, attributes, language)
    _add_stems(attributes, tokens, chosen, classes)
    attributes |= _runs(tokens, attributes)
    names, columns, parts, salts = _templates(language)
    table = np.zeros((len(names), len(tokens) + 2 * _REACH), np.uint64)
    for row, name in zip(table, names, strict=True):
        row[_REACH:-_REACH] = attributes[name]
    values = table.take(columns[:, None, 0] * table.shape[1] + columns[:, None, 1] + _REACH + chosen)
    keys = values[parts[0]] + salts
    for part in parts[1:]:
        keys[: len(part)] *= _MIX
        keys[: len(part)] += values[part]
    opens = np.diff(chosen, prepend=-2) > 1
    places = np.arange(len(chosen))
    opens |= (places - np.maximum.accumulate(places * opens)) % _LONGEST_SEGMENT == 0
    return Features(chosen, opens, short_hash(keys))


Attributes = dict[str, NDArray[np.integer | np.bool_]]


def _attributes(tokens: Tokens, marks: Sequence[Mark], language: str, classes: WordClasses) -> Attributes:
    records, others = classes.of(tokens), classes.in_other_case(tokens)
    own = language if language in CLUSTERED else "es" if language in ("pt", "gl") else "en"
    is_break, is_word = tokens.shapes == BREAK, tokens.shapes > DIGIT
    lines = np.cumsum(is_break)
    words, capitals = (np.bincount(lines, flags)[lines].astype(np.intp) for flags in (is_word, tokens.has_capital))
    attributes: Attributes = {
        "word": tokens.words * ~is_break,
        "capital": tokens.has_capital,
        "shape": (2 * tokens.shapes + tokens.is_attached) * ~is_break,
        "accent": tokens.has_accent,
        "length": np.minimum(tokens.lengths, 12),
        "opens": np.append(True, is_break | _among(tokens, ".!?:|–•"))[:-1],
        "density": 4 * capitals // (words + 1) + 4 * (words < 4),
        "type": _types(tokens),
        "link": _among(tokens, _LINKS) & ~tokens.has_capital,
        "en": records["en"],
        "brown": records[own],
        "branch": records[own] & 0xFF,  # the low bits are the first steps down the tree of clusters
        "case": records["case"] >> 2 * CLUSTERED.index(own) & 3,
        "cluster": records["cluster"],
        "role": records["role"],
        "other_brown": others[own],
        "other_cluster": others["cluster"],
        "other_role": others["role"],
    }
    for length in (4, 5, 6):
        attributes[f"prefix{length}"] = tokens.hashes(tokens.first, np.minimum(tokens.first + length, tokens.stop))
    # Where each character is a token, a suffix takes in the characters before it.
    least = tokens.first * ~((tokens.shapes >= HAN) & (tokens.shapes <= THAI))
    for length in (2, 3, 4, 6):
        attributes[f"suffix{length}"] = tokens.hashes(np.maximum(tokens.stop - length, least), tokens.stop)
    return attributes | _marked(tokens, marks)


def _marked(tokens: Tokens, marks: Sequence[Mark]) -> Attributes:
    kinds, clues = np.zeros((2, len(tokens)), np.intp)
    if marks:
        starts, ends, kind, clue = np.array([(m.start, m.end, _code(m.kind), _code(m.clue)) for m in marks]).T
        which = np.minimum(np.searchsorted(ends, tokens.starts, "right"), len(marks) - 1)
        is_marked = (tokens.starts < ends[which]) & (tokens.ends > starts[which])
        position = 2 * (tokens.starts <= starts[which]) + (tokens.ends >= ends[which])
        kinds, clues = is_marked * (4 * kind[which] + position), is_marked * clue[which]
    return {"mark": kinds, "clue": clues}


def _candidates(tokens: Tokens, attributes: Attributes, language: str) -> Numbers:
    """The tokens near a word that has a capital, mostly has one, is in a caseless script, or is in the gazetteer."""
    seeds = tokens.has_capital | (attributes["mark"] != 0)
    seeds |= (tokens.shapes >= CASELESS) & (tokens.shapes <= THAI)
    seeds |= attributes["role"] >= _OFTEN_IN_A_NAME
    if language in CLUSTERED:
        seeds |= (tokens.shapes == LOWER) & (attributes["case"] == MOSTLY_CAPITALISED)
    stops = (tokens.shapes == BREAK) | _among(tokens, _STOPS)
    ahead, behind = seeds.copy(), seeds.copy()
    for _ in range(_BEFORE_A_CAPITAL):
        ahead[:-1] |= ahead[1:] & ~stops[:-1]
    for _ in range(_MOST_LINKS):  # these do not count, as in "ministère de l'Intérieur"
        ahead[:-1] |= ahead[1:] & attributes["link"][1:] & ~stops[:-1]
    for _ in range(_AFTER_A_CAPITAL):
        behind[1:] |= behind[:-1] & ~stops[1:]
    return np.flatnonzero(ahead | behind)


def _add_stems(attributes: Attributes, tokens: Tokens, chosen: Numbers, classes: WordClasses) -> None:
    """A word that has no cluster takes that of its start, as an inflected name does."""
    unknown = chosen[(attributes["cluster"][chosen] == 0) & (tokens.lengths[chosen] > 3)]
    records, lengths = classes.of_stems(tokens, unknown)
    attributes["cluster"][unknown], attributes["role"][unknown] = records["cluster"], records["role"]
    attributes["stem"] = np.zeros(len(tokens), np.intp)
    attributes["stem"][unknown] = 1 + (lengths > 4) + 2 * (tokens.lengths[unknown] - lengths > 3)


def _runs(tokens: Tokens, attributes: Attributes) -> Attributes:
    """What a token's run is like: the capitalised words in a row, or the characters of one script, that it is among."""
    is_spelt = (tokens.shapes >= HAN) & (tokens.shapes <= THAI)
    named = tokens.has_capital.copy()
    is_link = attributes["link"].astype(bool)
    others = np.flatnonzero(~is_link)
    bridges = np.zeros(len(tokens) + 1, np.intp)
    bridges[others[:-1] + 1] = named[others[:-1]] & named[others[1:]]
    starts = np.maximum.accumulate(np.arange(1, len(tokens) + 1) * ~is_link)
    named |= is_link & (bridges[starts] > 0)
    joined = np.zeros(len(tokens) + 1, bool)
    joined[1:-1] = named[1:] & named[:-1]
    joined[1:-1] |= is_spelt[1:] & tokens.is_attached[1:] & (tokens.shapes[1:] == tokens.shapes[:-1])
    run = np.cumsum(~joined[:-1]) - 1
    first, last = np.flatnonzero(~joined[:-1])[run], np.flatnonzero(~joined[1:])[run]
    word, cluster, kind = (
        np.append(attributes[name], attributes[name][:1] * 0) for name in ("word", "cluster", "type")
    )
    leading = first - 1 - np.append(is_link | _among(tokens, "."), False)[first - 1]  # "Dr. X", "the village of X"
    return {
        "run": tokens.hashes(tokens.first[first], tokens.stop[last]),
        "position": 4 * named + 2 * joined[:-1] + joined[1:],
        "opener": word[first] * (first < last),
        "opener_cluster": cluster[first],
        "closer_cluster": cluster[last],
        "closer_suffix": attributes["suffix3"][last],
        "roles": 256 * attributes["role"][first].astype(np.intp) + attributes["role"][last],
        "type_before": 2 * kind[leading] + is_link[leading + 1],
        "type_opener": kind[first],
        "type_closer": kind[last],
        "before": word[first - 1],
        "after": word[last + 1],
        "cluster_before": cluster[first - 1],
        "cluster_after": cluster[last + 1],
    }


def _among(tokens: Tokens, words: str) -> Flags:
    hashes = _hashes(words)
    found: Flags = hashes.take(np.searchsorted(hashes, tokens.words), mode="clip") == tokens.words
    return found


def called_organizations(tokens: Tokens) -> Numbers:
    """The tokens that come straight after a word such as "firm"."""
    return np.flatnonzero((_types(tokens)[:-1] == _ORGANIZATION) & ~tokens.is_attached[1:]) + 1


def _types(tokens: Tokens) -> Numbers:
    """For each token, the number of the list of type clues that holds it, or 0."""
    hashes, numbers = _type_clues()
    at = np.minimum(np.searchsorted(hashes, tokens.words), len(hashes) - 1)
    return np.where(hashes[at] == tokens.words, numbers[at], 0)


@cache
def _type_clues() -> tuple[NDArray[np.uint64], Numbers]:
    lists = [_hashes(" ".join(words.split())) for words in tomllib.loads(CLUES.read_text("utf-8")).values()]
    hashes, firsts = np.unique(np.concatenate(lists), return_index=True)
    return hashes, np.repeat(np.arange(1, len(lists) + 1), [*map(len, lists)])[firsts]


@cache
def _hashes(text: str) -> NDArray[np.uint64]:
    return np.sort(Tokens(text).words)


@lru_cache(maxsize=1 << 12)
def _code(text: str) -> int:
    return zlib.crc32(text.encode())


@cache
def _templates(language: str) -> tuple[list[str], Numbers, list[Numbers], NDArray[np.uint64]]:
    """The attributes' names; each (attribute, offset) in use; for each part of a template, which of those; salts."""
    labelled = [(text, "") for text in _SHARED.split()] + [(text, language) for text in _BY_LANGUAGE.split()]
    labelled.sort(key=lambda template: -template[0].count(","))
    templates = [[_part(part) for part in text.split(",")] for text, _ in labelled]
    used = sorted({part for template in templates for part in template})
    names = sorted({name for name, _ in used})
    columns = np.array([(names.index(name), offset) for name, offset in used])
    parts = [np.array([used.index(t[n]) for t in templates if n < len(t)]) for n in range(len(templates[0]))]
    salts = np.array([[_code(f"{text} {owner}")] for text, owner in labelled], np.uint64) * _MIX
    return names, columns, parts, salts


def _part(text: str) -> tuple[str, int]:
    return (text[:-2], int(text[-2:])) if text[-2] in "+-" else (text, 0)
