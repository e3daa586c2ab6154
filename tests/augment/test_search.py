from dataclasses import dataclass, field

import pytest

from iikae.augment.composition import Composition
from iikae.augment.parts import Candidate, Target
from iikae.augment.passages import Passage, Source
from iikae.config.augment import MethodParams


@dataclass
class TwoWords:
    asked: list[str] = field(default_factory=list)

    def propose(self, targets):
        self.asked += [target.text for target in targets]
        return [[Candidate("甲", 1), Candidate("乙", 1)] for _ in targets]


def asked_and_made(count, edits, **reluctance):
    params, proposer = MethodParams(edits=edits), TwoWords()
    method = Composition(
        params=params,
        targets=lambda passage: (Target(passage, i, i + 1) for i in (0, 2, 4)),
        proposer=proposer,
        reluctance=lambda target: reluctance.get(target.text, 0),
        thrifty=True,
    )
    (variants,) = method.vary([Passage(Source("犬と猫と鳥"), params)], [count])
    return "".join(proposer.asked), len(variants)


@pytest.mark.parametrize(
    ("count", "edits", "reluctance", "asked"),
    [
        (1, 2, {}, "犬猫"),
        (4, 2, {}, "犬猫"),  # Two places of two words make four variants.
        (4, 1, {}, "犬猫"),
        (1, 2, {"犬": 1}, "猫鳥"),
        (1, 3, {"犬": 1}, "猫鳥"),  # A reserve does not fill up the edits.
        (6, 1, {"犬": 1}, "猫鳥犬"),  # It does fill up the variants.
        (1, 2, {"犬": 3, "猫": 1, "鳥": 2}, "猫"),
    ],
)
def test_only_the_places_that_are_needed_are_asked_about(count, edits, reluctance, asked):
    assert asked_and_made(count, edits, **reluctance) == (asked, count)


@pytest.mark.parametrize("reluctance", [0, 1])
def test_many_failures_take_few_rounds(reluctance):
    rounds = []

    class Nothing:
        def propose(self, targets):
            rounds.append(len(targets))
            return [[] for _ in targets]

    params = MethodParams()
    method = Composition(
        params=params,
        targets=lambda passage: (Target(passage, i, i + 1) for i in range(2000)),
        proposer=Nothing(),
        reluctance=lambda _: reluctance,
    )
    assert method.vary([Passage(Source("犬と" * 1000), params)], [1]) == [[]]
    assert sum(rounds) == 2000
    assert len(rounds) < 70
