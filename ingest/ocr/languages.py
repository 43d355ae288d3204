"""Chooses among Tesseract's installed languages, by a declared tag, a script or a sample of text."""

from babel import Locale
from babel.core import get_global

from ingest.ocr import tesseract

_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Kore": "Hangul"}
"""Where Tesseract's name for a script is not CLDR's."""
_WIDELY_USED = ("eng", "rus", "ara", "hin", "chi_sim")
"""The first to try in a script that several languages share."""


def first_guess(declared: str) -> str:
    """The declared language if it is installed, else English, else any."""
    wanted = declared.lower().replace("_", "-").partition("-")[0]
    return next((name for name in _installed() if _tag(name) == wanted), _installed()[0])


def has_several_scripts() -> bool:
    return len(set(map(_script, _installed()))) > 1


def of_script(script: str | None) -> str | None:
    """An installed language that is written in a script, given by Tesseract's name for it."""
    script = {"Korean": "Hangul", "Katakana": "Japanese", "Hiragana": "Japanese"}.get(script or "", script)
    return next((name for name in _installed() if _script(name) == script), None)


def of_text(text: str, read_as: str) -> str:
    """The likeliest installed language of a text that was read as another in the same script."""
    names = {_tag(name): name for name in reversed(_installed()) if _script(name) == _script(read_as)}
    if len(names) == 1:
        return read_as
    import py3langid

    return next((names[tag] for tag, _ in py3langid.rank(text) if tag in names), read_as)


def _installed() -> list[str]:
    return sorted(tesseract.languages(), key=lambda name: (name != "eng", name not in _WIDELY_USED))


def _tag(name: str) -> str:
    """The language subtag for one of Tesseract's names, which start with an ISO 639-2 code."""
    return str(get_global("language_aliases").get(name[:3], name[:3])).partition("_")[0]


def _script(name: str) -> str:
    code = str(get_global("likely_subtags").get(_tag(name), "und_Zzzz")).split("_")[1]
    return _SCRIPTS.get(code) or str(Locale("en").scripts.get(code, code))
