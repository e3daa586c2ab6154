"""Small checkpoints and lexicons in the formats of the real ones."""

import json

import torch
import transformers

SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
NOUNS = [
    "価格",
    "値段",
    "料金",
    "団体",
    "組織",
    "消費",
    "図書館",
    "図書",
    "館",
    "本",
    "猫",
    "犬",
    "魚",
    "会社",
    "企業",
    "電話",
    "団",
    "テレビ",
]
OTHERS = [
    "が",
    "を",
    "は",
    "の",
    "で",
    "て",
    "た",
    "。",
    "、",
    "高い",
    "増え",
    "読ん",
    "食べ",
    "走る",
    "##ます",
    "##市",
    "[",
    "]",
    "a",
]
ENTRIES = SPECIALS + NOUNS + OTHERS
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}

WORDNET = {
    "00000001-n": "価格 値段 料金",
    "00000002-n": "価格 代価",
    "00000003-n": "団体 組織 集団 組合",
    "00000004-v": "増える 増加+する 増す",
    "00000005-v": "読む 眺める",
    "00000006-a": "高い 高価",
    "00000007-n": "会社 企業 商社 法人",
    "00000008-n": "本 書籍 書物 図書",
    "00000009-n": "電話 通話 受話器 テレホン",
    "00000010-v": "電話+する 掛ける",
}


def masked_lm(size, kind="bert", prefers=None, **settings):
    """Random weights or, given ids that it `prefers`, a model that answers those everywhere."""
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=size, initializer_range=0.3, **{**SIZES, **settings}
    )
    model = transformers.AutoModelForMaskedLM.from_config(config).eval().requires_grad_(False)
    bias = model.get_output_embeddings().bias
    bias.normal_()
    for rank, token_id in enumerate(prefers or ()):
        bias[token_id] = 400 - 15 * rank
    return model


def _write_vocabulary(folder, entries):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(entries) + "\n", encoding="utf-8")


def japanese_bert(folder, prefers=(), dictionary="unidic_lite", kind="bert", **settings):
    """A checkpoint like Tohoku's. With no `dictionary` it names none, like their first ones."""
    _write_vocabulary(folder, ENTRIES)
    ids = [ENTRIES.index(entry) for entry in prefers]
    masked_lm(len(ENTRIES), kind, ids, **settings).save_pretrained(folder)
    tokenizer = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    if dictionary:
        tokenizer["mecab_kwargs"] = {"mecab_dic": dictionary}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    return str(folder)


def stockmark_bert(folder, prefers=()):
    """An old folder: no model type, no tokenizer settings, and gamma and beta in a .bin file."""
    _write_vocabulary(folder, ENTRIES)
    model = masked_lm(len(ENTRIES), prefers=[ENTRIES.index(entry) for entry in prefers])
    weights = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): tensor
        for name, tensor in model.state_dict().items()
        if name != "cls.predictions.decoder.bias"
    }
    torch.save(weights, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    (folder / "bert_config.json").write_text(json.dumps({"vocab_size": len(ENTRIES), **SIZES}))
    return str(folder)


def write_wordnet(path):
    rows = [
        f"{synset}\tjpn:lemma\t{word}"
        for synset, words in WORDNET.items()
        for word in words.split()
    ]
    rows += ["00000001-n\tjpn:def\t0\t物の値"]
    path.write_text("# Japanese Wordnet\tjpn\n" + "\n".join(rows) + "\n", encoding="utf-8")
    return str(path)


def write_vectors(path):
    """Words of one synset lie close together, and those listed later further from the first."""
    vectors = {}
    for axis, words in enumerate(WORDNET.values()):
        for rank, word in enumerate(words.replace("+する", "").split()):
            vector = [0.0] * len(WORDNET) + [0.2 * rank]
            vector[axis] = 1.0
            vectors.setdefault(word, vector)
    rows = [f"{word} {' '.join(map(str, vector))}" for word, vector in vectors.items()]
    path.write_text(f"{len(rows)} {len(WORDNET) + 1}\n" + "\n".join(rows) + "\n", encoding="utf-8")
    return str(path)
