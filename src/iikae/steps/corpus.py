"""The corpus step: read, audit and split."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from iikae.analysis.trials import Value
from iikae.classify.examples import Examples
from iikae.config.corpus import CorpusParams
from iikae.corpus.audit import Audit, audit
from iikae.corpus.boilerplate import strip_boilerplate
from iikae.corpus.document import Document
from iikae.corpus.duplicates import number
from iikae.corpus.kinship import clusters
from iikae.corpus.livedoor import download_livedoor
from iikae.corpus.reading import read_documents
from iikae.corpus.splits import Split, make_splits
from iikae.diet.labels import labelled_documents
from iikae.steps.run import Run
from iikae.steps.variant_files import read_variants
from iikae.steps.versions import checked_out, data_hash

log = logging.getLogger(__name__)


class Dataset(Value):
    data_hash: str
    documents: list[Document]
    clusters: list[int]
    """Near duplicates, and texts of one group, share a number."""
    splits: list[Split]
    audit: Audit

    @property
    def final(self) -> Split:
        """What the saved classifier learns from: after cross-validation, every text."""
        first = self.splits[0]
        everything = tuple(range(len(self.documents)))
        return first if first.fold is None else Split("all", everything, (), ())

    def texts(self, indices: Sequence[int]) -> list[str]:
        return [self.documents[index].text for index in indices]

    def examples(self, indices: Sequence[int]) -> Examples:
        # Numbered afresh, so that a change elsewhere in the corpus changes no job's key.
        return Examples(
            texts=self.texts(indices),
            labels=[str(self.documents[index].label) for index in indices],
            sources=number(self.clusters[index] for index in indices),
            original=[True] * len(indices),
        )


def corpus(run: Run) -> Dataset:
    params = run.params.corpus
    path = Path(params.path).expanduser() if params.path else download_livedoor()
    with checked_out(path, run.revision, run.repository) as local:
        documents = [replace(document, row={}, read_from=()) for document in _read(local, params)]
        version = data_hash(local)
    for arm in run.params.augment.arms.values():
        if arm.file:
            read_variants(arm.file, documents)
    findings = audit(documents)
    if params.strip_boilerplate:
        documents = strip_boilerplate(documents, findings.boilerplate)
    splits = make_splits(documents, run.params.split)
    log.info(
        "corpus: %d texts; %d training, %d validation and %d test texts in split 1 of %d",
        *map(len, (documents, splits[0].train, splits[0].validation, splits[0].test, splits)),
    )
    return Dataset(
        data_hash=version,
        documents=documents,
        clusters=clusters(documents),
        splits=splits,
        audit=findings,
    )


def _read(path: Path, params: CorpusParams) -> list[Document]:
    if params.diet_labels:
        return labelled_documents(path, params.diet_labels)
    return list(read_documents(path, params, need_labels=True))
