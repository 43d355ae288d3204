"""Handing requests to the pool of workers, of which one at a time may write."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress

from kb.results.refusal import Refusal
from kb.server.jobs import Job, Write, out_of_memory
from kb.server.settings import Settings
from kb.server.worker import Responder
from kb.workers.pool import DiedError, Pool, Worker
from ontology.errors import DocumentError


class Dispatcher:
    def __init__(self, location: str, settings: Settings) -> None:
        self.settings = settings
        self.pool = Pool(settings.workers)
        self._responder = Responder(location, settings.allow_service, settings.memory)
        self._write_turn = asyncio.Lock()

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        with suppress(Refusal):  # the first request reports it
            async with self.running(None) as worker:
                await worker.reply()
        try:
            yield
        finally:
            self.pool.close()

    @asynccontextmanager
    async def running(self, job: Job | None) -> AsyncIterator[Worker]:
        """A worker that has begun the job. Its death is raised as a `Refusal`."""
        turn = self._write_turn if isinstance(job, Write) else nullcontext()
        try:
            async with turn, self.pool.worker(self._responder) as worker:
                worker.submit(job, self.settings.timeout + 5)  # the relay's own deadline comes first
                yield worker
        except DocumentError as error:
            raise Refusal(503, f"the request failed: {error}") from None
        except DiedError as death:
            if death.status == -signal.SIGABRT:  # what Rust does when it is refused memory
                raise out_of_memory(self.settings.memory) from None
            if death.status in (-signal.SIGSEGV, -signal.SIGBUS):
                raise Refusal(400, "the request is too deeply nested or too long-chained to run: simplify it") from None
            raise Refusal(503, f"{death}: try again") from None
