"""What each process does in the test of replicas that start together. It imports little, to start quickly."""

from pathlib import Path

from whyso.server.store.opening import open_engine


def open_when_all_are_ready(url, barrier):
    barrier.wait(120)
    open_engine(url, Path()).dispose()
