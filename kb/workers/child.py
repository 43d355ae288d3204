"""The life of a worker process, which may crash or hang without taking the command down with it.

It is sent a job, which is any callable, and then items for that job, each with a time limit. It replies to each
message once, after any parts that the job has emitted. A job's method `idle`, if it has one, is called while it waits.
"""

import gc
import os
import pickle
import select
import signal
import socket
import struct
import sys
import threading
from contextlib import suppress
from typing import Any, NamedTuple

from ontology.errors import DocumentError, Error

LENGTH = struct.Struct("!Q")
IDLE_SECONDS = 2

_parent: socket.socket


class Reply(NamedTuple):
    value: Any = None
    error: Error | None = None
    is_last: bool = True


def framed(message: object) -> bytes:
    """A message as it is sent: its length, then its pickle."""
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def emit(part: object) -> None:
    """From within a job, send a part of its result ahead."""
    _parent.sendall(framed(Reply(part, is_last=False)))


def allow(seconds: float) -> None:
    """From within a job, start its time limit anew."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def as_document_error(error: BaseException) -> DocumentError:
    """Any exception as the failure of the one document that raised it."""
    return error if isinstance(error, DocumentError) else DocumentError("crashed", f"{type(error).__name__}: {error}")


def serve(descriptor: int) -> None:
    global _parent
    _parent = socket.socket(fileno=descriptor)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    gc.set_threshold(50_000)  # documents make many objects and few cycles
    job: Any = None
    with suppress(EOFError, OSError), _parent.makefile("rb") as messages:  # either means that the parent has gone
        while True:
            while hasattr(job, "idle") and not select.select([_parent], [], [], IDLE_SECONDS)[0]:
                job.idle()
            messages.read(LENGTH.size)
            item, seconds = pickle.load(messages)
            # SIGALRM's default action ends the process, even in the middle of compiled code.
            signal.setitimer(signal.ITIMER_REAL, seconds or 0)
            try:
                if seconds is None:
                    job, reply = pickle.loads(item), Reply()
                else:
                    reply = Reply(job(item))
            except Error as error:
                reply = Reply(error=pickle.loads(pickle.dumps(error)))  # without its frames, which may hold a snapshot
            except BaseException as error:  # a panic in a Rust library is no `Exception`
                failure = as_document_error(error) if seconds else Error(f"a worker cannot load its job: {error!r}")
                reply = Reply(error=failure)
            signal.setitimer(signal.ITIMER_REAL, 0)
            _parent.sendall(framed(reply))


def _die_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # the parent holds the other end, and writes nothing
    os._exit(0)
