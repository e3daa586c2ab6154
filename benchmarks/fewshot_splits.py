"""The few-shot protocol that iikae and SetFit share. It needs the standard library alone."""

import random
from collections import defaultdict

Pairs = list[tuple[str, str]]


def fewshot_split(pairs: Pairs, seed: int, shots: int = 30, most: int = 900) -> tuple[Pairs, Pairs]:
    """Draw `shots` training texts a class, and up to `most` other texts, balanced by class."""
    classes = defaultdict(list)
    for text, label in sorted(dict(pairs).items()):
        classes[label].append((text, label))
    each = min(most // len(classes), min(map(len, classes.values())) - shots)
    rng = random.Random(seed)
    train, test = [], []
    for _, members in sorted(classes.items()):
        rng.shuffle(members)
        train += members[:shots]
        test += members[shots : shots + each]
    return train, test
