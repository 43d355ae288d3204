"""Bytes as text, by the WHATWG Encoding Standard."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

from turbohtml.detect import detect


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte-order mark decides the encoding, else the declared charset, else the look of the bytes."""
    if charset and not data.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        with suppress(LookupError, ValueError):  # not the name of an encoding
            return data.decode(f"whatwg-{charset}")
    return data.decode(detect(data).codec or "utf-8", "replace").removeprefix("\ufeff")
