import gzip
import io
import zipfile
from pathlib import Path

import pytest

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.parser import parse


@pytest.fixture(scope="session")
def convert():
    """The document in some bytes, which have no name or header to tell their type."""

    def convert(body, **limits):
        capture = Capture("https://example.org/dir/file", body.encode() if isinstance(body, str) else body)
        return parse(capture, limits=Limits(**limits)).document

    return convert


@pytest.fixture(scope="session")
def sample():
    """The bytes of a file in files/. Those of a ZIP package may have some parts replaced."""

    def sample(name, parts=None):
        path = Path(__file__).parent / "files" / name
        if parts is None:
            return path.read_bytes() if path.exists() else gzip.decompress(Path(f"{path}.gz").read_bytes())
        changed = io.BytesIO()
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
            for part, data in ({part: old.read(part) for part in old.namelist()} | parts).items():
                new.writestr(part, data)
        return changed.getvalue()

    return sample


@pytest.fixture(scope="session")
def marked():
    """The stretches of a document's text that have one kind of markup."""
    return lambda document, kind: [document.text[start:end] for start, end in getattr(document.markup, kind)]


@pytest.fixture(scope="session")
def pdf():
    """An A4 PDF. A page is a list of (x, y, text) and (x, y, text, size), drawn in that order in Helvetica."""

    def pdf(*pages, info="", matrix="1 0 0 1 0 0"):
        objects = ["<</Type/Catalog/Pages 2 0 R>>", "", f"<<{info}>>"]
        objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>")
        for page in pages:
            drawn = f"{matrix} cm " + "".join(
                f"BT /F {size[0] if size else 10} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET "
                for x, y, text, *size in page
            )
            objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
            objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 4 0 R>>>>/Contents {len(objects)} 0 R>>")
        kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
        objects[1] = f"<</Type/Pages/MediaBox[0 0 595 842]/Count {len(pages)}/Kids[{kids}]>>"
        body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode()

    return pdf
