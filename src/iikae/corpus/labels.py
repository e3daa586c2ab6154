"""What is odd about a set of labels."""

from collections import defaultdict
from collections.abc import Iterable

from iikae.corpus.layout import fold

TINY_CLASS = 10
"""A class with fewer texts than this cannot be scored reliably."""


def lookalikes(labels: Iterable[str]) -> list[list[str]]:
    """Sets of labels that differ only in width, case or spaces."""
    spellings = defaultdict(set)
    for label in labels:
        spellings[fold(label)].add(label)
    return sorted(sorted(alike) for alike in spellings.values() if len(alike) > 1)


def describe_lookalikes(alike: Iterable[str]) -> str:
    return (
        f"The labels {' and '.join(map(repr, alike))} differ only in width, case or spaces, and "
        "count as different classes: spell them alike if they are one."
    )


def describe_tiny(label: str, size: int) -> str:
    return (
        f"The class {label!r} has only {size} {'text' if size == 1 else 'texts'}, too few to "
        "score reliably: add texts, or merge it with another."
    )
