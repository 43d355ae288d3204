"""How a name becomes a key, so that case, accents and punctuation make no difference."""

import re
import unicodedata

_UNSPACED = r"\u0e00-\u0e7f\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_MARKS = r"\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0970-\u0dff"
_COMMON = rf"[a-z\u0430-\u045f\u0621-\u064a\uac00-\ud7a3{_MARKS}]"
"""The marks, and the commonest letters, which are quicker to test for as ranges."""
_WORD_GOES_ON = (
    rf"(?<![{_UNSPACED}]){_COMMON}*+(?:[^\W{_UNSPACED}]{_COMMON}*+)*+",
    r"(?<=[\u30a1-\u30f4\u30fc\uff66-\uff9f])[\u3099\u309a\u30a1-\u30f4\u30fc\uff66-\uff9f]*",  # katakana
    r"(?<=[\u3041-\u3096])[\u3041-\u309a]*",  # hiragana
    r"[\u0e31\u0e33-\u0e3a\u0e47-\u0e4e]*",  # Thai vowels and tones
)
WORD = re.compile(rf"(\w(?:{'|'.join(_WORD_GOES_ON)}))")
"""Letters and digits, with any soft hyphens, accents and vowel signs among them. In scripts with no spaces, a name
may start anywhere, so a word is a run of katakana or of hiragana, or one Han or Thai character."""

PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
"""The letters that Unicode does not divide into a plain one and an accent."""

_ALIKE = dict(
    zip(
        "\u06cc\u0649\u06a9\u0629\u0901\u0949\u03c9\u30f6",
        "\u064a\u064a\u0643\u0647\u0902\u093e\u03bf\u30b1",
        strict=True,
    )
)
"""Letters that writers use for one another: yeh, kaf and teh marbuta, two Hindi signs, omega, and a small ke."""
_PLAIN = PLAIN_LETTERS | _ALIKE
_ACCENTS = re.compile(r"[\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u093c]")
"""With the soft hyphen, Hebrew and Arabic vowel points, the tatweel and the nukta."""
_SHORT = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "county": "co"}


def fold(word: str) -> str:
    """A word in lower case, without accents. `Saint` and `St` come out alike."""
    plain = _plain(word)
    return _SHORT.get(plain, plain)


def fold_all(words: list[str]) -> list[str]:
    """Each word folded, in one pass over them all."""
    plain = _plain("\n".join(words)).split("\n") if words else []
    return list(map(_SHORT.get, plain, plain))


def _plain(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text)  # Hangul and kana are whole again
        for letter, plain in _PLAIN.items():
            text = text.replace(letter, plain)
    return text


def name_key(name: str) -> str:
    """A name's folded words, each followed by a space, so that a key is a prefix of a text only at a word's end."""
    return "".join(fold(word) + " " for word in WORD.findall(name))


def is_plausible_alias(name: str) -> bool:
    """Among GeoNames' other names are machine transliterations in lower case, airport codes and postcodes."""
    return bool(name) and not name[0].islower() and not name.isupper() and not any(map(str.isdigit, name))
