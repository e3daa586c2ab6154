"""Giving each checkpoint the tokenizer, and the MeCab dictionary, that it was trained with."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

import transformers

from iikae.pretrained.checkpoints import Checkpoint

_SENTENCEPIECE_SPECIALS = {
    "cls_token": "<s>",
    "sep_token": "</s>",
    "pad_token": "<pad>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}
_KANJI_WORD = re.compile("^[一-鿿]{2,}$", re.MULTILINE)


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    folder, file = checkpoint.folder, checkpoint.folder / "tokenizer_config.json"
    settings = json.loads(file.read_bytes()) if file.exists() else {}
    kind = settings.get("tokenizer_class") or checkpoint.config.get("tokenizer_class")
    if neologd := checkpoint.neologd:
        mecab = shlex.join(["-d", str(neologd), "-r", str(neologd / "dicrc")])
        return transformers.BertJapaneseTokenizer(
            str(folder / "vocab.txt"),
            word_tokenizer_type="mecab",
            do_subword_tokenize=not checkpoint.stockmark_style,
            mecab_kwargs={"mecab_dic": None, "mecab_option": mecab},
        )
    if kind == "BertJapaneseTokenizer" or (kind is None and _needs_mecab(folder)):
        # Tohoku's first models name no dictionary, since ipadic was then transformers' default.
        return transformers.BertJapaneseTokenizer.from_pretrained(
            folder,
            word_tokenizer_type=settings.get("word_tokenizer_type", "mecab"),
            mecab_kwargs={"mecab_dic": "ipadic", **(settings.get("mecab_kwargs") or {})},
        )
    if (folder / "sentencepiece.bpe.model").exists() and (folder / "tokenizer.json").exists():
        # AutoTokenizer builds these 250,000 entries three times over, which takes seconds.
        return transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(folder / "tokenizer.json"), **_SENTENCEPIECE_SPECIALS
        )
    config = transformers.AutoConfig.for_model(**checkpoint.config)
    return transformers.AutoTokenizer.from_pretrained(
        folder, config=config, trust_remote_code=False
    )


def _needs_mecab(folder: Path) -> bool:
    """Whether the vocabulary has kanji words, which plain WordPiece would split."""
    vocabulary = folder / "vocab.txt"
    if (folder / "tokenizer.json").exists() or not vocabulary.exists():
        return False
    return _KANJI_WORD.search(vocabulary.read_text(encoding="utf-8")) is not None
