"""How often the verdict calls identical arms different, and how often it finds a planted gain.

    python benchmarks/verdict_simulation.py --experiments 1000

Each experiment draws a new two-class corpus of points, splits it, trains nearest-centroid
classifiers and hands their predictions to `judge`. The arms are equally good by symmetry, but each
sees every text, and every group of texts, through noise of its own, so they disagree on about a
tenth of the texts. Where training sets are resampled that noise also enters the training, which
makes folds depend on each other as real ones do. A seed moves a training's accuracy at random.
"""

import argparse
from dataclasses import dataclass

import numpy as np

from iikae.analysis.trials import Trial
from iikae.analysis.verdict import judge
from iikae.corpus.document import Document
from iikae.corpus.splits import Split

ARMS = ("none", "first", "copy", "second", "third", "fourth")
DIMENSIONS, SIGNAL, VIEW_NOISE, TRAINING_TEXTS = 20, 1.2, 0.4, 60


@dataclass(frozen=True)
class Design:
    name: str
    arms: int = 4
    seeds: int = 1
    repeats: int = 1
    folds: int = 0
    texts: int = 300
    """Test texts, or under cross-validation the whole corpus."""
    group: int = 1
    """Texts in each group of related ones."""
    seed_spread: float = 0.015
    wild_spread: float | None = None
    """The spread over seeds of the arm `first`, if it is unlike the others'."""


DESIGNS = [
    Design("One deterministic training, 2 arms", arms=2),
    Design("One deterministic training, 50 test texts, 2 arms", arms=2, texts=50),
    Design("One deterministic training, groups of 10, 2 arms", arms=2, group=10),
    Design("3 seeds, 2 arms", arms=2, seeds=3),
    Design("3 seeds, 4 arms", seeds=3),
    Design("3 seeds, 4 arms, groups of 10", seeds=3, group=10),
    Design("3 seeds that spread by 5 points, 6 arms", arms=6, seeds=3, seed_spread=0.05),
    Design("3 seeds, 4 arms, of which one spreads by 5 points", seeds=3, wild_spread=0.05),
    Design("5 seeds, 4 arms, 900 test texts", seeds=5, texts=900),
    Design("10 training sets, 4 arms", repeats=10),
    Design("3 training sets × 3 seeds, 2 arms", arms=2, repeats=3, seeds=3),
    Design("2 × 5 folds, 4 arms", repeats=2, folds=5),
    Design("2 × 5 folds, groups of 10, 2 arms", arms=2, repeats=2, folds=5, group=10),
    Design("10 × 5 folds, 100 texts, 2 arms", arms=2, repeats=10, folds=5, texts=100),
]


def draw_splits(design, groups, random):
    splits = []
    for repeat in range(design.repeats):
        if design.folds:
            folds = random.permutation(groups.max() + 1)[groups] % design.folds
            for fold in range(design.folds):
                train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
                sides = tuple(train.tolist()), (), tuple(test.tolist())
                splits.append(Split(f"{repeat}-{fold}", *sides, None, repeat, fold))
        else:
            train = random.choice(range(design.texts, len(groups)), TRAINING_TEXTS, replace=False)
            sides = tuple(train.tolist()), (), tuple(range(design.texts))
            splits.append(Split(f"{repeat}", *sides, None, repeat))
    return splits


def shift(right, amount, random):
    """Mend or spoil answers at random, so that accuracy moves by `amount` on average."""
    movable = right != (amount > 0)
    return right ^ (movable & (random.random(len(right)) * movable.mean() < abs(amount)))


def experiment(design, gain, random):
    """The verdict on one simulated experiment, in which the arm `first` is better by `gain`."""
    count = design.texts + (0 if design.folds else 10 * TRAINING_TEXTS)
    groups, classes = np.arange(count) // design.group, random.integers(2, size=count)

    def noise():
        shared = random.normal(size=(count, DIMENSIONS))[groups] * (2 * classes - 1)[:, None]
        return (random.normal(size=(count, DIMENSIONS)) + shared) / np.sqrt(2)

    points = noise() + np.outer(2 * classes - 1, np.full(DIMENSIONS, SIGNAL / DIMENSIONS**0.5))
    splits, trials = draw_splits(design, groups, random), []
    for arm in ARMS[: design.arms]:
        view = points + VIEW_NOISE * noise()
        planted = gain if arm == "first" else 0
        spread = (arm == "first" and design.wild_spread) or design.seed_spread
        for split in splits:
            train, test = list(split.train), list(split.test)
            seen = (view if len(splits) > 1 else points)[train]
            zero, one = (seen[classes[train] == label].mean(0) for label in (0, 1))
            right = ((view[test] - (zero + one) / 2) @ (one - zero) > 0) == classes[test]
            for seed in range(design.seeds):
                luck = random.normal(0, spread) if design.seeds > 1 else 0
                predicted = shift(right, planted + luck, random) == classes[test]
                trials.append(trial(arm, seed, split, predicted, seeded=design.seeds > 1))
    documents = [Document(str(n), "", str(label)) for n, label in enumerate(classes)]
    return judge(documents, splits, trials, clusters=groups)


def trial(arm, seed, split, predicted, *, seeded):
    return Trial(
        classifier="centroid",
        arm=arm,
        seed=seed,
        split=split.name,
        key="",
        originals=len(split.train),
        added=0,
        seconds=0,
        runtime="",
        history=[],
        validation=[],
        test=np.eye(2)[predicted.astype(int)].tolist(),
        seeded=seeded,
    )


def against_none(verdict):
    return verdict.against(("centroid", "first"), "none")


def power(design, gain, experiments, random):
    planted = (against_none(experiment(design, gain, random)) for _ in range(experiments))
    return np.mean([comparison.outcome == "better" for comparison in planted])


def false_alarms(design, experiments, random):
    """How often any of the identical arms is called different, and the gain said to be visible."""
    verdicts = [experiment(design, 0, random) for _ in range(experiments)]
    alarms = [any(c.outcome in ("better", "worse") for c in v.comparisons) for v in verdicts]
    return np.mean(alarms), np.median([against_none(verdict).detectable for verdict in verdicts])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--designs", type=int, nargs="*", default=range(len(DESIGNS)))
    arguments = parser.parse_args()
    print("| Design | Any false alarm | Could see (points) | Finds that | Finds 10 points |")
    print("|---|---|---|---|---|")
    for design in (DESIGNS[number] for number in arguments.designs):
        random = np.random.default_rng(arguments.seed)
        alarms, claimed = false_alarms(design, arguments.experiments, random)
        found = [power(design, gain, arguments.experiments // 5, random) for gain in (claimed, 0.1)]
        cells = [f"{alarms:.1%}", f"{100 * claimed:.1f}", *(f"{share:.0%}" for share in found)]
        print(f"| {design.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
