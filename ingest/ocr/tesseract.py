"""Runs the program Tesseract (https://tesseract-ocr.github.io/tessdoc/Command-Line-Usage.html)."""

import os
import re
import shutil
import subprocess
from functools import cache
from itertools import groupby
from statistics import mean
from typing import NamedTuple

from ontology.errors import Error

_INSTALL = (
    "install it with `apt install tesseract-ocr` or `brew install tesseract`, and each language besides English, "
    "as with `apt install tesseract-ocr-por`"
)
_ORIENTATION = "osd"
_WORD_LEVEL = "5"
_UNSPACED = re.compile(r"(?<=[\u3000-\u30ff\u4e00-\u9fff]) (?=[\u3000-\u30ff\u4e00-\u9fff])")


class TextLine(NamedTuple):
    """A line that was recognised, with its box in pixels."""

    text: str
    confidence: float
    """The mean of its words', from 0 to 100."""
    paragraph: tuple[str, ...]
    left: int
    top: int
    width: int
    height: int


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def languages() -> tuple[str, ...]:
    """The installed languages, by Tesseract's names. Raises `Error` if there is none, or no Tesseract."""
    if not is_installed():
        raise Error(f"OCR needs the program Tesseract: {_INSTALL}")
    if found := tuple(name for name in _models() if re.fullmatch("(?!osd|equ)[a-z]{3}(?:_[a-z]{3})?", name)):
        return found
    raise Error(f"Tesseract has no language to read: {_INSTALL}")


def recognize(image: bytes, language: str, seconds: float) -> list[TextLine]:
    """The lines of an image in reading order, whichever way up it is."""
    mode = "1" if _ORIENTATION in _models() else "3"
    table = _run(["-", "-", "-l", language, "--psm", mode, "-c", "tessedit_create_tsv=1"], image, seconds)
    rows = [row for line in table.split("\n")[1:] if len(row := line.split("\t")) == 12]
    lines = []
    for _, (line, *words) in groupby(rows, key=lambda row: row[1:5]):
        if words := [word for word in words if word[0] == _WORD_LEVEL and word[11].strip()]:
            text = _UNSPACED.sub("", " ".join(word[11].strip() for word in words))
            confidence = mean(float(word[10]) for word in words)
            lines.append(TextLine(text, confidence, tuple(line[2:4]), *map(int, line[6:10])))
    return lines


def script(image: bytes, seconds: float) -> str | None:
    """The English name of the script in an image, if it can be told."""
    try:
        found = re.search(r"^Script: (\w+)", _run(["-", "-", "--psm", "0"], image, seconds), re.MULTILINE)
    except subprocess.CalledProcessError:  # it has too few letters
        return None
    return found[1] if found else None


@cache
def _models() -> tuple[str, ...]:
    try:
        return tuple(sorted(_run(["--list-langs"], b"", 60).splitlines()[1:]))
    except (OSError, subprocess.SubprocessError) as error:
        raise Error(f"Tesseract cannot be run: {error}") from None


def _run(arguments: list[str], image: bytes, seconds: float) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # each core has a worker already
    done = subprocess.run(
        ["tesseract", *arguments], input=image, capture_output=True, timeout=seconds, env=environment, check=True
    )
    return done.stdout.decode("utf-8", "replace")
