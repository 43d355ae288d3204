"""Bytes as text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

import turbohtml.detect  # noqa: F401  (registers the codecs of the WHATWG Encoding Standard)


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte-order mark decides the encoding, else the declared charset, else the look of the bytes."""
    if charset and not data.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        with suppress(LookupError, ValueError):  # not the name of an encoding
            return data.decode(f"whatwg-{charset}")
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)
    return data.decode(found["encoding"] or "utf-8", "replace")
