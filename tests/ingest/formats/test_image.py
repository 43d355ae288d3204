import struct
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from ontology.namespaces import KB

LIMA = {GPS.GPSLatitudeRef: "S", GPS.GPSLatitude: (12, 3, 0), GPS.GPSLongitudeRef: "W", GPS.GPSLongitude: (77, 2, 15)}


def tags(gps=LIMA, taken="2019:07:04 18:30:00", orientation=1):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    exif[IFD.Exif] = {Base.DateTimeOriginal: taken, Base.OffsetTimeOriginal: "-05:00"}
    exif[IFD.GPSInfo] = gps
    return exif.tobytes()


def photo(kind="JPEG", **given):
    Image.new("RGB", (40, 30)).save(file := BytesIO(), kind, exif=tags(**given))
    return file.getvalue()


def size(document):
    return tuple(dict(document.properties)[KB + name] for name in ("width", "height"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_size_date_and_position(convert, kind):
    document = convert(photo(kind))
    assert (size(document), document.declared_places, document.problems) == ((40, 30), ("-12.05;-77.0375",), ())
    assert document.issued.isoformat() == "2019-07-04T18:30:00-05:00"
    assert size(convert(photo(kind, orientation=6))) == (30, 40)


@pytest.mark.parametrize("kind", ["GIF", "BMP"])
def test_a_format_without_exif(convert, kind):
    document = convert(photo(kind))
    assert (size(document), document.declared_places, document.issued) == ((40, 30), (), None)


def test_heic(convert):
    boxes = b"".join(b"\0\0\0\x14ispe\0\0\0\0" + struct.pack(">II", *each) for each in ((512, 512), (4032, 3026)))
    boxes += b"\0\0\0\x28clap" + struct.pack(">4I", 4032, 1, 3024, 1)
    document = convert(b"\0\0\0\x10ftypheic\0\0\0\0" + boxes + tags())
    assert (size(document), document.declared_places) == ((4032, 3024), ("-12.05;-77.0375",))


@pytest.mark.parametrize(
    ("change", "places"),
    [
        ({GPS.GPSLatitude: (0, 0, 0), GPS.GPSLongitude: (0, 0, 0)}, ()),
        ({GPS.GPSStatus: "V"}, ()),
        ({GPS.GPSLatitude: (91, 0, 0)}, ()),
        ({GPS.GPSLatitude: (IFDRational(0, 0),) * 3}, ()),
        ({GPS.GPSLongitude: (70, 30, IFDRational(0, 0)), GPS.GPSLongitudeRef: "E"}, ("-12.05;70.5",)),
    ],
)
def test_a_position_needs_a_fix(convert, change, places):
    assert convert(photo(gps=LIMA | change)).declared_places == places


@pytest.mark.parametrize("taken", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:00"])
def test_an_unset_clock_gives_no_date(convert, taken):
    assert convert(photo(taken=taken)).issued is None


def test_a_damaged_picture_is_still_described(convert):
    assert convert(photo()[:30]).problems == ("unreadable image",)


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "TIFF", "GIF"]), st.integers(12, 300), st.binary(min_size=1, max_size=4))
def test_a_mangled_picture_has_a_size_or_a_problem(convert, kind, at, noise):
    body = photo(kind)
    document = convert(body[:at] + noise + body[at + len(noise) :])
    assert document.problems or size(document)
