import os
from contextlib import closing

import pytest

from kb.workers import open_workers, pool


@pytest.mark.parametrize(("long_job", "processes"), [(0, 2), (3600, 1)])
def test_a_process_is_replaced_after_a_long_job_and_never_during_one(monkeypatch, long_job, processes):
    monkeypatch.setattr(pool, "LONG_JOB_SECONDS", long_job)
    first, second = (lambda item: os.getpid()), (lambda item: os.getpid())
    with closing(open_workers(1)) as workers:
        seen = [workers.submit(job, None, 60).result() for job in (first, first, second)]
    assert seen[0] == seen[1]
    assert len(set(seen)) == processes
