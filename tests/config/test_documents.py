from pathlib import Path

import pytest

from iikae import InputError
from iikae.config.documents import PRESETS, load_experiment

ROOT = Path(__file__).parents[2]


def sample(*settings):
    return load_experiment(Path(), "sample", settings)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_valid_and_has_the_baseline(preset):
    params = load_experiment(Path(), preset)
    assert params.name == preset
    assert params.train.recipes["linear"].recipe == "linear"
    assert "none" in params.augment.controls


def test_the_repository_starts_with_a_preset():
    assert (ROOT / "params.yaml").read_bytes() in [file.read_bytes() for file in PRESETS.values()]


def test_paper_1_has_both_classifiers_three_arms_and_whole_windows():
    params = load_experiment(Path(), "paper1")
    assert params.split.counts() == (30, 30, 30)
    assert (params.augment.total, len(params.train.seeds)) == (100, 5)
    assert [recipe.recipe for recipe in params.train.classifiers.values()] == ["paper-sgd"] * 2
    assert [arm.window for arm in params.augment.arms.values()] == [None, 512, 512]


def test_settings_are_yaml_and_reach_into_blocks():
    params = sample("train.seeds=5", "train.classifiers.minilm.learning_rate=1e-5", "name=a")
    assert params.train.seeds == [0, 1, 2, 3, 4]
    assert params.train.classifiers["minilm"].learning_rate == 1e-5
    assert sample("corpus.path=a=b.csv").corpus.path == "a=b.csv"
    assert list(sample("augment.arms={plain: {method: none}}").augment.arms) == ["plain"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("train.seed=1", "no parameter train.seed"),
        ("train.seeds", "not KEY=VALUE"),
        ("train.seeds=0", "train.seeds"),
        ("train.seeds=[1, 1]", "listed twice"),
        ("train.seeds=[1", "not YAML"),
        ("name.first=a", "name is not a block"),
        ("train.classifiers.linear.recipe=probe", "the baseline's"),
        ("augment.arms.copy.file=a.csv", "a file or a method"),
        ("augment.arms.copy.method=magic", "augment.arms.copy.method"),
        ("overlap.models=[a]", "at least two"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        sample(setting)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_params_as_windows_editors_save_them(tmp_path, encoding):
    (tmp_path / "params.yaml").write_bytes("corpus:\r\n  path: 表.csv\r\n".encode(encoding))
    assert load_experiment(tmp_path).corpus.path == "表.csv"


@pytest.mark.parametrize("content", [b"", b"name: a\nname: b\n", "name: 表".encode("cp932")])
def test_params_that_cannot_be_read_name_the_file(tmp_path, content):
    (tmp_path / "params.yaml").write_bytes(content)
    with pytest.raises(InputError, match=r"params\.yaml"):
        load_experiment(tmp_path)


@pytest.mark.parametrize(
    ("split", "scheme"),
    [
        ("{}", "hash"),
        ("{test: 0.3}", "hash"),
        ("{train: 8}", "auto"),
        ("{scheme: counts}", "counts"),
    ],
)
def test_a_growing_corpus_is_split_by_hash_unless_the_user_chose(split, scheme):
    assert sample(f"split={split}").for_growing_corpus().split.scheme == scheme
