"""Jobs on a Dask cluster. Its workers need webcat-kb and the same plug-ins, and no access to the store."""

import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import cloudpickle

from kb.workers.local import LocalWorkers
from ontology.errors import Error

_CONNECT_SECONDS = 10
_thread = threading.local()


class Cluster:
    """The `Workers` behind a scheduler. Dask gives a dead worker's tasks to the others."""

    can_open_store = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise Error("--scheduler needs Dask: install webcat-kb with its extra, `dask`") from None
        connect: Any = Client
        try:
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise Error(f"no Dask scheduler with workers answers at {address}: {error}") from None
        self.count = max(1, sum(self._client.nthreads().values()))
        self._job: object = None

    def submit(self, job: Callable[[Any], Any], item: object, seconds: float) -> "Future[Any]":
        if job is not self._job:
            # The job is a task's result rather than scattered data, so that it outlives the workers that hold it.
            self._job, self._job_name = job, uuid.uuid4().hex
            self._shipped_job = self._client.submit(bytes, cloudpickle.dumps(job), pure=False)
        task = self._client.submit(
            _run, self._job_name, self._shipped_job, cloudpickle.dumps(item), seconds, pure=False
        )
        future: Future[Any] = Future()
        # The callback's reference keeps the task alive: Dask cancels one that nobody holds.
        task.add_done_callback(lambda _: _settle(future, task))
        return future

    def close(self) -> None:
        self._client.close()


def _settle(future: "Future[Any]", task: Any) -> None:
    try:
        future.set_result(task.result())
    except Error as error:
        future.set_exception(error)
    except BaseException as error:  # Dask reports a lost scheduler as a cancellation
        future.set_exception(Error(f"the Dask cluster failed: {error}; all that was committed before is safe"))


def _run(job_name: str, job: bytes, item: bytes, seconds: float) -> Any:
    """On the cluster too, a job runs in a process of its own, so that a bad document cannot take a Dask worker down."""
    if not hasattr(_thread, "worker"):
        _thread.worker, _thread.job_name = LocalWorkers(1), None
    if _thread.job_name != job_name:
        _thread.job_name, _thread.job = job_name, cloudpickle.loads(job)
    return _thread.worker.submit(_thread.job, cloudpickle.loads(item), seconds).result()
