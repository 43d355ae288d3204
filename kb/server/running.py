"""Listening on a port, in a thread of its own."""

import asyncio
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import uvicorn
from starlette.applications import Starlette

from kb.server.app import make_app
from kb.server.middleware import is_loopback
from kb.server.settings import Settings
from ontology.errors import Error

if TYPE_CHECKING:
    from kb import KnowledgeBase

_EXPECTED = ("ASGI callable returned without completing", "Unsupported upgrade", "No supported WebSocket", "Cancel %s")


@contextmanager
def running(base: "KnowledgeBase", location: str, settings: Settings) -> Iterator[str]:
    """Serve for the length of the block, which is given the server's address."""
    with _listen(settings.host, settings.port) as listener:
        address, port = listener.getsockname()[:2]
        server = _server(make_app(base, location, settings, on_loopback=is_loopback(address)))
        thread = threading.Thread(target=server.run, args=[[listener]], name="kb-server", daemon=True)
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                thread.join(0.005)
            if not server.started:
                raise Error("the server did not start: see the message above")
            yield f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        finally:
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Error(f"cannot listen on {host} port {port}: {cause}; choose another with --host or --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


def _server(app: Starlette) -> uvicorn.Server:
    logging.getLogger("uvicorn.error").addFilter(_is_unexpected)
    config = uvicorn.Config(
        app,
        http="h11",  # httptools has no limit on a request's head, and drops the body after Java's `Upgrade: h2c`
        h11_max_incomplete_event_size=1 << 20,  # far above MAX_HEAD_BYTES, so that a long query is told what to do
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def _is_unexpected(record: logging.LogRecord) -> bool:
    """Whether a message of uvicorn's is about more than a cut result, an ignored upgrade or the shutdown."""
    is_cancelled = record.exc_info and record.exc_info[0] is asyncio.CancelledError
    return not (is_cancelled or str(record.msg).startswith(_EXPECTED))
