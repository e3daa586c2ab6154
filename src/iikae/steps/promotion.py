"""The classifier in use: `classifiers/current`, a link that is switched atomically."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from filelock import FileLock

from iikae.analysis.trials import Value
from iikae.classify.saved import load, read_manifest
from iikae.corpus.document import Document
from iikae.errors import InputError
from iikae.files import atomic
from iikae.steps.corpus import Dataset

CLASSIFIERS = Path("classifiers")
CURRENT = CLASSIFIERS / "current"
_VERSIONS_KEPT = 5


class Version(Value):
    number: int
    previous: int | None
    checksum: str
    trained_on: list[str]
    """Hashes of its training texts, on which no later comparison may score it."""


def promote(challenger: Path, corpus: Dataset) -> str:
    """Put `challenger` in use if it is at least as good. Returns what happened, in words."""
    with _versions() as versions:
        checksum, current = read_manifest(challenger)["sha256"], _current(versions)
        if known := next((v for v in versions.values() if v.checksum == checksum), None):
            state = "is in use" if known == current else "was replaced"
            return f"Nothing changes: this classifier is version {known.number}, which {state}."
        evidence = "it is the first"
        if current:
            seen = set(current.trained_on)
            validation = (corpus.documents[index] for index in corpus.final.validation)
            unseen = [document for document in validation if _hash(document) not in seen]
            if not unseen:
                return (
                    f"Version {current.number} stays: there is no validation text that neither "
                    "classifier trained on. Keep split.scheme at hash, and split.seed as it is."
                )
            new, old = _right(challenger, unseen), _right(CURRENT, unseen)
            evidence = f"of {len(unseen)} validation texts the new one gets {new}, the old {old}"
            if new < old:
                return f"Version {current.number} stays: {evidence}."
        version = Version(
            number=max(versions, default=0) + 1,
            previous=current.number if current else None,
            checksum=checksum,
            trained_on=[_hash(corpus.documents[index]) for index in corpus.final.train],
        )
        with atomic(CLASSIFIERS / str(version.number)) as draft:
            shutil.copytree(challenger, draft)
        with atomic(CLASSIFIERS / f"{version.number}.json") as draft:
            draft.write_text(version.model_dump_json())
        _switch(version.number)
        _forget_old({**versions, version.number: version}, version)
        return f"Version {version.number} is now in use: {evidence}."


def roll_back() -> int:
    """Return to the classifier that the current one replaced, and give its number."""
    if not CURRENT.is_symlink():
        raise InputError(f"there is no {CURRENT} here: go to a project that has promoted one")
    with _versions() as versions:
        current = _current(versions)
        if not (current and current.previous and (CLASSIFIERS / str(current.previous)).is_dir()):
            raise InputError(f"{CURRENT} is the oldest classifier that is kept")
        _switch(current.previous)
        return current.previous


@contextmanager
def _versions() -> Iterator[dict[int, Version]]:
    with FileLock(CLASSIFIERS / ".lock"):
        records = (file for file in CLASSIFIERS.glob("*.json") if file.stem.isdigit())
        found = (Version.model_validate_json(file.read_bytes()) for file in records)
        yield {version.number: version for version in found}


def _current(versions: dict[int, Version]) -> Version | None:
    if not CURRENT.exists():
        return None
    name = CURRENT.resolve().name
    if not (CURRENT.is_symlink() and name.isdigit() and int(name) in versions):
        raise InputError(f"{CURRENT} is not a link that iikae made: move it away")
    return versions[int(name)]


def _switch(number: int) -> None:
    link = CLASSIFIERS / ".next"
    link.unlink(missing_ok=True)
    link.symlink_to(str(number), target_is_directory=True)
    link.replace(CURRENT)


def _forget_old(versions: dict[int, Version], newest: Version) -> None:
    def lineage(number: int | None) -> Iterator[int]:
        while number:
            yield number
            number = versions[number].previous

    for number in versions.keys() - set(islice(lineage(newest.number), _VERSIONS_KEPT)):
        with suppress(FileNotFoundError):
            shutil.rmtree(CLASSIFIERS / str(number))


def _right(folder: Path, documents: Sequence[Document]) -> int:
    fitted = load(folder)
    guesses = fitted.probabilities([document.text for document in documents]).argmax(1)
    return sum(fitted.labels[g] == d.label for g, d in zip(guesses, documents, strict=True))


def _hash(document: Document) -> str:
    return hashlib.sha256((document.unstripped or document.text).encode()).hexdigest()[:16]
