"""The overlap step: how much the models' knowledge of the training texts overlaps."""

from iikae.analysis.overlap import Overlap
from iikae.analysis.trials import Value
from iikae.steps.corpus import Dataset
from iikae.steps.jobs import OverlapJob
from iikae.steps.run import Run
from iikae.steps.work import release, require


class Compared(Value):
    overlap: Overlap | None


def overlap(run: Run, corpus: Dataset) -> Compared:
    if not run.params.overlap.models:
        release(run, "overlap")
        return Compared(overlap=None)
    job = OverlapJob(
        params=run.params.overlap,
        classifiers=run.params.train.models,
        texts=corpus.texts(corpus.splits[0].train),
    )
    result = require(run, "overlap", {"overlap": {"overlap": job}})["overlap"]
    return Compared(overlap=Overlap.model_validate_json(result))
