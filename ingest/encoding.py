"""Bytes as text, by the WHATWG Encoding Standard."""

from contextlib import suppress

from turbohtml.detect import detect


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte-order mark decides the encoding, else the declared charset, else the look of the bytes."""
    found = detect(data)
    if charset and not found.bom:
        with suppress(LookupError, ValueError):  # not the name of an encoding
            return data.decode(f"whatwg-{charset}")
    return data.decode(found.codec or "utf-8", "replace").removeprefix("\ufeff")
