"""The report step: the results folder and W&B."""

import shutil
from pathlib import Path
from random import Random

from filelock import FileLock

from iikae.analysis.trials import Value
from iikae.augment.edits import Variant
from iikae.classify.saved import check_destination
from iikae.files import atomic
from iikae.report.files import write_results
from iikae.report.findings import Findings
from iikae.report.markdown import summary
from iikae.report.tracking import publish
from iikae.steps.augment import Augmented, Variants
from iikae.steps.corpus import Dataset
from iikae.steps.overlap import Compared
from iikae.steps.run import Run
from iikae.steps.store import project_home
from iikae.steps.train import Trained, winner_folder

RESULTS = Path("results")
_EXAMPLES_AN_ARM = 8


class Reported(Value):
    sentences: list[str]
    markdown: str
    """The verdict and its tables, with no corpus text."""


def report(
    run: Run, corpus: Dataset, overlap: Compared, augment: Augmented, train: Trained
) -> Reported:
    first = corpus.splits[0].name
    findings = Findings(
        name=run.params.name,
        params=run.params.model_dump(mode="json"),
        data_hash=corpus.data_hash,
        flow_run=run.flow_run,
        documents=corpus.documents,
        splits=corpus.splits,
        trials=train.trials,
        verdict=train.verdict,
        audit=corpus.audit,
        overlap=overlap.overlap,
        suggestions=augment.suggestions,
        examples={
            arm: examples
            for arm, variants in augment.variants.items()
            if (examples := _examples(corpus, variants[first]))
        },
    )
    check_destination(classifier := RESULTS / "classifier")
    # The lock keeps two experiments of one project from leaving a mix of their results.
    with FileLock(RESULTS / ".lock"), atomic(classifier) as draft:
        shutil.copytree(winner_folder(run), draft)
        write_results(findings, RESULTS)
    publish(findings, run.params.wandb, project_home(), model=winner_folder(run))
    return Reported(sentences=train.verdict.sentences, markdown=summary(findings))


def _examples(corpus: Dataset, variants: Variants) -> list[tuple[str, Variant]]:
    sources = corpus.texts(corpus.splits[0].train)
    edited = [(text, own[0]) for text, own in zip(sources, variants, strict=True) if own]
    edited = [(text, variant) for text, variant in edited if variant.edits]
    return Random(0).sample(edited, min(len(edited), _EXAMPLES_AN_ARM))
