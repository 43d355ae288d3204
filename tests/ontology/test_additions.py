import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.additions import read_places
from ontology.errors import Error
from ontology.gazetteer import shipped

PORTO = "https://sws.geonames.org/2735943/"
DUMP = (
    "90000001\tZorbália\tZorbalia\tZorbaly,zrb,ZRB\t41.2\t-8.1\tP\tPPL\tPT\t\t17\t1399\t\t\t120\t\t9\tEurope/Lisbon\t2026-01-01\n"
    "90000002\tTerras de Zorba\t\t\t41.3\t-8.2\tA\tADM2\tPT\t\t17\t1399\t\t\t0\t\t9\tEurope/Lisbon\t2026-01-01\n"
)


def known(iri):
    row = shipped().row(iri)
    return None if row is None else shipped().place(row)


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_places(folder / name, known)


def test_a_dump_gives_places_after_their_ancestors(tmp_path):
    district, town = read(tmp_path, "PT.txt", DUMP)
    assert (district.kind, known(district.parent).admin1_code) == ("District", "PT.17")
    assert (town.name, town.kind, town.population, town.parent) == ("Zorbália", "Settlement", 120, district.iri)
    assert town.alternate_names == (("Zorbaly", None),)


def test_a_dump_reads_the_same_however_it_was_saved(tmp_path):
    plain = read(tmp_path, "PT.txt", DUMP)
    assert read(tmp_path, "windows.txt", "\ufeff" + DUMP.replace("\n", "\r\n") + "\r\n") == plain
    assert read(tmp_path, "PT.txt.gz", gzip.compress(DUMP.encode())) == plain
    with zipfile.ZipFile(tmp_path / "PT.zip", "w") as archive:
        archive.writestr("readme.txt", "About this dump")
        archive.writestr("PT.txt", DUMP)
    assert read_places(tmp_path / "PT.zip", known) == plain


def test_turtle_takes_what_it_leaves_out_from_the_parent(tmp_path):
    (place,) = read(tmp_path, "a.ttl", f'<urn:x:a> a kb:Landmark ; gn:name "Casa" ; gn:parentFeature <{PORTO}> .')
    assert (place.kind, place.admin1_code, place.latitude) == ("Landmark", "PT.17", known(PORTO).latitude)


def test_turtle_may_have_an_exponent_and_a_code_in_lower_case(tmp_path):
    (place,) = read(tmp_path, "a.ttl", '<urn:x:a> gn:name "A" ; gn:population 1.5e6 ; gn:countryCode "pt" .')
    assert (place.population, place.country_code, known(place.parent).name) == (1_500_000, "PT", "Portugal")


def test_a_dump_is_not_read_beyond_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("ontology.additions.MOST_PLACES", 1)
    with pytest.raises(Error, match="more than 1 places"):
        read(tmp_path, "PT.txt", DUMP + "no row\n")


def test_turtle_can_give_a_known_place_another_name(tmp_path):
    (place,) = read(tmp_path, "a.ttl", f'<{PORTO}> gn:alternateName "Invicta"@pt .')
    assert place.name == "Porto"
    assert {("Invicta", "pt"), *known(PORTO).alternate_names} <= set(place.alternate_names)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "holds no place"),
        ("a.txt", "name,lat,long\n", "line 1 is not a GeoNames row"),
        ("a.txt", DUMP.replace("41.3", "141.3"), "line 2: .* not on the Earth"),
        ("a.txt", DUMP.replace("41.3", "nan"), "line 2: .* not on the Earth"),
        ("a.txt", DUMP.encode("latin-1"), "not UTF-8"),
        ("a.txt.gz", gzip.compress(DUMP.encode())[:40], "cannot read places"),
        ("a.ttl", "\n<urn:x:a> gn:name .", "line 2"),
        ("a.ttl", '<urn:x:a> gn:name "A" ; gn:population -5 .', "population is '-5': give a whole number"),
        ("a.ttl", '<urn:x:a> gn:name "A" ; gn:population "many" .', "population is 'many'"),
        ("a.ttl", '[] gn:name "A" .', "blank node"),
        ("a.ttl", '<urn:x:a> gn:name "A" .', "has neither"),
        ("a.ttl", '<urn:x:a> gn:name "A" ; wgs84:lat 1 .', "needs both"),
        ("a.ttl", '<urn:x:a> gn:name "A" ; gn:parentFeature <urn:x:b> .', "neither in the file nor"),
        ("a.ttl", '<urn:x:a> gn:name "A" ; gn:parentFeature <urn:x:a> .', "part of itself"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(Error, match=message):
        read(tmp_path, name, content)


@given(st.integers(0, len(DUMP)), st.integers(0, 9), st.text(max_size=4))
def test_a_damaged_dump_gives_places_or_a_message(tmp_path_factory, at, length, text):
    try:
        places = read(tmp_path_factory.getbasetemp(), "damaged.txt", DUMP[:at] + text + DUMP[at + length :])
    except Error as error:
        assert "damaged.txt" in str(error)
    else:
        assert all(place.name and abs(place.latitude) <= 90 for place in places)


@pytest.mark.parametrize(("written", "code"), [("pt", "PT"), (" Pt", "PT"), ("PRT", "PT"), ("uk", "GB")])
def test_a_country_code_gives_a_parent_however_it_is_written(tmp_path, written, code):
    (row,) = read(tmp_path, "a.txt", f"90000001\tZorbly\t\t\t41.2\t-8.1\tP\tPPL\t{written}\n")
    (place,) = read(tmp_path, "a.ttl", f'<urn:x:a> gn:name "A" ; gn:countryCode "{written}" .')
    assert row.country_code == place.country_code == known(row.parent).country_code == code
    assert row.parent == place.parent


def test_a_dump_in_lower_case_keeps_its_regions(tmp_path):
    assert read(tmp_path, "a.txt", DUMP.replace("\tPT\t", "\tpt\t")) == read(tmp_path, "b.txt", DUMP)


def test_an_unknown_country_code_is_refused_unless_the_file_has_that_country(tmp_path):
    town = '<urn:x:a> gn:name "A" ; gn:countryCode "QZ" ; wgs84:lat 1 ; wgs84:long 1 .'
    with pytest.raises(Error, match="unknown country code 'QZ'"):
        read(tmp_path, "a.ttl", town)
    country = town.replace("<urn:x:a>", "<urn:x:q> a kb:Country ;")
    assert read(tmp_path, "a.ttl", town + country)[1].parent == "urn:x:q"
