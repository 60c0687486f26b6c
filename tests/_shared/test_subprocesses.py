"""Pools of real processes."""

import gc
import os
import time

import psutil
import pytest

from spacy_polysynset import PolysynsetError
from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset._shared.subprocesses import process_pool


def test_a_process_hands_errors_back_and_is_not_replaced_when_it_grows(monkeypatch):
    def grow():
        os.kept = b"x" * 20_000_000
        # loky looks at its processes' memory once a second.
        time.sleep(1.1)

    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1")
    with process_pool(1, "--threads") as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(IndexError):
            pool.submit([].pop).result()
        pool.submit(grow).result()
        assert pool.submit(os.getpid).result() == first
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize("may_fork", [False, True])
def test_a_process_that_dies_gets_one_line(may_fork):
    with (
        pytest.raises(PolysynsetError, match=r"was killed.*Try --threads 1"),
        process_pool(2, "--threads", may_fork=may_fork) as pool,
    ):
        pool.submit(os._exit, 1).result()


def test_leaving_a_pool_does_not_wait_for_its_queue():
    with process_pool(1, "--threads") as pool:
        process = pool.submit(os.getpid).result()
        pool.submit(time.sleep, 3600)
        for _ in range(5):
            pool.submit(len, bytes(1_000_000))
    assert not psutil.pid_exists(process)


def test_overlapping_blocks_leave_the_collector_as_it_was():
    original = gc.get_threshold()
    gc.set_threshold(700)
    blocks = collecting_rarely(), collecting_rarely()
    for block in blocks:
        block.__enter__()
    assert gc.get_threshold()[0] > 700
    for block in blocks:
        block.__exit__(None, None, None)
    assert gc.get_threshold()[0] == 700
    gc.set_threshold(*original)
