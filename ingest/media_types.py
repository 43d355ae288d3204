"""The names of media types, and the signatures, parts and extensions by which they are known."""

import re
from pathlib import PurePosixPath

BINARY = "application/octet-stream"
DOC = "application/msword"
XLS = "application/vnd.ms-excel"
PPT = "application/vnd.ms-powerpoint"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
ENCRYPTED_OFFICE = "application/x-ooxml-encrypted"
MAIL = "message/rfc822"
MHTML = "multipart/related"
RDF_TEXT = ("text/turtle", "text/n3", "application/trig", "application/n-triples", "application/n-quads")

# Regular expressions, without groups, over a body's first bytes. puremagic knows the rarer types.
SIGNATURES = {
    rb"%PDF-": "application/pdf",
    rb"(?:\xef\xbb\xbf)?\s*\{\\rtf": "application/rtf",
    rb"FWS[\x01-\x3f]...[\x00-\x08]|CWS[\x01-\x3f]....\x78|ZWS[\x01-\x3f].{8}\x5d": "application/x-shockwave-flash",
    rb"%!PS": "application/postscript",
    rb"WARC/[01]\.\d+\r?\n": "application/warc",
    rb"\x1f\x8b\x08": "application/gzip",
    rb"\x00asm": "application/wasm",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"\x89PNG\r\n": "image/png",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"BM....\x00\x00\x00\x00": "image/bmp",
    rb"II\*\x00|MM\x00\*": "image/tiff",
    rb"\x00\x00[\x01\x02]\x00[\x01-\x40]\x00": "image/vnd.microsoft.icon",
    rb"\x00...ftypavi[fs]": "image/avif",
    rb"\x00...ftyp(?:hei[cx]|mif1)": "image/heic",
    rb"\x00...ftypM4[AB] ": "audio/mp4",
    rb"\x00...ftypqt  ": "video/quicktime",
    rb"\x00...ftyp": "video/mp4",
    rb"\x1a\x45\xdf\xa3.{0,40}webm": "video/webm",
    rb"RIFF....AVI ": "video/x-msvideo",
    rb"FLV\x01": "video/x-flv",
    rb"OggS\x00.{23}\x80theora": "video/ogg",
    rb"OggS\x00": "audio/ogg",
    rb"RIFF....WAVE": "audio/wav",
    rb"ID3[\x02-\x04]|\xff[\xfb\xf3\xf2]": "audio/mpeg",
    rb"wOFF": "font/woff",
    rb"wOF2": "font/woff2",
    rb"OTTO\x00": "font/otf",
    rb"\x00\x01\x00\x00\x00[\x01-\x40]": "font/ttf",
}
OFFICE_PARTS = {"word/": DOCX, "xl/": XLSX, "ppt/": PPTX}
OLE_STREAMS = {"worddocument": DOC, "workbook": XLS, "book": XLS, "powerpoint document": PPT}

# The other names under which servers send each type.
_ALSO = {
    "application/gzip": "application/x-gzip",
    "application/json": "application/x-json text/json",
    "application/msword": "application/vnd.ms-word",
    "application/octet-stream": (
        "application/binary application/download application/force-download application/octetstream"
        " application/unknown application/x-download binary/octet-stream"
    ),
    "application/pdf": "application/acrobat application/x-pdf text/pdf",
    "application/rss+xml": "application/x-rss+xml",
    "application/rtf": "text/rtf",
    "application/vnd.apple.mpegurl": "application/x-mpegurl",
    "application/vnd.ms-excel": "application/msexcel application/x-msexcel",
    "application/vnd.ms-powerpoint": "application/mspowerpoint",
    "application/x-msdownload": "application/x-dosexec application/x-msdos-program",
    "application/x-rar-compressed": "application/vnd.rar application/x-rar",
    "application/x-shockwave-flash": "application/vnd.adobe.flash.movie",
    "application/xml": "application/opensearchdescription+xml application/rsd+xml text/xml",
    "application/zip": "application/x-zip application/x-zip-compressed",
    "audio/flac": "audio/x-flac",
    "audio/midi": "audio/x-midi",
    "audio/mp4": "audio/m4a audio/x-m4a",
    "audio/mpeg": "audio/mp3 audio/mpeg3 audio/x-mp3 audio/x-mpeg",
    "audio/ogg": "application/ogg",
    "audio/wav": "audio/vnd.wave audio/wave audio/x-wav",
    "audio/x-mpegurl": "audio/mpegurl",
    "font/otf": "application/x-font-opentype application/x-font-otf font/opentype",
    "font/ttf": "application/font-sfnt application/x-font-truetype application/x-font-ttf font/sfnt font/truetype",
    "font/woff": "application/font-woff application/x-font-woff font/x-woff",
    "font/woff2": "application/font-woff2 application/x-font-woff2",
    "image/bmp": "image/x-bmp image/x-ms-bmp",
    "image/jpeg": "image/jpg image/pjpeg",
    "image/png": "image/x-png",
    "image/svg+xml": "image/svg",
    "image/vnd.microsoft.icon": "image/ico image/icon image/x-icon",
    "text/csv": "application/csv text/comma-separated-values text/x-csv",
    "text/html": "application/xhtml+xml",
    "text/javascript": (
        "application/ecmascript application/javascript application/x-javascript text/ecmascript text/x-javascript"
    ),
    "text/markdown": "text/x-markdown",
    "text/n3": "text/rdf+n3",
    "text/turtle": "application/turtle application/x-turtle",
    "text/vcard": "text/x-vcard",
    "video/mp4": "video/x-m4v",
    "video/x-msvideo": "video/avi",
}
_SYNONYMS = {synonym: name for name, others in _ALSO.items() for synonym in others.split()}
# Only the types that bytes can leave in doubt. The system's own table would differ between machines.
_EXTENSIONS = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "text/html"),
    **dict.fromkeys((".md", ".markdown"), "text/markdown"),
    **dict.fromkeys((".js", ".mjs"), "text/javascript"),
    **dict.fromkeys((".mht", ".mhtml"), MHTML),
    ".eml": MAIL,
    ".txt": "text/plain",
    ".css": "text/css",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".vtt": "text/vtt",
    ".xml": "application/xml",
    ".json": "application/json",
    ".jsonld": "application/ld+json",
    ".ttl": "text/turtle",
    ".n3": "text/n3",
    ".nt": "application/n-triples",
    ".nq": "application/n-quads",
    ".trig": "application/trig",
    **{".doc": DOC, ".xls": XLS, ".ppt": PPT, ".docx": DOCX, ".xlsx": XLSX, ".pptx": PPTX},
}


def fold(content_type: str) -> str:
    """A Content-Type as the one name that is used here: in lower case, without parameters, synonyms folded."""
    name = content_type.partition(";")[0].strip().lower()
    return _SYNONYMS.get(name, name)


def by_extension(path: str) -> str | None:
    """The type that a name gives, of what the file holds if it is compressed."""
    return _EXTENSIONS.get(PurePosixPath(re.sub(r"\.(?:gz|bz2|xz)\Z", "", path.lower())).suffix)
