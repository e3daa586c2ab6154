"""nlpaug and daaja behind one interface, made to run on current transformers.

pip install nlpaug==1.1.11 && pip install --no-deps daaja==0.0.8
"""

import random
import sys
from collections.abc import Sequence
from difflib import SequenceMatcher
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from iikae.augment.edits import Edit
from iikae.pretrained.checkpoints import locate


class Nlpaug:
    """`ContextualWordEmbsAug`, asked for `edits` substitutions a text."""

    def __init__(self, model: str, edits: int, batch_size: int = 1) -> None:
        from nlpaug.augmenter.word import ContextualWordEmbsAug
        from nlpaug.model.lang_models import Bert

        # It calls private methods that tokenizers no longer have.
        Bert.token2id = lambda self, token: self.tokenizer.convert_tokens_to_ids(token)
        Bert.id2token = lambda self, index: self.tokenizer.convert_ids_to_tokens(int(index))
        # aug_min is also a least token length, so the number of edits is set through aug_max.
        self._augmenter = ContextualWordEmbsAug(
            str(locate(model).folder),
            model_type="bert",
            aug_p=1.0,
            aug_max=edits,
            batch_size=batch_size,
            force_reload=True,
        )
        self.masks = 0
        """How many masks the model has really scored."""
        predict = self._augmenter.model.predict

        def counted(texts, **options):
            self.masks += len(texts)
            return predict(texts, **options)

        self._augmenter.model.predict = counted

    def augment(self, texts: Sequence[str], seed: int = 0) -> list[str]:
        _seed(seed)
        return self._augmenter.augment(list(texts))


class Daaja:
    """`ContextualAugmentor`, asked for `edits` substitutions a text. It fails past 512 tokens."""

    def __init__(self, model: str, edits: int) -> None:
        # Importing daaja's other augmentors downloads files, so their package is left empty.
        package = ModuleType("daaja.augmentors.sentence")
        package.__path__ = [str(Path(find_spec("daaja").origin).parent / "augmentors/sentence")]
        sys.modules[package.__name__] = package
        module = import_module("daaja.augmentors.sentence.contextual_augmentor")
        self._augmenter = module.ContextualAugmentor(1.0, edits, str(locate(model).folder))
        self.masks = 0
        self._augmenter.pipeline.model.register_forward_hook(self._count)

    def _count(self, *_) -> None:
        self.masks += 1

    def augment(self, texts: Sequence[str], seed: int = 0) -> list[str]:
        _seed(seed)
        return [self._augmenter.augment(text) for text in texts]


def edits_between(source: str, output: str) -> list[Edit]:
    """The differences, forgiving the spaces and the ## that peers scatter over their output."""
    offsets = [offset for offset, character in enumerate(source) if not character.isspace()]
    old, new = "".join(source.split()), "".join(output.replace("##", "").split())
    offsets.append(len(source))
    edits = []
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            start = offsets[i]
            end = offsets[j - 1] + 1 if j > i else start
            edits.append(Edit(start, end, source[start:end], new[k:m], 0.0))
    return edits


def _seed(seed: int) -> None:
    import numpy as np
    import torch

    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
