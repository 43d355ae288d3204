"""The response that relays a worker's replies to the client, and never lets a cut result look whole."""

import asyncio
import logging
import math
import time
from collections.abc import Mapping
from contextlib import suppress

from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from kb.results.refusal import Refusal
from kb.server.dispatch import Dispatcher
from kb.server.jobs import Head, Job
from kb.workers.pool import Worker

GRACE = 0.05
"""Seconds for which the status waits after the first row, so that a small result goes out whole, with its length."""
STALL = 2.0
"""Seconds for which a client may read nothing before its worker goes to a request that is waiting."""

logger = logging.getLogger("kb.server")


class Relay(Response):
    """A response that runs its job in a worker and streams the result.

    A result that is cut short breaks the connection. For a client that knows a `cut_mark`, it ends in that mark and
    the reason instead.
    """

    def __init__(
        self, dispatcher: Dispatcher, job: Job, headers: Mapping[str, str] | None = None, cut_mark: str = ""
    ) -> None:
        self._dispatcher, self._job, self._cut_mark = dispatcher, job, cut_mark
        self._given_headers = {"vary": "Accept", **(headers or {})}
        self._has_started = False
        self._is_abandoned = False
        self._sending_since = math.inf

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["body_was_read"] = True
        timeout = self._dispatcher.settings.timeout
        try:
            # The wait for a worker has a time limit of its own, so that a runaway does not use up another's time.
            async with asyncio.timeout(2 * timeout + 30) as deadline, self._dispatcher.running(self._job) as worker:
                loop = asyncio.get_running_loop()
                deadline.reschedule(loop.time() + timeout)

                def watch() -> None:
                    watching.append(loop.create_task(self._stop_if_abandoned(receive, deadline)))

                # The watch starts late, since most lookups end before its task would pay off.
                watching: list[asyncio.TimerHandle | asyncio.Task[None]] = [loop.call_later(GRACE, watch)]
                try:
                    await self._relay(worker, scope, send)
                finally:
                    watching[-1].cancel()
            return
        except TimeoutError:
            refusal = Refusal(
                503, f"stopped at the time limit of {timeout:g} s: narrow the request, or raise --timeout"
            )
        except Refusal as error:
            refusal = error
        if self._is_abandoned:
            return
        if not self._has_started:
            raise refusal
        if self._cut_mark:
            await send({"type": "http.response.body", "body": f"{self._cut_mark}{refusal.reason}".encode()})
            return
        # Returning before the last chunk makes uvicorn close the connection, which every client reports.
        logger.warning("a result was cut short: %s", refusal.reason)

    async def _relay(self, worker: Worker, scope: Scope, send: Send) -> None:
        head: Head = await worker.reply()
        chunk = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE):
                chunk = await worker.reply()
        response = Response(chunk, head.status, self._given_headers, head.media_type)
        if worker.is_busy or scope["method"] == "HEAD":
            del response.headers["content-length"]
        self._has_started = True
        await self._send(send, {"type": "http.response.start", "status": head.status, "headers": response.raw_headers})
        while True:
            await self._send(send, {"type": "http.response.body", "body": chunk, "more_body": worker.is_busy})
            if not worker.is_busy:
                return
            chunk = await worker.reply()

    async def _send(self, send: Send, message: Message) -> None:
        self._sending_since = time.monotonic()
        await send(message)
        self._sending_since = math.inf

    async def _stop_if_abandoned(self, receive: Receive, deadline: asyncio.Timeout) -> None:
        """End the job when its client hangs up, or has stopped reading while another request waits."""
        while not (self._dispatcher.pool.waiting and time.monotonic() - self._sending_since > STALL):
            with suppress(TimeoutError):
                async with asyncio.timeout(STALL / 8):
                    if (await receive())["type"] == "http.disconnect":
                        break
        else:
            logger.warning("a result was cut short: its client stopped reading while other requests were waiting")
        self._is_abandoned = True
        if not deadline.expired():
            deadline.reschedule(0)
