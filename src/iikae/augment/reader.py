"""Between text and a masked LM: token ids without offsets, and words for ids."""

from collections.abc import Sequence
from functools import cache, cached_property

from iikae.augment.parts import Target
from iikae.augment.scorer import Query, Scorer
from iikae.pretrained.models import Pretrained, load
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.tokenizer import token_ids

_CHARACTERS_A_TOKEN = 4
"""Enough for Japanese, so a slice of this many characters for each token fills a window."""
_UNKNOWN = "\ue000"
"""A private-use character, which no SentencePiece vocabulary merges with its neighbour."""


class Reader:
    """A model's tokenizer and scorer. Get one from `reader`."""

    def __init__(self, model: Pretrained, runtime: Runtime) -> None:
        self.model, self.runtime, self.tokenizer = model, runtime, model.tokenizer
        self.cls: int = self.tokenizer.cls_token_id
        self.sep: int = self.tokenizer.sep_token_id
        self.mask: int = self.tokenizer.mask_token_id
        self.unknown: int = self.tokenizer.unk_token_id
        self.special = frozenset(self.tokenizer.all_special_ids)
        backend = getattr(self.tokenizer, "backend_tokenizer", None)
        self._splits_words = backend is None
        self._marks_starts = backend is not None and type(backend.model).__name__ == "Unigram"
        self.word = cache(self._word)
        self.holds = cache(self._holds)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.model.frozen(self.runtime), self.model.head, self.runtime)

    def encode(self, texts: Sequence[str], *, inside: bool = False) -> list[list[int]]:
        """Token ids. Text that spells a special token, as [MASK] does, reads as unknown.

        With `inside` each text continues another, so SentencePiece adds no ▁ to its start.
        """
        lead = _UNKNOWN if inside and self._marks_starts else ""
        encoded = token_ids(self.tokenizer, [lead + text for text in texts])
        skip = self._lead_length if lead else 0
        return [[self.unknown if i in self.special else i for i in ids[skip:]] for ids in encoded]

    def windows(
        self, targets: Sequence[Target], middles: Sequence[Sequence[int]], size: int
    ) -> list[Query]:
        """For each target, at most `size` tokens with its `middle` in its place, to be read there.

        The two sides are tokenized apart, since pieces can cross a word's boundaries.
        """
        size = min(size, self.model.encoder.max_tokens)
        reach = size * _CHARACTERS_A_TOKEN
        lefts = self.encode([t.passage.text[max(0, t.start - reach) : t.start] for t in targets])
        rights = self.encode([t.passage.text[t.end : t.end + reach] for t in targets], inside=True)
        queries = []
        for left, middle, right in zip(lefts, middles, rights, strict=True):
            room = max(0, size - len(middle) - 2)
            before = min(len(left), max(room // 2, room - len(right)))
            ids = [
                self.cls,
                *left[len(left) - before :],
                *middle,
                *right[: room - before],
                self.sep,
            ]
            queries.append(Query(ids, range(before + 1, before + 1 + len(middle))))
        return queries

    def spelling(self, token_id: int) -> str:
        """An entry's text without its subword mark."""
        token = self._token(token_id)
        return str(self.tokenizer.convert_tokens_to_string([token])).strip().removeprefix("##")

    def _word(self, token_id: int) -> str:
        """The word that an id stands for. What is no word keeps its marks: ##ます, [UNK], ▁."""
        token, spelling = self._token(token_id), self.spelling(token_id)
        # With no MeCab before it, WordPiece also marks whole words, as in この ##システム.
        piece = token.startswith("##") and (self._splits_words or not self.holds(spelling))
        return token if piece or token_id in self.special else spelling or token

    def _token(self, token_id: int) -> str:
        """A model may have more outputs than its vocabulary has entries."""
        return str(self.tokenizer.convert_ids_to_tokens(token_id) or self.tokenizer.unk_token)

    def _holds(self, word: str) -> bool:
        """Whether the word is one entry of the vocabulary."""
        if self.tokenizer.convert_tokens_to_ids(word) not in self.special:
            return True
        readings = (*self.encode([word]), *self.encode([word], inside=True))
        return any(len(ids) == 1 and ids[0] != self.unknown for ids in readings)

    @cached_property
    def _lead_length(self) -> int:
        return len(self.encode([_UNKNOWN])[0])


def reader(name: str) -> Reader:
    """The reader of a model in a folder or on Hugging Face, made once a process."""
    return _reader(load(name), Runtime.current())


_reader = cache(Reader)
