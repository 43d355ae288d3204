"""Optical character recognition of a document's pictures, in its likely language and within a time of its own."""

import math
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from ingest.document import Document
from ingest.limits import Limits
from ingest.ocr import tesseract
from ingest.ocr.tesseract import TextLine
from ontology.namespaces import KB

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_PIXELS = 36_000_000
"""A sheet of A2 at 300 dots an inch."""
_LONGEST_SIDE = 30_000
"""Tesseract's coordinates have 16 bits."""
_LEAST_CONFIDENCE = 50
"""Below it, a line is more often the texture of a photograph than text."""
_CLEAR = 80
"""The confidence of a page that is read in the right script."""
_AMPLE_TEXT = 200
"""The characters that settle the document's language."""
_GRACE_SECONDS = 30


def fitting_scale(width: float, height: float, wanted: float) -> float:
    """The wanted scale for a picture, or less if it would be too large to read."""
    width, height = max(width, 1), max(height, 1)
    return min(wanted, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


class Ocr:
    """Reads the pictures of one document."""

    def __init__(self, limits: Limits, declared_language: str = "") -> None:
        self._seconds_left = limits.ocr_seconds
        self._deadline = 0.0
        self._declared_language = declared_language
        self._settled_language: str | None = None
        self._languages_used: set[str] = set()
        self._problems: set[str] = set()

    def read(self, draw: Callable[[], "Image"]) -> list[TextLine] | None:
        """The lines in the grey picture that `draw` makes, or None if time ran out or Tesseract failed."""
        try:
            with self._own_time():
                # Tesseract takes input that is no image for a list of files, so it gets only what is written here.
                draw().save(file := BytesIO(), "PPM")
                language, lines = self._in_best_language(file.getvalue())
        except (TimeoutError, subprocess.TimeoutExpired):
            self._seconds_left = 0
            self._problems.add("OCR unfinished: out of time; raise --max-ocr-seconds and add --reparse")
            return None
        except subprocess.CalledProcessError as error:
            self._problems.add(f"OCR unfinished: Tesseract ended with status {error.returncode}")
            return None
        lines = [line for line in lines if line.confidence >= _LEAST_CONFIDENCE and any(map(str.isalnum, line.text))]
        if not any(sum(map(str.isalnum, line.text)) > 3 and line.confidence >= _CLEAR - 10 for line in lines):
            return []
        self._languages_used.add(language)
        if sum(len(line.text) for line in lines) >= _AMPLE_TEXT:
            self._settled_language = language
        return lines

    def marked(self, document: Document) -> Document:
        """The document, saying what OCR did to it."""
        return replace(
            document,
            ocr="used" if self._languages_used else document.ocr,
            properties=(*document.properties, *((KB + "ocrLanguage", name) for name in sorted(self._languages_used))),
            problems=(*document.problems, *sorted(self._problems)),
        )

    def _in_best_language(self, image: bytes) -> tuple[str, list[TextLine]]:
        """Reads in a likely language, and again if the page turns out to be in another script or language."""
        from ingest.ocr import languages

        readings: dict[str, list[TextLine]] = {}

        def confidence(language: str) -> float:
            if language not in readings:
                readings[language] = tesseract.recognize(image, language, self._deadline - time.monotonic())
            lines = readings[language]
            return sum(line.confidence * len(line.text) for line in lines) / max(
                1, sum(len(line.text) for line in lines)
            )

        best = self._settled_language or languages.first_guess(self._declared_language)
        if 0 < confidence(best) < _CLEAR and languages.has_several_scripts():
            other = languages.of_script(tesseract.script(image, self._deadline - time.monotonic()))
            best = max(best, other or best, key=confidence)
        if readings[best] and best != self._settled_language:
            likely = languages.of_text(" ".join(line.text for line in readings[best]), best)
            best = likely if confidence(likely) > confidence(best) - 5 else best
        return best, readings[best]

    @contextmanager
    def _own_time(self) -> Iterator[None]:
        """Stops the timer of a worker's limit for parsing, and lets it guard the time that is left for OCR."""
        if self._seconds_left <= 0:
            raise TimeoutError
        self._deadline = time.monotonic() + self._seconds_left
        parsing, _ = signal.getitimer(signal.ITIMER_REAL)
        if parsing:
            signal.setitimer(signal.ITIMER_REAL, self._seconds_left + _GRACE_SECONDS)
        try:
            yield
        finally:
            self._seconds_left = self._deadline - time.monotonic()
            if parsing:
                signal.setitimer(signal.ITIMER_REAL, parsing)
