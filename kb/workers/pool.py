"""The one pool of worker processes: each is started when needed, kept warm, and killed to stop its work."""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import cloudpickle

from kb.workers.child import LENGTH, Reply, framed
from ontology.errors import Error

# A fresh interpreter, unlike a fork, inherits no open store, and unlike `multiprocessing` it does not run the user's
# script again. Its arguments are the socket's descriptor and the parent's import path.
_START = "import sys; sys.path[:] = sys.argv[2:]; from kb.workers.child import serve; serve(int(sys.argv[1]))"
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
LONG_JOB_SECONDS = 60
"""After a job this long a new process costs little, and it is rid of that job's caches."""


class DiedError(Exception):
    """A worker process has ended."""

    def __init__(self, status: int, *, had_job: bool) -> None:
        super().__init__(f"a worker process died ({signal.strsignal(-status) if status < 0 else f'status {status}'})")
        self.status = status
        self.had_job = had_job


class Worker:
    """One process, which works on one item at a time."""

    def __init__(self) -> None:
        self.job: object = None
        self.job_start = time.monotonic()
        self.is_busy = False
        self._length: int | None = None

    async def start(self) -> "Worker":
        ours, theirs = socket.socketpair()
        with theirs:
            self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=1 << 18)
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=2,  # a plug-in's prints must not mix with results
                env=_ONE_THREAD | dict(os.environ),
                process_group=0,  # Ctrl-C is the parent's to handle
            )
        return self

    def is_alive(self) -> bool:
        return not self._reader.at_eof() and self._reader.exception() is None

    async def take_up(self, job: object) -> None:
        try:
            pickled = cloudpickle.dumps(job)
        except (TypeError, pickle.PicklingError) as error:
            raise Error(f"a miner or converter cannot be sent to a worker process: {error}") from None
        self.job, self.job_start = None, time.monotonic()
        self.submit(pickled, None)
        await self.reply()
        self.job = job

    def submit(self, item: object, seconds: float | None) -> None:
        self.is_busy = True
        self._writer.write(framed((item, seconds)))

    async def reply(self) -> Any:
        """Wait for the next part of the result, in a way that is safe to cancel. Raises what the job raised."""
        try:
            if self._length is None:
                (self._length,) = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            reply: Reply = pickle.loads(await self._reader.readexactly(self._length))
        except (asyncio.IncompleteReadError, ConnectionError):
            self._writer.transport.abort()
            with suppress(ConnectionError):  # or asyncio may print it, as an error that nobody has seen
                await self._writer.wait_closed()
            raise DiedError(await asyncio.to_thread(self._process.wait), had_job=self.job is not None) from None
        self._length, self.is_busy = None, not reply.is_last
        if reply.error:
            raise reply.error
        return reply.value

    def kill(self) -> None:
        self._writer.transport.abort()
        with self._process:
            self._process.kill()


class Pool:
    """At most `count` workers."""

    def __init__(self, count: int) -> None:
        self._idle: list[Worker] = []
        self._slots = asyncio.Semaphore(count)
        self.waiting = 0
        """How many callers are waiting for a worker."""

    @asynccontextmanager
    async def worker(self, job: object) -> AsyncIterator[Worker]:
        """A worker that has this job. It is killed if the block ends while it is busy."""
        self.waiting += 1
        try:
            await self._slots.acquire()
        finally:
            self.waiting -= 1
        worker = None
        try:
            worker = self._reusable(job) or await Worker().start()
            if worker.job is not job:
                await worker.take_up(job)
            yield worker
        finally:
            if worker and worker.is_busy:
                worker.kill()
            elif worker:
                self._idle.append(worker)
            self._slots.release()

    def _reusable(self, job: object) -> Worker | None:
        while self._idle:
            worker = self._idle.pop()  # the one used last, whose caches are full
            if worker.is_alive() and (worker.job is job or time.monotonic() - worker.job_start <= LONG_JOB_SECONDS):
                return worker
            worker.kill()
        return None

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()
