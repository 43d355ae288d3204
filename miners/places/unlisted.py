"""Places that the tagger finds and the gazetteer lacks: "Rua Augusta", "Neches River", "the village of Nuli"."""

from collections.abc import Iterator, Sequence

from miners.names.tags import Tag
from miners.places import cues
from miners.places.findings import Mention, Rejection
from miners.places.matching import Match
from miners.places.odds import WITH_WORD_LIST
from miners.places.rules import Rules
from miners.places.tagging import Tagged, overlapping

_LEAST_CHANCE, _LEAST_FOR_VENUE = 0.45, 0.6
"""In the languages that it knows best, the tagger takes the longer names of shops and halls for places."""
_SURE = 0.7
"""A name that is less sure than this gives way to any mention within it."""
_FIRM = 0.8
"""A mention this sure is kept within a longer name: the link to Lisbon is worth more than "Aeroporto de Lisboa"."""


def with_unlisted(text: str, tagged: Tagged, judged: dict[Match, Mention | Rejection]) -> Iterator[Mention | Rejection]:
    """The verdicts, with each such place in the stead of the names that lie within it."""
    matches = [match for match, _ in tagged.uses]
    for name in tagged.unlisted:
        may_be_venue = tagged.group == WITH_WORD_LIST and " " in text[name.start : name.end]
        least = _LEAST_FOR_VENUE if may_be_venue else _LEAST_CHANCE
        within = matches[overlapping(matches, name)]
        inner = [v for v in map(judged.get, within) if isinstance(v, Mention) and v.place and not v.is_demonym]
        if name.confidence >= least and (mention := _mention(name, inner, text, tagged.rules)):
            for match in within:
                del judged[match]
            yield mention
    yield from judged.values()


def _mention(name: Tag, inner: Sequence[Mention], text: str, rules: Rules) -> Mention | None:
    """None if the mentions within the name are to stay. "ville de Paris" and "京都駅" take the link of theirs."""
    words = text[name.start : name.end]
    surest = max(inner, key=lambda mention: mention.confidence, default=None)
    if surest and surest.confidence >= _FIRM:
        rest = words.replace(surest.text, "")
        if rules.bare_names or inner[1:] or rest != rest.lower() or name.confidence < _SURE:
            return None
        return surest._replace(start=name.start, end=name.end, text=words)
    if surest and name.confidence < _SURE:
        return None
    return Mention(name.start, name.end, words, False, None, name.confidence, (cues.READ_AS_PLACE.reason,), ())
