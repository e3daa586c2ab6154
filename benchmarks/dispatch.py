"""The seconds that a dispatched run costs beyond its work, on a loopback server and one worker.

    python benchmarks/dispatch.py

Each batch trains a probe on four short texts, so nearly all of its time is overhead: the queue, a
new process, the imports, loading the model, and the experiment's polling.
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

from iikae.classify.examples import Examples
from iikae.config.corpus import Columns
from iikae.config.experiment import Experiment
from iikae.config.recipe import Recipe
from iikae.steps.jobs import TrainJob
from iikae.steps.project import init
from iikae.steps.run import Run
from iikae.steps.store import Store
from iikae.steps.work import require

TEXTS = Examples.of(["荷物が届かない", "配達はいつ", "請求が違う", "領収書がほしい"], list("aabb"))


def measure(folder: Path, port: int, runs: int) -> list[float]:
    os.environ["PREFECT_API_URL"] = f"http://127.0.0.1:{port}/api"  # Read when Prefect is imported.
    from iikae.flows.cluster import cluster
    from iikae.flows.deploy import deploy
    from iikae.flows.dispatch import dispatch

    init(folder / "project", None, None, Columns())
    store, seconds = Store(str(folder / "store")), []
    run = Run(Experiment(), store, folder, dispatch=partial(dispatch, store.address, "benchmark"))
    with chdir(folder / "project"), cluster(folder / "prefect", port, [""]):
        deploy(None)
        for seed in range(runs):
            recipe = Recipe(recipe="probe")
            job = TrainJob(recipe=recipe, seed=seed, train=TEXTS, validation=TEXTS, test=["返品"])
            start = time.perf_counter()
            require(run, "train", {f"batch {seed}": {"probe": job}})
            seconds.append(time.perf_counter() - start)
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=4201)
    parser.add_argument("--runs", type=int, default=4)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        times = measure(Path(scratch), arguments.port, arguments.runs)
    print(f"a dispatched run: median {statistics.median(times):.1f} s, at most {max(times):.1f} s")
