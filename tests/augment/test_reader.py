import json
from pathlib import Path

import ipadic
import pytest

from iikae import Augmenter, InputError
from iikae.augment.passages import Passage, Source
from iikae.augment.reader import reader
from iikae.augment.targets import covering
from iikae.config.augment import MethodParams
from iikae.config.base import DISTIL_MBERT, MINILM, XLM_R
from tests import tiny_models


def tokens(model, text, **options):
    return model.tokenizer.convert_ids_to_tokens(model.encode([text], **options)[0])


def window(model, text, word, size):
    start = text.index(word)
    target = covering(Passage(Source(text), MethodParams()), start, start + len(word))
    (query,) = model.windows([target], [[model.mask]], size)
    assert [query.ids[at] for at in query.at] == [model.mask]
    return model.tokenizer.convert_ids_to_tokens(query.ids)


@pytest.mark.parametrize(
    ("dictionary", "expected"),
    [("unidic_lite", ["図書", "館"]), ("ipadic", ["図書館"]), (None, ["図書館"])],
)
def test_each_model_splits_words_by_its_own_dictionary(tmp_path, dictionary, expected):
    model = reader(tiny_models.japanese_bert(tmp_path, dictionary=dictionary))
    assert tokens(model, "図書館") == expected


def test_a_vocabulary_of_kanji_words_gets_mecab_though_nothing_asks_for_it(tmp_path):
    tiny_models.japanese_bert(tmp_path)
    (tmp_path / "tokenizer_config.json").unlink()
    assert tokens(reader(str(tmp_path)), "図書館の本") == ["図書館", "の", "本"]


def test_a_stockmark_folder_reads_whole_words_of_the_users_dictionary(tmp_path, monkeypatch):
    folder = tiny_models.stockmark_bert(tmp_path, prefers=["[UNK]", "は", "会社"])
    monkeypatch.delenv("IIKAE_NEOLOGD", raising=False)
    with pytest.raises(InputError, match="set IIKAE_NEOLOGD"):
        Augmenter("cross-bert", models=[folder])
    monkeypatch.setenv("IIKAE_NEOLOGD", ipadic.DICDIR)
    assert tokens(reader(folder), "図書館の新聞") == ["図書館", "の", "[UNK]"]
    [[variant]] = Augmenter("cross-bert", models=[folder]).augment(["図書館が高い。"])
    assert variant.text == "会社が高い。"


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("猫が魚を食べた。", 48, "[CLS] 猫 が [MASK] を 食べ た 。 [SEP]"),
        ("猫の" * 900 + "魚を" + "犬が" * 900, 7, "[CLS] 猫 の [MASK] を 犬 [SEP]"),
        ("猫の" * 900 + "魚", 7, "[CLS] 猫 の 猫 の [MASK] [SEP]"),
        ("魚を" + "犬が" * 900, 7, "[CLS] [MASK] を 犬 が 犬 [SEP]"),
        ("[MASK]\0魚\ud800[SEP]猫", 48, "[CLS] [UNK] [MASK] [UNK] [UNK] 猫 [SEP]"),
    ],
    ids=["whole", "middle", "end", "start", "literal specials"],
)
def test_a_window_is_filled_around_its_target(random_bert, text, size, expected):
    assert window(reader(random_bert), text, "魚", size) == expected.split()


def test_a_window_stops_at_the_models_limit(random_bert):
    assert len(window(reader(random_bert), "猫の" * 900 + "魚", "魚", 10_000)) == 512


def test_sentencepiece_is_cut_at_the_word_with_no_false_space():
    found = window(reader(XLM_R), "団体が増えて<mask>いる", "増え", 48)
    assert "".join(found) == "<s>▁団体が<mask>て<unk>▁いる</s>"


@pytest.mark.parametrize(
    ("name", "token", "word"),
    [
        (XLM_R, "▁日本", "日本"),
        (XLM_R, "▁", "▁"),
        (XLM_R, "</s>", "</s>"),
        (DISTIL_MBERT, "##テレビ", "テレビ"),
        (DISTIL_MBERT, "##ーション", "##ーション"),
    ],
)
def test_only_whole_words_lose_their_marks(name, token, word):
    model = reader(name)
    assert model.word(model.tokenizer.convert_tokens_to_ids(token)) == word


def test_a_vocabulary_holds_a_word_only_as_one_entry():
    assert reader(XLM_R).holds("団体")
    assert not reader(DISTIL_MBERT).holds("団体")


def test_a_model_with_no_head_cannot_propose():
    with pytest.raises(InputError, match="no masked-LM head"):
        Augmenter("masked", models=[MINILM])


def test_damaged_weights_are_named(tmp_path):
    weights = Path(tiny_models.japanese_bert(tmp_path)) / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(InputError, match="cannot load"):
        Augmenter("masked", models=[tmp_path]).augment(["猫"])


def test_an_unknown_architecture_is_refused(tmp_path):
    tiny_models.japanese_bert(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(InputError, match="is a gpt2 model"):
        Augmenter("masked", models=[tmp_path])
