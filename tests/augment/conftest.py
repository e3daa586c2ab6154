import pooch
import pytest

from tests import tiny_models


@pytest.fixture(scope="module", autouse=True)
def cache_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pooch, "os_cache", lambda _: folder)
        yield folder


@pytest.fixture(scope="session")
def wordnet_path(tmp_path_factory):
    return tiny_models.write_wordnet(tmp_path_factory.mktemp("wordnet") / "wn-data-jpn.tab")


@pytest.fixture(scope="session")
def vectors_path(tmp_path_factory):
    return tiny_models.write_vectors(tmp_path_factory.mktemp("vectors") / "words.vec")


@pytest.fixture(scope="session")
def random_bert(tmp_path_factory):
    return tiny_models.japanese_bert(tmp_path_factory.mktemp("random-bert"))
