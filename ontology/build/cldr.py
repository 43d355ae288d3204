"""Names in many languages, from the Unicode CLDR: through Babel, and its subdivisions from the CLDR's own files."""

from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from babel import Locale
from babel.languages import get_official_languages

from ontology.build.draft import LANGUAGES, MORE_LANGUAGES, Draft, bare, language_of
from ontology.spelling import name_key

_VARIETIES = {"pt_PT": "pt", "es_419": "es", "de_CH": "de", "en_GB": "en"}
_ZONE_CITY = 500_000
"""A city this large is taken for the one that a time zone of its name means."""
_CONTINENTS = {"Africa": "002", "Antarctica": "AQ", "Asia": "142", "Europe": "150", "Oceania": "009"}
_CONTINENTS |= {"North America": "003", "South America": "005"}


def translate(places: list[Draft], folder: Path) -> None:
    _territories([place for place in places if place.kind in ("Continent", "Country")])
    _other_country_names([place for place in places if place.kind == "Country"], folder / "common" / "main")
    _subdivisions([place for place in places if "-" in place.iso_code], folder / "common" / "subdivisions")
    _cities([place for place in places if place.kind == "Settlement" and place.aliases])


def _territories(places: list[Draft]) -> None:
    for tag in (*LANGUAGES, *_VARIETIES, *MORE_LANGUAGES, "sr_Latn", "zh_Hant"):
        names = Locale.parse(tag).territories
        for place in places:
            if name := bare(names.get(place.code or _CONTINENTS[place.name], "")):
                if tag in LANGUAGES:
                    place.translations[tag] = name
                elif tag in _VARIETIES:
                    place.known_as(name, _VARIETIES[tag])
                else:
                    place.called(name, language_of(tag))


def _other_country_names(countries: list[Draft], folder: Path) -> None:
    """The short forms and variants, which Babel leaves out."""
    by_code = {place.code: place for place in countries}
    for language in MORE_LANGUAGES:
        for element in ElementTree.parse(folder / f"{language}.xml").iterfind(".//territory[@alt]"):
            if (place := by_code.get(element.attrib["type"])) and element.text and not element.text.isupper():
                place.called(element.text, language)


def _subdivisions(places: list[Draft], folder: Path) -> None:
    names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(folder.glob("*.xml")):
        for element in ElementTree.parse(path).iter("subdivision"):
            if name := bare(element.text or ""):
                names[element.attrib["type"]][path.stem] = name
    for place in places:
        found = names[place.iso_code.replace("-", "").lower()]
        # ISO has given some codes to other places since this CLDR was made.
        known = [name_key(name) for name in (place.name, *place.aliases)]
        if any(name_key(name)[:5] in key for name in found.values() for key in known):
            local = get_official_languages(place.iso_code[:2], regional=True, de_facto=True)
            place.translations = {tag: found[tag] for tag in LANGUAGES if tag in found}
            place.aliases |= {found[tag] for tag in (*local, "fr", "it", "nl", "ru") if tag in found}
            place.known_as(place.name, *LANGUAGES)
            for tag, name in found.items():
                place.called(name, language_of(tag))
            if name_key(place.name) not in name_key(found.get("en", place.name)):
                place.name = found["en"]


def _cities(places: list[Draft]) -> None:
    """A city is translated where a time zone or a division is named after it, and GeoNames has that spelling too."""
    zones = {tag: Locale.parse(tag).time_zones for tag in (*LANGUAGES, *MORE_LANGUAGES)}
    by_city = {name_key(str(zone).rsplit("/", 1)[-1]): zone for tag in LANGUAGES for zone in zones[tag]}
    for place in places:
        zone = by_city.get(name_key(place.name))
        offered = [{tag: zones[tag].get(zone, {}).get("city", "") for tag in LANGUAGES}] if zone else []
        if zone and (place.is_capital or place.population >= _ZONE_CITY):
            for tag in MORE_LANGUAGES:
                place.called(zones[tag].get(zone, {}).get("city", ""), tag)
        namesakes = (above for above in place.lineage()[1:-2] if above.name in (place.name, *place.aliases))
        for names in (*offered, *(above.translations for above in namesakes)):
            place.translations = {t: name for t, name in names.items() if name in place.aliases} | place.translations
