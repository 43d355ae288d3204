"""The evidence that a name does or does not mean a place. `weights.json` holds what each counts for, by its reason."""

from typing import NamedTuple


class Cue(NamedTuple):
    reason: str
    """It completes the sentence "The name is ..."."""
    amount: float = 1.0

    def times(self, amount: float) -> "Cue":
        return Cue(self.reason, amount)


# The name itself. The amount of a word's role grows with its frequency.
PLACE_WORD = Cue("mostly used for a place")
RARE_WORD = Cue("no common word")
SEVERAL_WORDS = Cue("a name of several words")
LISTED = Cue("a known name, abbreviation or demonym")
ORDINARY_WORD = Cue("an ordinary word")
ORDINARY_WORDS = Cue("made of ordinary words")
GIVEN_NAME = Cue("a given name")
SURNAME = Cue("a surname")
OTHER_NAME = Cue("mostly the name of something else")
CODE = Cue("two capitals that may stand for many things")
SHORT = Cue("very short")
ACRONYM = Cue("an acronym")
IN_LOWER_CASE = Cue("in lower case")
CAPITAL_SAYS_NOTHING = Cue("capitalised as any word would be here")
LOWER_CASE_ELSEWHERE = Cue("also written in lower case here")

# Its senses.
COUNTRY = Cue("that of a country")
AT_HOME = Cue("that of a place where the language is spoken")
FOREIGN = Cue("not what this language calls the place")
INFLECTED = Cue("a name only without its ending")
LARGE = Cue("that of a large place")
SMALL = Cue("that of a small place")
IN_COMPANY = Cue("near other places of the page")
ALONE = Cue("that of a small place that nothing else here points to")

# The words around it.
TYPE_CLUE = Cue('given a type, as in "city of"')
LOCATIVE = Cue('used as a location, as after "in"')
QUALIFIED = Cue("followed by a place that holds it")
QUALIFIER = Cue("after a place that it holds")
DATELINE = Cue("a dateline")
HEARST = Cue('in a list of places, as after "cities such as"')
AMONG_PLACES = Cue("listed with another place")
CLUES = (QUALIFIED, QUALIFIER, DATELINE, HEARST, TYPE_CLUE, AMONG_PLACES, LOCATIVE)
"""The plainest first."""
PLAIN_CLUES = frozenset(CLUES) - {AMONG_PLACES, LOCATIVE}
CLUE_ELSEWHERE = Cue("marked as a place by a clue elsewhere in the text")

# The tagger's reading of it, here and elsewhere in the text.
READ_AS_PLACE = Cue("used as the name of a place is")
NOT_READ_AS_PLACE = Cue("not used as the name of a place is")
PLACE_ELSEWHERE = Cue("used for a place elsewhere in the text")
PERSON_ELSEWHERE = Cue("used for a person elsewhere in the text")
ORGANIZATION_ELSEWHERE = Cue("an organisation's name elsewhere in the text")
NO_NAME_ELSEWHERE = Cue("no name elsewhere in the text")

# These only explain the tagger's reading.
PERSON = Cue("part of a person's name")
ORGANIZATION = Cue("part of an organisation's name")

# These rule out the gazetteer's places, and have no weight.
MISPLACED = Cue("followed by a region in which the gazetteer has no such place")
THING = Cue("part of the name of a street, a prize or the like")
CURRENCY = Cue("part of the name of a currency")
BRAND = Cue("mostly the name of a planet, a brand or a feast")
ADDRESS = Cue("part of a web or mail address")
NAMESAKE = Cue("a person's name elsewhere in the text, and no clue marks it as a place here")
VETOES = frozenset((ADDRESS, CURRENCY, THING, MISPLACED, NAMESAKE, BRAND))

_OF_PLACES = (PLACE_WORD, RARE_WORD, SEVERAL_WORDS, LISTED, COUNTRY, AT_HOME, LARGE, IN_COMPANY, READ_AS_PLACE)
IN_FAVOUR = frozenset(cue.reason for cue in (*_OF_PLACES, *CLUES, CLUE_ELSEWHERE, PLACE_ELSEWHERE))
"""The reasons that count for a place. The others count against."""
