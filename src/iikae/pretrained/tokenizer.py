"""The tokenizer and MeCab dictionary that a checkpoint was trained with, and their safe use."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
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
_TEXTS_AT_ONCE = 512
# Tokenizers take gigabytes, or crash, on megabytes of text in one piece.
_CHARACTERS_AT_ONCE = 20_000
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


def token_ids(tokenizer: Any, texts: Sequence[str]) -> Iterator[list[int]]:
    """The ids of any strings, however long, with no special tokens added."""
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        pieces = [_pieces(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
        encoded = tokenizer(
            [piece for text in pieces for piece in text],
            add_special_tokens=False,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )
        ids = iter(encoded["input_ids"])
        for text in pieces:
            yield [token for _ in text for token in next(ids)]


def _pieces(text: str) -> list[str]:
    # No tokenizer takes a lone surrogate, and MeCab stops reading at a NUL.
    text = text.encode(errors="replace").decode().replace("\0", " ")
    starts = range(0, len(text) or 1, _CHARACTERS_AT_ONCE)
    return [text[start : start + _CHARACTERS_AT_ONCE] for start in starts]


def _needs_mecab(folder: Path) -> bool:
    """Whether the vocabulary has kanji words, which plain WordPiece would split."""
    vocabulary = folder / "vocab.txt"
    if (folder / "tokenizer.json").exists() or not vocabulary.exists():
        return False
    return _KANJI_WORD.search(vocabulary.read_text(encoding="utf-8")) is not None
