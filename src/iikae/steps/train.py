"""The train step: the grid of classifiers, arms, splits and seeds, its verdict and its winner."""

import io
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from iikae.analysis.trials import Trial, Value
from iikae.analysis.verdict import Verdict, judge
from iikae.corpus.splits import Split
from iikae.files import atomic
from iikae.steps.augment import Augmented, make_variants, training_set
from iikae.steps.corpus import Dataset
from iikae.steps.jobs import ClassifierJob, Training, TrainJob
from iikae.steps.run import Run
from iikae.steps.work import Failure, obtain, release, require


class Trained(Value):
    trials: list[Trial]
    verdict: Verdict


class _Planned(NamedTuple):
    classifier: str
    arm: str
    split: Split
    job: TrainJob

    @property
    def name(self) -> str:
        return f"{self.classifier} {self.arm} {self.split.name} seed {self.job.seed}"


def train(run: Run, corpus: Dataset, augment: Augmented) -> Trained:
    """Also leaves the winner in `winner_folder(run)`."""
    plan = list(_plan(run, corpus, augment))
    cells: dict[str, dict[str, TrainJob]] = {}
    for planned in plan:
        cell = cells.setdefault(f"train {planned.classifier} {planned.arm}", {})
        cell[planned.name] = planned.job
    results = obtain(run, "train", cells)
    labels = sorted({str(document.label) for document in corpus.documents})
    trials = [_trial(planned, results[planned.name], labels) for planned in plan]
    if failed := [name for name, result in results.items() if isinstance(result, Failure)]:
        run.failure_note.write_text("\n".join([time.asctime(), *failed]), "utf-8")
    verdict = judge(
        corpus.documents,
        corpus.splits,
        trials,
        controls=run.params.augment.controls,
        clusters=corpus.clusters,
    )
    trained = Trained(trials=trials, verdict=verdict)
    _save_winner(run, corpus, augment, trained)
    return trained


def winner_folder(run: Run) -> Path:
    return run.stages / "classifier"


def _plan(run: Run, corpus: Dataset, augment: Augmented) -> Iterator[_Planned]:
    params = run.params
    sets = {
        (arm, split): training_set(params.augment, arm, corpus, split, variants[split.name])
        for arm, variants in augment.variants.items()
        for split in corpus.splits
    }
    validation = {split: corpus.examples(split.validation) for split in corpus.splits}
    test = {split: corpus.texts(split.test) for split in corpus.splits}
    for classifier, recipe in params.train.recipes.items():
        for (arm, split), examples in sets.items():
            for seed in params.train.seeds if recipe.seeded else [0]:
                job = TrainJob(
                    recipe=recipe,
                    seed=seed,
                    train=examples,
                    validation=validation[split],
                    test=test[split],
                )
                yield _Planned(classifier, arm, split, job)


def _trial(planned: _Planned, result: bytes | Failure, labels: list[str]) -> Trial:
    job = planned.job
    if isinstance(result, Failure):
        done = Training(labels=[], history=[], validation=[], test=[], seconds=0, runtime="")
    else:
        done = Training.model_validate_json(result)

    def over_all_labels(rows: list[list[float]]) -> list[list[float]]:
        named = (dict(zip(done.labels, row, strict=True)) for row in rows)
        return [[row.get(label, 0.0) for label in labels] for row in named]

    return Trial(
        classifier=planned.classifier,
        arm=planned.arm,
        split=planned.split.name,
        seed=job.seed,
        seeded=job.recipe.seeded,
        key=f"{job.key.partition('/')[2]}.{done.runtime}",
        originals=len(planned.split.train),
        added=len(job.train) - len(planned.split.train),
        seconds=done.seconds,
        runtime=done.runtime,
        history=done.history,
        validation=over_all_labels(done.validation),
        test=over_all_labels(done.test),
        error=result.reason if isinstance(result, Failure) else None,
    )


def _save_winner(run: Run, corpus: Dataset, augment: Augmented, trained: Trained) -> None:
    """Training again gives the same weights, so the grid need keep no checkpoints."""
    (classifier, arm), split = trained.verdict.winner, corpus.final
    variants = augment.variants
    if split.name in variants[arm]:
        release(run, "augment all texts")
    else:
        variants = make_variants(run, "augment all texts", corpus, [arm], [split])
    job = ClassifierJob(
        recipe=run.params.train.recipes[classifier],
        seed=next(
            trial.seed
            for trial in trained.trials
            if (trial.classifier, trial.arm, trial.error) == (classifier, arm, None)
        ),
        train=training_set(run.params.augment, arm, corpus, split, variants[arm][split.name]),
        validation=corpus.examples(split.validation) if split.validation else None,
        origin={"arm": arm, "data_hash": corpus.data_hash},
    )
    name = f"save {classifier} {arm}"
    packed = require(run, "winner", {name: {name: job}})[name]
    with atomic(winner_folder(run)) as draft, zipfile.ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(draft)
    run.store.prune(["classifier"])
