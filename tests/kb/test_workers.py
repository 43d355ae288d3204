import os
from contextlib import closing

import pytest

from kb import workers


@pytest.mark.parametrize(("long_job", "processes"), [(0, 2), (3600, 1)])
def test_a_process_is_replaced_after_a_long_job_and_never_during_one(monkeypatch, long_job, processes):
    monkeypatch.setattr(workers, "_LONG_JOB_SECONDS", long_job)
    first, second = (lambda item: os.getpid()), (lambda item: os.getpid())
    with closing(workers.Worker()) as worker:
        seen = [worker.run(job, None, 60) for job in (first, first, second)]
    assert seen[0] == seen[1]
    assert len(set(seen)) == processes
