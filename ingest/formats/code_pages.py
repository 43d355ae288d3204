"""Decodes text by the number of its Windows code page."""

_NAMES = {1361: "johab", 10000: "mac_roman", 10001: "cp932", 10007: "mac_cyrillic", 65001: "utf-8"}


def decode(data: bytes, code_page: int) -> str:
    try:
        return data.decode(_NAMES.get(code_page, f"cp{code_page}"), "replace")
    except LookupError:
        return data.decode("cp1252", "replace")
