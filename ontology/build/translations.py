"""Cities' and regions' names in each language from GeoNames, and the shorter forms that running text gives them."""

import gettext
import re
from collections import Counter, defaultdict
from pathlib import Path

from opencc import OpenCC  # type: ignore[import-not-found,unused-ignore]

from ontology.build.draft import LANGUAGES, SETTINGS, Draft, language_of

_COMMON_TYPE = 12
"""A word that starts or ends this many of a language's names for divisions is a type, such as "województwo"."""
_ENGLISH_TYPE = re.compile(r"^\w+ of | (Province|Region|Oblast|Prefecture|County|District|Governorate|State)$")


def read(places: list[Draft], folder: Path) -> None:
    """Add the names of libgeonames' message catalogues, which are keyed by GeoNames id or code."""
    by_key = {key: place for place in places for key in (place.number, place.code) if key}
    countries = (place for place in places if place.kind == "Country")
    # A catalogue may give one country the name of another.
    taken = {(language, name) for place in countries for language, names in place.names.items() for name in names}
    for path in sorted(folder.glob("*/LC_MESSAGES/geonames.mo")):
        language = language_of(path.parts[-3])
        if language and language != "en":
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)
            for key, place in by_key.items():
                name = catalogue.gettext(key)
                if name != key and not (place.kind == "Country" and (language, name) in taken):
                    place.called(name, language)
                    if language in LANGUAGES and place.kind == "Settlement" and name in place.aliases:
                        place.known_as(name, language)


def add_short_forms(places: list[Draft]) -> None:
    """Add each name without its type: "Shizuoka" for "Prefektura Shizuoka", and 京都 for 京都市."""
    divisions = [place for place in places if place.kind in ("Region", "District")]
    types = _type_words(divisions)
    for place in divisions:
        length = len(_ENGLISH_TYPE.sub("", place.name).split())
        for language, names in place.names.items():
            for words in [name.split() for name in names if language not in LANGUAGES]:
                rest = [word for word in words if word.lower() not in types[language]]
                if length <= len(rest) < len(words):
                    place.called(" ".join(rest), language)
    for language, endings in SETTINGS["type_endings"].items():
        typed = re.compile(f"(..+?) ?(?:{'|'.join(endings.split())})")
        for place in (place for place in places if place.kind in ("Region", "District", "Settlement")):
            for match in filter(None, map(typed.fullmatch, list(place.names.get(language, ())))):
                place.called(match[1], language)


def add_chinese_scripts(places: list[Draft]) -> None:
    """The sources mix simplified and traditional characters, so each name is given in both."""
    converters = OpenCC("t2s"), OpenCC("s2t")
    for place in places:
        for name in list(place.names.get("zh", ())):
            for converter in converters:
                place.called(converter.convert(name), "zh")


def _type_words(divisions: list[Draft]) -> dict[str, set[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for place in divisions:
        for language, names in place.names.items():
            counts[language].update({word for name in names if " " in name for word in name.lower().split()})
    return {language: {word for word, n in found.items() if n >= _COMMON_TYPE} for language, found in counts.items()}
