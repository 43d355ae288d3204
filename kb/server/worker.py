"""The server's job for a worker process: it answers requests from a snapshot that it keeps open."""

import resource
from collections.abc import Collection

from kb.results.refusal import Refusal
from kb.server.jobs import Head, Job, out_of_memory
from kb.server.session import Session
from kb.workers.child import emit
from ontology.errors import Error, StoreError

_CHUNK_BYTES = 1 << 16


class Responder:
    """Emits a `Head` and pieces of the body, and returns the last piece."""

    def __init__(self, location: str, allowed_hosts: Collection[str], memory: int) -> None:
        self._session = Session(location, allowed_hosts)
        self._memory = memory
        self._body = bytearray()

    def __call__(self, job: Job | None) -> bytes:
        """With no job, it only opens the store."""
        _limit_memory(self._memory << 20)
        self._body.clear()
        try:
            self._session.run(job, self) if job else self._session.reader()
        except Refusal:
            raise
        except Error as error:
            raise Refusal(503 if isinstance(error, StoreError) else 400, str(error)) from None
        except MemoryError:
            raise out_of_memory(self._memory) from None
        except (OSError, RuntimeError, SyntaxError, ValueError) as error:  # Oxigraph's, from the middle of a result
            raise Refusal(500, f"the request failed: {error}") from None
        return bytes(self._body)

    def idle(self) -> None:
        """An idle worker must not keep an old snapshot on the disk."""
        self._session.release_if_stale()

    def start(self, head: Head) -> None:
        emit(head)

    def write(self, data: bytes) -> int:
        self._body += data
        if len(self._body) >= _CHUNK_BYTES:
            emit(bytes(self._body))
            self._body.clear()
        return len(data)

    def flush(self) -> None:
        """Do nothing: Oxigraph calls this at the end of a result, whose rest is then returned."""


def _limit_memory(size: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (size if most == resource.RLIM_INFINITY else min(size, most), most))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
