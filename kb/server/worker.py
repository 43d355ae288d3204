"""A worker process: it caps its own memory, then does the jobs that arrive on the socket named by its argument."""

import os
import pickle
import resource
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import Any

from kb.server.jobs import LENGTH, Chunk, Head, Refusal, frame, out_of_memory
from kb.server.session import Session
from ontology.errors import QueryError, StoreError

IDLE_SECONDS = 2
"""How often an idle worker checks that it is not keeping an old snapshot on the disk."""
_CHUNK_BYTES = 1 << 16


class Channel:
    """The socket to the server, and a file for the body of a reply."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._body = bytearray()

    def has_job(self, seconds: float) -> bool:
        return bool(select.select([self._socket], [], [], seconds)[0])

    def receive(self) -> Any:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        return pickle.loads(self._read(length))

    def start(self, head: Head) -> None:
        self._socket.sendall(frame(head))

    def write(self, data: bytes) -> int:
        self._body += data
        if len(self._body) >= _CHUNK_BYTES:
            self._send(Chunk(bytes(self._body), is_last=False))
        return len(data)

    def flush(self) -> None:
        """Do nothing: Oxigraph calls this at the end of a result, and `finish` then sends the rest."""

    def finish(self, refusal: Refusal | None = None) -> None:
        self._send(refusal or Chunk(bytes(self._body), is_last=True))

    def _send(self, reply: Chunk | Refusal) -> None:
        self._body.clear()
        self._socket.sendall(frame(reply))

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (piece := self._socket.recv(min(size - len(data), 1 << 20))):
                raise ConnectionError("the server has gone")
            data += piece
        return data


def work(channel: Channel) -> None:
    location, settings = channel.receive()
    _limit_memory(settings.memory << 20)
    session = Session(location, settings.allow_service)
    with suppress(StoreError):  # the first job reports it
        session.reader()
    channel.finish()  # ready: the time of starting is not counted against the first job
    while True:
        while not channel.has_job(IDLE_SECONDS):
            session.release_if_stale()
        job = channel.receive()
        signal.alarm(int(settings.timeout) + 5)  # the server kills a worker that is late; this is for a dead server
        refusal = None
        try:
            session.run(job, channel)
        except Refusal as error:
            refusal = Refusal(error.status, error.reason)  # without the traceback, which holds the snapshot open
        except QueryError as error:
            refusal = Refusal(400, str(error))
        except StoreError as error:
            refusal = Refusal(503, str(error))
        except MemoryError:
            refusal = out_of_memory(settings.memory)
        except (OSError, RuntimeError, SyntaxError, ValueError) as error:  # Oxigraph's, from the middle of a result
            refusal = Refusal(500, f"the request failed: {error}")
        channel.finish(refusal)
        signal.alarm(0)


def _limit_memory(size: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (size if most == resource.RLIM_INFINITY else min(size, most), most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _die_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)  # the server holds the other end, and writes nothing
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_die_with_server, daemon=True).start()
    with suppress(ConnectionError):
        work(Channel(socket.socket(fileno=int(sys.argv[1]))))
