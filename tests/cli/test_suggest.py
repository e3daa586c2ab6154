from tests import tiny_models


def test_it_prints_candidates_and_reasons_and_draws_the_map(iikae, tmp_path):
    model = tiny_models.japanese_bert(tmp_path / "model", ["は", "企業"])
    wordnet = tiny_models.write_wordnet(tmp_path / "wordnet.tab")
    options = ["--method", "cross-bert", "--method", "wordnet", "--model", model]
    options += ["--wordnet", wordnet, "--plot", tmp_path / "map.png"]
    outcome = iikae("suggest", "この団体が増えて", "団体", *options)
    lines = [line.split() for line in outcome.out.splitlines()]
    assert lines[0] == ["cross-bert", "(団体)", "wordnet", "(団体)"]
    assert lines[2][::2] == ["企業", "組織"]
    assert ["cross-bert", "は", "1", "is", "not", "a", "noun"] in lines
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_an_unknown_picture_format_is_refused_first(iikae, tmp_path):
    outcome = iikae("suggest", "猫", "猫", "--plot", tmp_path / "map.csv")
    assert outcome.status == 2
    assert ".png, .svg or .pdf" in outcome.err
