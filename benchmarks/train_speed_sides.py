"""What the training and prediction benchmarks share."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

from iikae.corpus.reading import read_documents


def labelled(corpus):
    return [(d.text, d.label) for d in read_documents(corpus, need_labels=True)]


@contextmanager
def stopwatch(row):
    """Add the block's wall and CPU seconds to `row`."""
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    row["seconds"] = round(time.perf_counter() - wall, 2)
    row["cpu_seconds"] = round(time.process_time() - cpu, 2)


def alone(side, *arguments):
    """Run one side in a new process, so that its caches and its peak memory are its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, side, *arguments).result()


def _with_peak(side, *arguments):
    row = side(*arguments)
    return {**row, "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, 2)}


def ratios(peer, own):
    return {f"{key}_ratio": round(peer[key] / own[key], 2) for key in ("seconds", "cpu_seconds")}
