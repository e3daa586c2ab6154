"""The first step: find every model and file now, before any long work."""

import hashlib
import os
import shutil
from pathlib import Path

from pydantic import BaseModel

from iikae.augment.resources import fingerprints
from iikae.config.corpus import CorpusParams
from iikae.corpus import livedoor
from iikae.errors import InputError
from iikae.files import atomic
from iikae.pretrained.checkpoints import digest, locate
from iikae.steps.code import code_hash
from iikae.steps.run import Run
from iikae.steps.versions import is_tracked


class Inputs(BaseModel):
    """What results depend on besides the corpus and the parameters. DVC watches this."""

    code: str
    models_and_files: list[str]
    precision: str | None
    last_failure: str | None


def check(run: Run) -> Inputs:
    params = run.params
    if not (run.revision or run.repository):
        _find_corpus(params.corpus)
    for name in params.overlap.models:
        locate(name).require_masked_lm()
    marks = [locate(name).fingerprint for name in params.overlap.models + params.train.models]
    for name, arm in params.augment.arms.items():
        marks += [_file_mark(name, arm.file)] if arm.file else fingerprints(arm.method_params)
    if params.corpus.diet_labels:
        from iikae.diet.labels import labels_path

        marks.append(digest([labels_path(params.corpus.diet_labels)]))
    failed = run.failure_note.read_bytes() if run.failure_note.exists() else None
    return Inputs(
        code=code_hash("."),
        models_and_files=sorted(set(marks)),
        precision=os.environ.get("IIKAE_PRECISION"),
        last_failure=hashlib.sha256(failed).hexdigest() if failed else None,
    )


def _find_corpus(corpus: CorpusParams) -> None:
    """Say that the corpus is missing before any model is downloaded for it."""
    path = Path(corpus.path or "").expanduser()
    if path.exists() or is_tracked(path):
        return
    # DVC needs a path to depend on, so the presets name the place where livedoor should be.
    if path.name == livedoor.URL.rpartition("/")[2]:
        archive = livedoor.download_livedoor()
        with atomic(path) as draft:
            shutil.copyfile(archive, draft)
        return
    if corpus.diet_labels:
        from iikae.diet.labels import labelled_documents

        labelled_documents(path, corpus.diet_labels)  # Its error gives the command that fetches it.
    raise InputError(f"there is no corpus at {path}: correct corpus.path")


def _file_mark(arm: str, file: str) -> str:
    if not (path := Path(file).expanduser()).is_file():
        raise InputError(f"there is no file {file}: check augment.arms.{arm}.file")
    return digest([path])
