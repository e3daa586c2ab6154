"""Getting jobs done: from the store, in this process, or by workers."""

import hashlib
import logging
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from iikae.analysis.trials import Value
from iikae.classify.examples import TrainingFailed
from iikae.errors import InputError
from iikae.steps.jobs import AnyJob, Job
from iikae.steps.run import Run
from iikae.steps.store import Store, project_home

log = logging.getLogger(__name__)

_PLAIN = "json"


@dataclass(frozen=True)
class Failure:
    reason: str


class Batch(Value):
    """Jobs for one worker, which shares its loaded models among them."""

    jobs: dict[str, AnyJob]
    keys: list[str]


def obtain(
    run: Run, purpose: str, batches: Mapping[str, Mapping[str, AnyJob]]
) -> dict[str, bytes | Failure]:
    """Each named job's result. Only the jobs that the store lacks are done."""
    store, named = run.store, {name: job for b in batches.values() for name, job in b.items()}
    # Reserving first keeps a prune that runs meanwhile from deleting what is being made.
    _reserve(run, purpose, [job.key for job in named.values()])

    def remote(job: Job) -> bool:
        return job.neural and run.dispatch is not None

    def stored(job: Job) -> bytes | None:
        return store.get(job.key, None if remote(job) else job.runtime())

    results: dict[str, bytes | Failure] = {
        job.key: result for job in named.values() if (result := stored(job)) is not None
    }
    missing = {name: job for name, job in named.items() if job.key not in results}
    if named:
        log.info("%s: %d to do, %d in the store", purpose, len(missing), len(named) - len(missing))
    results |= _do_all(store, {name: job for name, job in missing.items() if not remote(job)})
    sent = {
        title: jobs
        for title, batch in batches.items()
        if (jobs := {name: job for name, job in batch.items() if name in missing and remote(job)})
    }
    if sent:
        results |= _send(run, sent)
    return {name: results[job.key] for name, job in named.items()}


def require(
    run: Run, purpose: str, batches: Mapping[str, Mapping[str, AnyJob]]
) -> dict[str, bytes]:
    """Like `obtain`, for jobs without which the experiment cannot go on."""
    results = {}
    for name, result in obtain(run, purpose, batches).items():
        if isinstance(result, Failure):
            raise InputError(f"{name} failed: {result.reason}")
        results[name] = result
    return results


def release(run: Run, purpose: str) -> None:
    """Let a prune delete what an earlier run obtained for a purpose that this one lacks."""
    _reserve(run, purpose, ())


def do_batch(store: Store, key: str) -> list[str]:
    """A worker's side: do a stored batch, and return why any of its jobs failed."""
    if (content := store.get(key, _PLAIN)) is None:
        raise InputError(
            f"this worker finds no work in {store.address}: set IIKAE_STORE to the folder or "
            "S3 URL that the experiment uses"
        )
    batch = Batch.model_validate_json(content)
    if [job.key for job in batch.jobs.values()] != batch.keys:
        raise InputError(
            "this worker's iikae, libraries or models differ from the experiment's: install the "
            "same versions on both machines, and pin a model as NAME@REVISION"
        )
    if all(job.runtime().startswith("cpu") for job in batch.jobs.values()):
        log.warning("This worker has no GPU, so it works on its CPU.")
    results = _do_all(store, batch.jobs)
    failures = {key: result for key, result in results.items() if isinstance(result, Failure)}
    for job_key, failure in failures.items():
        store.put(_note(job_key), _PLAIN, failure.reason.encode())
    return [failure.reason for failure in failures.values()]


def _reserve(run: Run, purpose: str, keys: Collection[str]) -> None:
    run.store.reserve(f"{project_home()} {run.params.name} {purpose}", keys)


def _do_all(store: Store, jobs: Mapping[str, Job]) -> dict[str, bytes | Failure]:
    results: dict[str, bytes | Failure] = {}
    for number, (name, job) in enumerate(jobs.items(), 1):
        start = time.perf_counter()
        with store.turn(job.key):
            result = results[job.key] = store.get(job.key, job.runtime()) or _do(store, job)
        if isinstance(result, Failure):
            log.warning("[%d/%d] %s failed: %s", number, len(jobs), name, result.reason)
        else:
            log.info("[%d/%d] %s: %.1f s", number, len(jobs), name, time.perf_counter() - start)
    return results


def _do(store: Store, job: Job) -> bytes | Failure:
    try:
        result = job.run()
    except TrainingFailed as error:
        return Failure(str(error))
    except (RuntimeError, MemoryError) as error:  # torch's faults, which spare the other jobs.
        return Failure(f"{type(error).__name__}: {error}".partition("\n")[0])
    store.put(job.key, job.runtime(), result)
    return result


def _send(run: Run, batches: Mapping[str, Mapping[str, AnyJob]]) -> dict[str, bytes | Failure]:
    """Texts travel through the store, so Prefect's server sees only keys."""
    assert run.dispatch
    store, keys = run.store, {title: _note(f"{run.flow_run} {title}") for title in batches}
    _reserve(run, "batches", keys.values())
    try:
        for title, jobs in batches.items():
            batch = Batch(jobs=dict(jobs), keys=[job.key for job in jobs.values()])
            store.put(keys[title], _PLAIN, batch.model_dump_json().encode())
        broken = run.dispatch(keys)
    finally:
        for key in keys.values():
            store.delete(key)
        release(run, "batches")
    return {
        job.key: _collect(store, job, broken.get(title, "the worker left no result"))
        for title, jobs in batches.items()
        for job in jobs.values()
    }


def _collect(store: Store, job: Job, otherwise: str) -> bytes | Failure:
    if (result := store.get(job.key, None)) is not None:
        return result
    reason = store.get(_note(job.key), _PLAIN)
    store.delete(_note(job.key))
    return Failure(reason.decode() if reason else otherwise)


def _note(subject: str) -> str:
    """The key of a passing message between the experiment and a worker."""
    return f"batch/{hashlib.sha256(subject.encode()).hexdigest()}"
