"""The words that masked LMs find most probable at a target."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from iikae.augment.parts import Candidate, Target
from iikae.augment.reader import Reader

USUAL_WINDOW = 48


@dataclass(frozen=True)
class MaskedLM:
    """Pools each model's `top` words. A word's score is its mean probability over the models."""

    readers: Sequence[Reader]
    top: int
    window: int
    masked: bool = True
    """Otherwise the word stays in place, which takes a word that is one token of the model."""

    def propose(self, targets: Sequence[Target]) -> list[list[Candidate]]:
        pools: list[dict[str, float]] = [defaultdict(float) for _ in targets]
        for reader in self.readers:
            if self.masked:
                middles = [[reader.mask]] * len(targets)
            else:
                middles = reader.encode([target.text for target in targets], inside=True)
            asked = [
                i for i, ids in enumerate(middles) if len(ids) == 1 and ids != [reader.unknown]
            ]
            queries = reader.windows(
                [targets[i] for i in asked], [middles[i] for i in asked], self.window
            )
            for index, best in zip(asked, reader.scorer.top(queries, self.top), strict=True):
                for token_id, probability in best:
                    pools[index][reader.word(token_id)] += probability / len(self.readers)
        return [
            [Candidate(*entry) for entry in sorted(pool.items(), key=lambda entry: -entry[1])]
            for pool in pools
        ]
