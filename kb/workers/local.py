"""Jobs on this machine's cores, for callers that have no event loop."""

import asyncio
import logging
import signal
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any

from kb.workers.pool import DiedError, Pool
from ontology.errors import DocumentError, Error

_log = logging.getLogger("kb")


class LocalWorkers:
    """The pool, driven by a thread of its own."""

    can_open_store = True

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = Pool(count)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[Any], Any], item: object, seconds: float) -> "Future[Any]":
        return asyncio.run_coroutine_threadsafe(self._run(job, item, seconds), self._loop)

    async def _run(self, job: object, item: object, seconds: float, *, may_retry: bool = True) -> Any:
        """A death may be no fault of the item's, so the item gets a second process."""
        try:
            async with self._pool.worker(job) as worker:
                worker.submit(item, seconds)
                return await worker.reply()
        except OSError as error:
            raise Error(f"a worker process cannot be started: {error}") from None
        except DiedError as death:
            if death.status == -signal.SIGALRM:
                raise DocumentError("too slow", f"no result after {seconds:g} seconds") from None
            if not may_retry and death.had_job:
                raise DocumentError("crashed", str(death)) from None
            if not may_retry:
                raise Error(f"{death} before it could start") from None
            _log.warning("%s; its work is tried again", death)
        return await self._run(job, item, seconds, may_retry=False)

    async def _stop(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._pool.close()
        await self._loop.shutdown_default_executor()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
