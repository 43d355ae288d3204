"""Pictures, read by Pillow: their size and EXIF, and with OCR their text. Only OCR needs the pixels."""

import re
import struct
import warnings
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import groupby

from PIL import Image, ImageOps, ImageSequence

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import exif
from ingest.formats.hyphens import Hyphens
from ingest.formats.metadata import Metadata
from ingest.formats.writer import Writer
from ingest.ocr import Ocr, fitting_scale
from ontology.namespaces import KB

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_DAMAGED = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, RuntimeError, struct.error)
"""What Pillow raises for a damaged file."""
_HEIF_SIZE = re.compile(rb"\0\0\0\x14ispe\0\0\0\0(.{8})", re.DOTALL)
_HEIF_CROP = re.compile(rb"\0\0\0\x28clap(.{4}\0\0\0\x01.{4})\0\0\0\x01", re.DOTALL)
_HEIF_PADDING = 64
"""The most pixels that an encoder adds to a side, and then crops."""
_HEIF_EXIF = re.compile(rb"Exif\0\0(?:MM\0\*|II\*\0).{0,65535}", re.DOTALL)
_FEWEST_PIXELS = 10_000
"""Icons and spacers hold no text worth a run of Tesseract."""
_NARROWEST_PAGE = 800


def read(content: Content) -> Document:
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of each flawed tag
        try:
            return _read_heic(content) if content.media_type == "image/heic" else _read(content)
        except Image.DecompressionBombError:
            return Document(problems=("unreadable image: too many pixels",))
        except _DAMAGED:
            return Document(problems=("unreadable image",))


def _read(content: Content) -> Document:
    image = Image.open(BytesIO(content.body), formats=_FORMATS)
    size = image.size
    try:
        # Pillow decodes all of a PNG in search of EXIF.
        tags = Image.Image.getexif(image) if image.format == "PNG" and b"eXIf" not in content.body else image.getexif()
        # It gives the size of a TIFF as that is shown, and of the others as they are stored.
        shown = size[::-1] if exif.is_sideways(tags) and image.format != "TIFF" else size
        document = _described(shown, tags)
    except _DAMAGED:
        document = replace(_described(size, Image.Exif()), problems=("damaged EXIF",))
    if size[0] * size[1] < _FEWEST_PIXELS:
        return document
    is_scan = min(size) >= _NARROWEST_PAGE and (image.format == "TIFF" or image.mode == "1")
    document = replace(document, ocr="needed" if is_scan else "possible")
    return _with_text(document, image, content) if content.ocr else document


def _read_heic(content: Content) -> Document:
    """The size and EXIF of a format that Pillow cannot decode. Of its tiles and thumbnails, the whole is largest."""
    size = max((struct.unpack(">II", box) for box in _HEIF_SIZE.findall(content.body)), key=sum)
    crops = [struct.unpack(">I4xI", box) for box in _HEIF_CROP.findall(content.body)]
    size = next((crop for crop in crops if 0 <= sum(size) - sum(crop) < 2 * _HEIF_PADDING), size)
    tags = Image.Exif()
    if found := _HEIF_EXIF.search(content.body):
        tags.load(found[0])
    return _described(size[::-1] if exif.is_sideways(tags) else size, tags)


def _described(size: tuple[int, ...], tags: Image.Exif) -> Document:
    place = exif.position(tags)
    return replace(
        Metadata(issued=exif.taken(tags)).document(),
        declared_places=(place,) if place else (),
        properties=((KB + "width", size[0]), (KB + "height", size[1])),
    )


def _with_text(document: Document, image: Image.Image, content: Content) -> Document:
    """The document with the text of each page of a TIFF, or of the first frame of another picture."""
    ocr, writer, unread, problems = Ocr(content.limits), Writer(content.url), document.ocr, document.problems
    is_whole = True
    try:
        for page in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            lines = ocr.read(partial(_in_grey, page))
            is_whole &= lines is not None
            hyphens = Hyphens(" ".join(line.text for line in lines or ()))
            for _, paragraph in groupby(lines or (), key=lambda line: line.paragraph):
                writer.block(hyphens.join([line.text for line in paragraph]))
    except _DAMAGED:
        problems += ("unreadable image",)
    read = writer.document(Metadata(), *problems)
    document = replace(document, text=read.text, markup=read.markup, title=read.title, problems=read.problems)
    return ocr.marked(replace(document, ocr=None if is_whole else unread))


def _in_grey(image: Image.Image) -> Image.Image:
    """The picture upright, on white where it is transparent, and at a size that Tesseract reads well."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 256)
    grey = image.convert("L")
    if image.has_transparency_data:
        grey = Image.composite(grey, Image.new("L", image.size, "white"), image.convert("RGBA").getchannel("A"))
    scale = fitting_scale(*grey.size, 2 if max(grey.size) < 1200 else 1)  # a screen's letters are too small
    return grey.resize((max(1, int(grey.width * scale)), max(1, int(grey.height * scale))))
