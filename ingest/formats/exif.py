"""When and where a photograph was taken, by its EXIF (https://www.cipa.jp/e/std/std-sec.html, DC-008)."""

import re
from typing import Any

from PIL.ExifTags import GPS, IFD, Base
from PIL.Image import Exif

_TIME = re.compile(r"\s*(\d{4})[:/-](\d\d)[:/-](\d\d)(?:[ T](\d\d:\d\d:\d\d))?")
_OFFSET = re.compile(r"[+-]\d\d:\d\d")
_SIDEWAYS = (5, 6, 7, 8)


def is_sideways(exif: Exif) -> bool:
    """Whether the picture is shown a quarter turn from how it is stored."""
    return exif.get(Base.Orientation) in _SIDEWAYS


def taken(exif: Exif) -> str:
    """The time at which the picture was taken, else digitised, else saved, in ISO 8601."""
    tags = {**exif, **exif.get_ifd(IFD.Exif)}
    for time, offset in (
        (Base.DateTimeOriginal, Base.OffsetTimeOriginal),
        (Base.DateTimeDigitized, Base.OffsetTimeDigitized),
        (Base.DateTime, Base.OffsetTime),
    ):
        if (found := _TIME.match(_text(tags.get(time)))) and found[1] != "0000":
            day, zone = "-".join(found.groups()[:3]), _OFFSET.match(_text(tags.get(offset)))
            return f"{day}T{found[4]}{zone[0] if zone else ''}" if found[4] else day
    return ""


def position(exif: Exif) -> str | None:
    """The GPS position as a `kb:declaredPlace`. A camera with no fix writes zeros, or marks it as void."""
    gps = exif.get_ifd(IFD.GPSInfo)
    try:
        latitude = _degrees(gps[GPS.GPSLatitude], _text(gps.get(GPS.GPSLatitudeRef)))
        longitude = _degrees(gps[GPS.GPSLongitude], _text(gps.get(GPS.GPSLongitudeRef)))
    except (KeyError, TypeError, ValueError):
        return None
    is_fixed = (latitude or longitude) and not _text(gps.get(GPS.GPSStatus)).startswith("V")
    if not (is_fixed and abs(latitude) <= 90 and abs(longitude) <= 180):
        return None
    return ";".join(f"{degrees:.6f}".rstrip("0").rstrip(".") for degrees in (latitude, longitude))


def _degrees(value: Any, hemisphere: str) -> float:
    """Degrees, minutes and seconds as one number. Some cameras write seconds that they lack as 0/0."""
    degrees, *rest = value if isinstance(value, tuple) else (value,)
    total = float(degrees) + sum(float(part) / 60**power for power, part in enumerate(rest, 1) if float(part) > 0)
    return -abs(total) if hemisphere.upper().startswith(("S", "W")) else total


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value or "")
