"""The worker processes, as the server sees them: started when needed, kept warm, and killed to stop a job."""

import asyncio
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace

from kb.server.jobs import LENGTH, Chunk, Job, Refusal, Reply, Write, frame, out_of_memory
from kb.server.settings import Settings


class Worker:
    """One process, which does one job at a time."""

    def __init__(
        self, process: subprocess.Popen[bytes], reader: asyncio.StreamReader, writer: asyncio.StreamWriter, memory: int
    ) -> None:
        self._process, self._reader, self._writer, self._memory = process, reader, writer, memory
        self._length: int | None = None
        self.is_busy = True  # until its first reply says that it has started

    @classmethod
    async def start(cls, location: str, settings: Settings) -> "Worker":
        ours, theirs = socket.socketpair()
        reader, writer = await asyncio.open_connection(sock=ours, limit=1 << 18)
        with theirs:
            # -P keeps a user's files from hiding our modules, and its own session keeps Ctrl-C for the server.
            command = [sys.executable, "-P", "-m", "kb.server.worker", str(theirs.fileno())]
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        writer.write(frame((location, replace(settings, token=None))))
        return cls(process, reader, writer, settings.memory)

    def is_alive(self) -> bool:
        return not self._reader.at_eof() and self._reader.exception() is None

    def submit(self, job: Job) -> None:
        self.is_busy = True
        self._writer.write(frame(job))

    async def reply(self) -> Reply:
        """Wait for the next reply, in a way that is safe to cancel."""
        try:
            if self._length is None:
                (self._length,) = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            reply: Reply = pickle.loads(await self._reader.readexactly(self._length))
        except (asyncio.IncompleteReadError, ConnectionError):
            return self._cause_of_death(await asyncio.to_thread(self._process.wait))
        self._length = None
        if isinstance(reply, Refusal) or (isinstance(reply, Chunk) and reply.is_last):
            self.is_busy = False
        return reply

    def kill(self) -> None:
        self._writer.transport.abort()
        with self._process:
            self._process.kill()

    def _cause_of_death(self, status: int) -> Refusal:
        if status == -signal.SIGABRT:  # what Rust does when it is refused memory
            return out_of_memory(self._memory)
        if status in (-signal.SIGSEGV, -signal.SIGBUS):
            return Refusal(400, "the request is too deeply nested or too long-chained to run: simplify it")
        return Refusal(503, f"the worker died with status {status}: try again")


class Pool:
    """At most `settings.workers` workers, of which one at a time may write."""

    def __init__(self, location: str, settings: Settings) -> None:
        self._location = location
        self.settings = settings
        self._idle: list[Worker] = []
        self._slots = asyncio.Semaphore(settings.workers)
        self._write_turn = asyncio.Lock()
        self.waiting = 0
        """How many jobs are waiting for a worker."""

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        self._idle.append(await Worker.start(self._location, self.settings))
        try:
            yield
        finally:
            while self._idle:
                self._idle.pop().kill()

    @asynccontextmanager
    async def running(self, job: Job) -> AsyncIterator[Worker]:
        """A worker that has begun the job. It is killed if the block ends before the job does."""
        async with self._write_turn if isinstance(job, Write) else nullcontext(), self._slot():
            worker = await self._take()
            try:
                if worker.is_busy and isinstance(failure := await worker.reply(), Refusal):
                    raise failure
                worker.submit(job)
                yield worker
            finally:
                if worker.is_busy:
                    worker.kill()
                else:
                    self._idle.append(worker)

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        self.waiting += 1
        try:
            await self._slots.acquire()
        finally:
            self.waiting -= 1
        try:
            yield
        finally:
            self._slots.release()

    async def _take(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()  # the one used last, whose snapshot is open and whose caches are full
            if worker.is_alive():
                return worker
            worker.kill()
        return await Worker.start(self._location, self.settings)
