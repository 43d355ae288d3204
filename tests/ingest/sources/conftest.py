import gzip

import pytest

from ingest import sources
from ingest.limits import Limits


@pytest.fixture(scope="session")
def read():
    def read(source, base_url=None, skip=None, **limits):
        return list(sources.read(source, base_url=base_url, limits=Limits(**limits), skip=skip))

    return read


@pytest.fixture(scope="session")
def record():
    """One WARC record. By default it is a response for http://example.org/NAME."""

    def record(name, body=b"<p>Hello</p>", *, status="200 OK", headers="", kind="response", block=None, fields=""):
        block = f"HTTP/1.1 {status}\r\n{headers}\r\n".encode() + body if block is None else block
        header = (
            f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/{name}\r\n"
            f"WARC-Date: 2024-05-06T07:08:09Z\r\n{fields}Content-Length: {len(block)}\r\n\r\n"
        )
        return header.encode() + block + b"\r\n\r\n"

    return record


@pytest.fixture(scope="session")
def packed():
    """Records as a .warc.gz holds them: one gzip member each."""
    return lambda records: b"".join(gzip.compress(record, mtime=0) for record in records)
