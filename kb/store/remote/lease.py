"""The lease that makes a writer a remote store's only one.

It is a triple in a graph of its own, whose count the holder raises every few seconds. One that stays the same for
`SECONDS` has lapsed, so no clocks need agree. A server may have no atomic test-and-set, so a writer first adds its
triple and then looks: of two that come together, at least one sees the other and gives way.
"""

import fcntl
import logging
import re
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

from pyoxigraph import Literal

from kb.store import folder
from kb.store.remote.answers import solutions
from kb.store.remote.endpoint import Endpoint
from ontology.errors import Error, StoreError
from ontology.namespaces import OWN

SECONDS = 30.0
_RENEWALS = 15
"""How often a lease is renewed within its time."""
_LEASE = f"<{OWN}lease>"
_ANY = f"GRAPH {_LEASE} {{ {_LEASE} {_LEASE} ?text }}"

_log = logging.getLogger("kb")


class Lease:
    """Held from its making until `release`."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._name, self._count = secrets.token_hex(16), 0
        self._renewing, self._released = Lock(), Event()
        self._take_over()
        _local_sign(self._name).mkdir()
        self._local_lock = folder.Lock(_local_sign(self._name), fcntl.LOCK_EX)
        try:
            self._renewed_at = time.monotonic()
            endpoint.update(f"INSERT DATA {{ {_quad(self._text)} }}")
            if self._holders() != {self._text}:
                raise self._refusal()
        except BaseException:
            self.release()
            raise
        Thread(target=self._keep, daemon=True).start()

    @property
    def _text(self) -> str:
        return f"{self._name} {self._count}"

    def _holders(self) -> set[str]:
        _, rows = solutions(self._endpoint, f"SELECT ?text {{ GRAPH {_LEASE} {{ ?s ?p ?text }} }}", [])
        return {text.value for (text,) in rows}

    def _take_over(self) -> None:
        """Remove the leases of writers that have gone, and refuse if one is still at work."""
        seen = self._holders()
        deadline = time.monotonic() + SECONDS
        if not all(map(_has_ended_here, seen)):
            _log.warning("%s has a writer's lease: waiting up to %d s to see if it lapses", self._endpoint.url, SECONDS)
            while time.monotonic() < deadline and (now := self._holders()):
                if now - seen:
                    raise self._refusal()
                time.sleep(SECONDS / _RENEWALS / 4)
        for text in seen:
            self._endpoint.update(f"DELETE DATA {{ {_quad(text)} }}")

    def _refusal(self) -> StoreError:
        return StoreError(
            f"another process is writing to the store at {self._endpoint.url}, which takes one writer at a time: "
            "wait for it to end (queries work meanwhile)"
        )

    def _keep(self) -> None:
        while not self._released.wait(SECONDS / _RENEWALS):
            with suppress(Error):  # `confirm` reports it, before the next write
                self._renew()

    def _is_fresh(self) -> bool:
        return time.monotonic() - self._renewed_at < SECONDS / 2

    def _renew(self) -> None:
        with self._renewing:
            started, self._count = time.monotonic(), self._count + 1
            self._endpoint.update(f"DELETE {{ {_ANY} }} INSERT {{ {_quad(self._text)} }} WHERE {{ {self._own} }}")
            holders = self._holders()
            if self._text not in holders or (len(holders) > 1 and not self._is_fresh()):
                self._renewed_at = -SECONDS
                raise StoreError(
                    f"this writer was silent for too long, and another has taken the store at {self._endpoint.url}: "
                    "run the command again when that one has ended"
                )
            self._renewed_at = started

    @property
    def _own(self) -> str:
        return f'{_ANY} FILTER(STRSTARTS(?text, "{self._name}"))'

    def confirm(self) -> None:
        """Raise unless the lease is sure to hold for the next write."""
        if not self._is_fresh():
            self._renew()

    def release(self) -> None:
        self._released.set()
        with self._renewing, suppress(Error):  # a lease that cannot be given back lapses
            self._endpoint.update(f"DELETE {{ {_ANY} }} WHERE {{ {self._own} }}")
            shutil.rmtree(_local_sign(self._name), ignore_errors=True)
        self._local_lock.release()


def _quad(text: str) -> str:
    return _ANY.replace("?text", str(Literal(text)))


def _local_sign(name: str) -> Path:
    """A folder that the holder keeps locked, so that on its own machine nobody waits for a killed writer."""
    return Path(tempfile.gettempdir(), f"webcat-kb-lease-{name}")


def _has_ended_here(text: str) -> bool:
    if name := re.match("[0-9a-f]{32}", text):
        with suppress(OSError):
            folder.Lock(_local_sign(name[0]), fcntl.LOCK_EX).release()
            _local_sign(name[0]).rmdir()
            return True
    return False
