"""The method, step by step."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from ingest.markup import Markup, Span
from miners.names import tagger
from miners.names.features import ANY_LANGUAGE
from miners.names.tagger import Tagger
from miners.names.tags import PLACE
from miners.places import odds
from miners.places.findings import Findings, Mention, Rejection
from miners.places.hints import Hints, hinted_areas
from miners.places.judging import linked, verdicts
from miners.places.names import Names
from miners.places.rules import rules_for
from miners.places.tagging import Tagged, clued_matches, mark, reconciled
from miners.places.text import Text, only, unwrapped, with_plain_spaces
from miners.places.unlisted import with_unlisted
from miners.places.user_places import UserPlaces
from ontology.lexicon import has_list


@dataclass(frozen=True)
class Layout:
    """What is known of a text beyond its words."""

    ends: Set[int] = frozenset()
    """The offsets at which blocks end."""
    fragments: Sequence[tuple[int, int, str]] = ()
    """The start, end and language of each part that is in another language."""
    read: Sequence[Span] = ()
    """The parts in which names are looked for, if that is not all of the text."""

    @classmethod
    def of(cls, markup: Markup, fragments: Sequence[tuple[int, int, str]] = (), *, main_only: bool = True) -> Self:
        """With `main_only`, the title and the main content are read, without menus and footers."""
        read = (*markup.title, *markup.main) if markup.main and main_only else ()
        return cls(frozenset(markup.ends), fragments, read)


_NO_HINTS, _PLAIN = Hints(), Layout()


def find(
    text: str, language: str | None, hints: Hints = _NO_HINTS, user: UserPlaces | None = None, layout: Layout = _PLAIN
) -> Findings:
    """The names in a text. One of unknown language is matched by the English rules."""
    tagged = tag(text, language, tagger.shipped(), layout, hints, user)
    return judge(text, tagged, odds.shipped(tagged.group))


def tag(
    text: str,
    language: str | None,
    model: Tagger,
    layout: Layout,
    hints: Hints = _NO_HINTS,
    user: UserPlaces | None = None,
) -> Tagged:
    """Lets the automaton, the clues and the tagger read a text."""
    names = names_for((language or "en").split("-")[0].lower(), user)
    words = Text(only(unwrapped(with_plain_spaces(text), layout.ends), layout.read), names.rules.short_forms)
    matches = clued_matches(words, names)
    stretches = [(0, language)]
    for start, end, other in sorted(layout.fragments):
        stretches += [(start, other), (end, language)]
    marks = [mark(match, names) for match in matches]
    tags, readings = model.tag(words.text, stretches, marks)
    uses, unlisted = reconciled(list(zip(matches, readings, strict=True)), tags, words, names)
    group = odds.WITHOUT_MODEL if model.model_for(language) == ANY_LANGUAGE else odds.WITH_MODEL
    return Tagged(
        uses=uses,
        unlisted=unlisted,
        others=[name for name in tags if name.kind != PLACE],
        hinted=hinted_areas(hints, language or "en", names, words),
        rules=names.rules,
        group=odds.WITH_WORD_LIST if has_list(names.rules.language) else group,
    )


def judge(text: str, tagged: Tagged, weights: odds.Weights) -> Findings:
    """Links each name, and gives a verdict on each of its uses."""
    judged = dict(verdict for group in linked(tagged, weights) for verdict in verdicts(group, text))
    found = sorted(with_unlisted(text, tagged, judged), key=lambda verdict: verdict.start)
    # One name is not both a town and a person or firm. A country may also be an organisation, where it acts.
    towns = {(m.start, m.end) for m, v in judged.items() if isinstance(v, Mention) and not odds.is_country(m.name)}
    return Findings(
        tuple(verdict for verdict in found if isinstance(verdict, Mention)),
        tuple(verdict for verdict in found if isinstance(verdict, Rejection)),
        tuple(name for name in tagged.others if name[:2] not in towns),
    )


@lru_cache(maxsize=64)
def names_for(language: str, user: UserPlaces | None) -> Names:
    return Names(rules_for(language), user)
