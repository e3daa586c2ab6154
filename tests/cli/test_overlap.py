import json

from tests import tiny_models


def test_it_prints_the_histogram_and_a_recommendation(iikae, tmp_path):
    one = tiny_models.japanese_bert(tmp_path / "one", ["猫", "犬", "魚", "は", "の"])
    other = tiny_models.japanese_bert(tmp_path / "other", ["猫", "犬", "本", "を", "。"])
    (tmp_path / "in.csv").write_text("text\n猫が走る\n", encoding="utf-8")
    command = ["overlap", tmp_path / "in.csv", "--model", one, "--model", other]
    out = iikae(*command).out
    assert "TF-IDF nouns 0 0 1 0 0 0 2.00 (40.0%)" in " ".join(out.split())
    assert f"For {one}, take words from {other}." in out
    assert json.loads(iikae(*command, "--json").out)["recommended"] == {one: other, other: one}
    assert iikae(*command[:4]).status == 2
