"""Build the gazetteer and the word lists."""

import argparse
from pathlib import Path

from ontology.build import (
    adjectives,
    areas,
    cldr,
    files,
    frequencies,
    geonames,
    natural_earth,
    quarters,
    translations,
    words,
)
from ontology.gazetteer import DATA


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ontology.build", description=__doc__)
    parser.add_argument("--cldr", type=Path, required=True, help="the folder that holds the CLDR's common/")
    parser.add_argument("--natural-earth", type=Path, required=True, help="the folder with cultural/ and physical/")
    parser.add_argument("--locales", type=Path, required=True, help="the folder with libgeonames' translations")
    parser.add_argument("--cities", type=Path, required=True, help="GeoNames' cities1000.txt")
    parser.add_argument("--output", type=Path, default=DATA)
    options = parser.parse_args()

    places = geonames.read()
    cldr.translate(places, options.cldr)
    natural_earth.locate_countries(places)
    natural_earth.join_regions(places, options.natural_earth)
    natural_earth.identify(places, options.natural_earth)
    translations.read(places, options.locales)
    places += areas.read(places)
    places += natural_earth.features(places, options.natural_earth)
    translations.add_short_forms(places)
    translations.add_chinese_scripts(places)
    quarters.join(places, options.cities)
    spoken = geonames.main_languages()
    lexicons = words.read(places, spoken)
    words.name_cities(places, lexicons)
    words.write(lexicons, options.output)
    adjectives.write(spoken, options.output)
    frequencies.write(options.output)
    files.write(places, spoken, options.output)


if __name__ == "__main__":
    main()
