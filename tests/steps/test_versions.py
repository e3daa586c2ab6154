import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo

from iikae import InputError
from iikae.config.documents import read_yaml
from iikae.steps.versions import data_hash
from tests.projects import write_corpus


def test_the_hash_is_the_one_that_dvc_records(project):
    assert data_hash(Path("data")) == read_yaml(Path("data.dvc"))["outs"][0]["md5"]


@pytest.mark.parametrize("remote", ["folder", "s3"])
def test_any_revision_comes_from_the_remote_when_it_is_not_local(
    project, remote, request, tmp_path
):
    url = request.getfixturevalue("bucket") if remote == "s3" else str(tmp_path / "remote")
    project.call("dvc", "remote", "add", "--default", "storage", url)
    project.commit()
    first = data_hash(Path("data/corpus.csv"))
    write_corpus("data/corpus.csv", 120)
    with Repo() as repo:
        repo.add("data")
        project.commit()
        repo.push(all_commits=True)
    for folder in ("data", ".dvc/cache"):
        shutil.rmtree(folder)

    def read(**version):
        project.run(["corpus"], **version)
        corpus = project.output("corpus")
        return len(corpus["documents"]), corpus["data_hash"] == first

    assert read() == (120, False)
    assert read(revision="HEAD~1") == (90, True)
    assert read(repository=project.folder.as_uri()) == (120, False)
    with pytest.raises(InputError, match="DVC cannot get"):
        read(revision="absent")
