"""What a name's own words say about whether it is a place's."""

import math
from functools import lru_cache

from miners.places import cues
from miners.places.cues import Cue
from miners.places.names import Name, Names
from ontology.lexicon import Word
from ontology.spelling import WORD

_COMMON = 2.5
"""The frequency, on the Zipf scale, from which a word's other uses count against the place."""
_EVERYDAY = 4.5
"""A word of this frequency is looked up only for a town of 10,000 or more, and a commoner one for a larger town."""


@lru_cache(maxsize=1 << 16)
def wording_cues(name: Name, spelling: str, names: Names) -> tuple[Cue, ...]:
    """Nothing for a name that is not worth weighing, such as "Us", which is a village in France."""
    if not name.senses:
        return ()
    words = [names.lexicon.word(word) for word in WORD.findall(spelling)]
    if name.is_listed and (name.is_demonym or len(words) > 1 or spelling.isupper() or not words[0].is_ordinary):
        return (cues.LISTED,)
    if len(words) > 1:
        return (cues.ORDINARY_WORDS if all(word.is_ordinary for word in words) else cues.SEVERAL_WORDS,)
    (word,) = words
    if word.is_ordinary and not word.is_place and word.frequency > _EVERYDAY + math.log(name.senses[0].weight):
        return ()
    return (*_roles(word), *([cues.SHORT] if len(spelling) <= 3 and spelling.isascii() else []))


def _roles(word: Word) -> list[Cue]:
    others = {cues.ORDINARY_WORD: word.is_ordinary, cues.GIVEN_NAME: word.is_given_name, cues.SURNAME: word.is_surname}
    amount = 1 + max(0, word.frequency - _COMMON) / 2
    roles = [cue.times(amount) for cue, has in others.items() if has][:1] + [cues.PLACE_WORD] * word.is_place
    return roles or [cues.RARE_WORD if word.frequency < _COMMON else cues.OTHER_NAME.times(amount)]
