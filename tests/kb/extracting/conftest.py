import gzip
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@pytest.fixture(scope="session")
def warc():
    """Writes an archive of responses, each (URL, day, body) and perhaps its status line and headers."""

    def record(url, day, body, head="200 OK\r\nContent-Type: text/html; charset=utf-8"):
        block = f"HTTP/1.1 {head}\r\n\r\n{body}".encode()
        header = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {day}T12:00:00Z\r\n"
            f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
        )
        return gzip.compress(header.encode() + block + b"\r\n\r\n")

    def write(path, *responses):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"".join(record(*response) for response in responses))
        return path

    return write


@pytest.fixture
def served(tmp_path):
    """The URL of the folder `tmp_path / "www"`. While a file NAME.cut exists, the download of NAME breaks off."""

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            data = source.read()
            output.write(data[:-30] if (tmp_path / f"www{self.path}.cut").exists() else data)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "www")) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
