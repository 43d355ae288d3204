"""Worker processes that may crash or hang without taking the command down with them."""

import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Protocol, TypeVar

import cloudpickle

from kb.machine import cores
from ontology.errors import DocumentError, Error

Item = TypeVar("Item")
Result = TypeVar("Result")

_log = logging.getLogger("kb")

# A fresh interpreter, unlike a fork, inherits no open store, and unlike `multiprocessing` it does not run the user's
# script again. Its arguments are the connection's descriptor and the parent's import path.
_START = "import sys; sys.path[:] = sys.argv[2:]; from kb.workers import serve; serve(int(sys.argv[1]))"
_LONG_JOB_SECONDS = 60
"""After a job this long a new process costs little, and it is rid of that job's caches."""
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


class Workers(Protocol):
    """Somewhere to run jobs: this machine's cores, or a cluster."""

    count: int
    can_open_store: bool

    def submit(self, job: Callable[[Item], Result], item: Item, seconds: float) -> "Future[Result]":
        """Run `job(item)`. A job is sent to each worker once, however many items it gets.

        The future raises `DocumentError` if the job failed, crashed or ran out of time.
        """
        ...

    def close(self) -> None: ...


def open_workers(count: int | None, scheduler: str | None = None) -> Workers:
    """A Dask cluster if a scheduler is named, or else local processes: by default, one for each core."""
    if scheduler:
        from kb.cluster import Cluster

        return Cluster(scheduler)
    if count is not None and count < 1:
        raise Error(f"the number of workers must be at least 1, not {count}")
    return LocalWorkers(count or cores())


class LocalWorkers:
    """Processes on this machine, each started when it is first needed and driven by a thread of its own."""

    can_open_store = True

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, Worker] = {}

    def submit(self, job: Callable[[Item], Result], item: Item, seconds: float) -> "Future[Result]":
        return self._threads.submit(self._run, job, item, seconds)

    def _run(self, job: Callable[[Item], Result], item: Item, seconds: float) -> Result:
        return self._workers.setdefault(threading.get_ident(), Worker()).run(job, item, seconds)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers.values()):
            worker.close()
        self._threads.shutdown()


class Worker:
    """One process, replaced when it dies and after a long job."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._job: object = None
        self._job_start = 0.0
        self._is_closed = False

    def run(self, job: Callable[[Item], Result], item: Item, seconds: float) -> Result:
        """The job's result. A death may be no fault of the item's, so the item gets a second process."""
        for is_last_try in (False, True):
            try:
                if job is not self._job:
                    self._take_up(job)
                result: Result = self._ask(item, seconds)
                return result
            except (EOFError, OSError):
                had_started = self._job is not None
                status = self._reap()
            if self._is_closed:
                break
            if status == -signal.SIGALRM:
                raise DocumentError("too slow", f"no result after {seconds:g} seconds")
            death = f"a worker process died ({signal.strsignal(-status) if status < 0 else f'status {status}'})"
            if is_last_try:
                raise DocumentError("crashed", death) if had_started else Error(f"{death} before it could start")
            _log.warning("%s; its work is tried again", death)
        raise Error("the workers were stopped")

    def _take_up(self, job: object) -> None:
        if self._process and time.monotonic() - self._job_start > _LONG_JOB_SECONDS:
            self._process.kill()
            self._reap()
        self._job, self._job_start = None, time.monotonic()
        if self._process is None:
            self._connection, theirs = Pipe()
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=2,  # a plug-in's prints must not mix with results
                    env=_ONE_THREAD | dict(os.environ),
                    process_group=0,  # Ctrl-C is the parent's to handle
                )
        try:
            pickled = cloudpickle.dumps(job)
        except (TypeError, pickle.PicklingError) as error:
            raise Error(f"a miner cannot be sent to a worker process: {error}") from None
        self._ask(pickled, None)
        self._job = job

    def _ask(self, item: object, seconds: float | None) -> Any:
        self._connection.send((item, seconds))
        result, error = self._connection.recv()
        if error:
            raise error
        return result

    def _reap(self) -> int:
        process, self._process, self._job = self._process, None, None
        if process is None:
            raise Error("a worker process cannot be started: the machine may be out of memory or processes")
        self._connection.close()
        return process.wait()

    def close(self) -> None:
        self._is_closed = True
        if process := self._process:
            process.kill()
            process.wait()


def serve(descriptor: int) -> None:
    """A worker's life: a message with no time limit is a new job, and any other is an item for it."""
    connection = Connection(descriptor)
    job: Any = None
    gc.set_threshold(50_000)  # documents make many objects and few cycles
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            item, seconds = connection.recv()
            # SIGALRM's default action ends the process, even in the middle of compiled code.
            signal.setitimer(signal.ITIMER_REAL, seconds or 0)
            result, failure = None, None
            try:
                if seconds is None:
                    job = pickle.loads(item)
                else:
                    result = job(item)
            except Error as error:
                failure = error
            except BaseException as error:  # a panic in a Rust library is no `Exception`
                failure = as_document_error(error) if seconds else Error(f"a worker cannot load its job: {error!r}")
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.send((result, failure))


def as_document_error(error: BaseException) -> DocumentError:
    """Any exception as the failure of the one document that raised it."""
    return error if isinstance(error, DocumentError) else DocumentError("crashed", f"{type(error).__name__}: {error}")
