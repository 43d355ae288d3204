"""Records as WARC, for another archive to hold: those of a WARC file byte for byte, and others converted."""

import re
from base64 import b32encode
from hashlib import sha1
from uuid import NAMESPACE_URL, uuid5

from ingest.capture import read_time
from ingest.sources import responses
from ingest.sources.records import ARC, WARC, Record

_ADDRESS = re.compile(rb" ([0-9a-fA-F.:]+) \d{12,16} ")
_OF_A_SEGMENT = re.compile(rb"(?im)^(?:warc-segment-number|warc-block-digest|warc-truncated|content-length):.*\n")


def as_warc(record: Record) -> bytes:
    if ARC.start.match(record.header):
        return _from_arc(record)
    header = record.header
    if "warc-segment-number" in record.fields:  # its segments have been joined
        cut = record.fields.get("warc-truncated")
        header = _OF_A_SEGMENT.sub(b"", header).rstrip() + b"\r\n"
        header += _fields(({"WARC-Truncated": cut} if cut else {}) | _framing(record.block))
    return header + record.block + WARC.end


def new_record(fields: dict[str, str], block: bytes) -> bytes:
    """A record whose identifier follows from its content, so that the same input gives the same archive."""
    framing = _framing(block)
    identifier = f"<{uuid5(NAMESPACE_URL, ascii((fields, framing))).urn}>"
    return b"WARC/1.0\r\n" + _fields(fields | {"WARC-Record-ID": identifier} | framing) + block + WARC.end


def _from_arc(record: Record) -> bytes:
    is_http = record.block[:64].lstrip()[:5].upper() == b"HTTP/"
    address = _ADDRESS.search(record.header)
    fields = {
        "WARC-Type": "response" if is_http else "resource",
        "WARC-Target-URI": record.fields["warc-target-uri"].replace(" ", "%20"),
        "WARC-Date": f"{read_time(record.fields['warc-date']):%Y-%m-%dT%H:%M:%SZ}",
        **({"WARC-IP-Address": address[1].decode()} if address else {}),
        "Content-Type": "application/http; msgtype=response" if is_http else record.fields["content-type"],
        "WARC-Payload-Digest": _digest(responses.split(record.block)[2] if is_http else record.block),
    }
    return new_record(fields, record.block)


def _framing(block: bytes) -> dict[str, str]:
    return {"WARC-Block-Digest": _digest(block), "Content-Length": str(len(block))}


def _fields(fields: dict[str, str]) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in fields.items()).encode() + b"\r\n"


def _digest(data: bytes) -> str:
    return "sha1:" + b32encode(sha1(data, usedforsecurity=False).digest()).decode()
