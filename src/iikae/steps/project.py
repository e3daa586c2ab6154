"""A new git + DVC project."""

import logging
import shutil
import subprocess
from pathlib import Path

from iikae.config.corpus import Columns
from iikae.config.documents import PARAMS, PRESETS, preset_file, read_yaml, write_yaml
from iikae.config.experiment import Experiment
from iikae.corpus.reading import read_documents
from iikae.corpus.splits import make_splits
from iikae.errors import InputError
from iikae.files import atomic

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the repository's own project files, and an editable install lies beside them.
TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parents[1]
_SAMPLE = "data/sample.csv"
_FILES = (".gitignore", "dvc.yaml", "prefect.yaml")


def init(folder: Path, corpus: Path | None, preset: str | None, columns: Columns) -> None:
    """Make the project whole or not at all, in a folder that is new or holds none of its names."""
    params = read_yaml(preset_file(preset or ("own-data" if corpus else "sample")))
    params["corpus"].update(columns.model_dump(exclude_defaults=True))
    if str(corpus) == "-":
        raise InputError("a project keeps a copy of its corpus: save it as a file, and name that")
    if corpus:
        corpus = corpus.expanduser().resolve()
        params["corpus"]["path"] = f"data/{corpus.name}"
        _check_corpus(corpus, folder, Experiment.parse(params))
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: name a folder")
    taken = [*_FILES, PARAMS, "data", "data.dvc", ".git", ".dvc", ".dvcignore"]
    if found := [name for name in taken if (folder / name).exists()]:
        raise InputError(f"{folder} already holds {', '.join(found)}: name a new folder")
    with atomic(folder / ".iikae-draft") as draft:
        (draft / "data").mkdir(parents=True)
        for name in _FILES if corpus else (*_FILES, _SAMPLE):
            shutil.copyfile(TEMPLATE / name, draft / name)
        if corpus:
            copy = shutil.copytree if corpus.is_dir() else shutil.copyfile
            copy(corpus, draft / "data" / corpus.name)
        write_yaml(params, draft / PARAMS)
        _version(draft, private=bool(corpus) or params["corpus"]["path"] != _SAMPLE)
    for entry in (folder / ".iikae-draft").iterdir():
        entry.rename(folder / entry.name)
    (folder / ".iikae-draft").rmdir()


def write_preset(name: str, *, force: bool) -> None:
    """Replace params.yaml, unless that would lose changes which git does not hold."""
    source, target = preset_file(name), Path(PARAMS)
    if target.exists() and not force and not _recoverable(target):
        raise InputError(f"{PARAMS} has changes that git does not hold: commit it, or add --force")
    with atomic(target) as draft:
        shutil.copyfile(source, draft)


def _recoverable(file: Path) -> bool:
    if any(file.read_bytes() == preset.read_bytes() for preset in PRESETS.values()):
        return True
    committed = subprocess.run(["git", "show", f"HEAD:./{file}"], capture_output=True)
    return committed.stdout.splitlines() == file.read_bytes().splitlines()


def _check_corpus(corpus: Path, folder: Path, params: Experiment) -> None:
    if folder.resolve().is_relative_to(corpus):
        raise InputError(f"{folder} lies inside the corpus {corpus}: name a folder outside it")
    if not params.corpus.diet_labels:
        make_splits(list(read_documents(corpus, params.corpus, need_labels=True)), params.split)


def _version(project: Path, *, private: bool) -> None:
    """Git holds the sample. Any other corpus goes to DVC's cache, and git never sees it."""
    from dvc.repo import Repo

    _git(project, "init")
    logging.getLogger("dvc").setLevel(logging.WARNING)  # Its advice would name the draft folder.
    with Repo.init(str(project)) as repo:
        with repo.config.edit() as config:
            config["core"].update(analytics=False, check_update=False)
        if private:
            ignored = (project / ".gitignore").read_text("utf-8")
            ignored = ignored.replace(f"/data/*\n!/{_SAMPLE}\n", "/data\n")
            (project / ".gitignore").write_text(ignored, "utf-8")
            repo.add(str(project / "data"))
        else:
            write_yaml(
                {"outs": [{"path": "data", "hash": "md5", "cache": False}]}, project / "data.dvc"
            )
            repo.commit(str(project / "data.dvc"), force=True)
    _git(project, "add", "--all")
    # `dvc exp run` needs a commit, also from a user who has not told git a name.
    anonymous = subprocess.run(
        ["git", "var", "GIT_COMMITTER_IDENT"], cwd=project, capture_output=True
    )
    identity = ["-c", "user.name=iikae", "-c", "user.email=iikae@localhost"]
    _git(project, *(identity if anonymous.returncode else []), "commit", "-m", "Start the project")


def _git(project: Path, *arguments: str) -> None:
    done = subprocess.run(["git", *arguments], cwd=project, capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"git failed: {done.stderr.strip()}")
