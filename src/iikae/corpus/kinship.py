"""Which documents must stay on one side of a split."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from iikae.corpus.document import Document
from iikae.corpus.duplicates import join, near_duplicates, normalise, number

_TEMPLATE_TEXTS = 10


def clusters(documents: Sequence[Document]) -> list[int]:
    """Give one number to documents of one group, and to near duplicates.

    A stock phrase that many authors use would chain their groups into one. Where a chain holds
    over a tenth of the corpus its groups keep their own numbers, and a split leaves out the
    copies that would straddle it.
    """
    if not documents:
        return []
    twins = copies(documents)
    units = number(
        copy if document.group is None else document.group
        for document, copy in zip(documents, twins, strict=True)
    )
    pairs = np.array([(both[0], i) for both in gather(twins) for i in both]).T
    chains = join(np.array(units), pairs[0], pairs[1]).tolist()
    sizes, most = Counter(chains), max(len(documents) // 10, 30)
    return number(
        (chain, unit if sizes[chain] > most else None)
        for chain, unit in zip(chains, units, strict=True)
    )


def copies(documents: Sequence[Document]) -> list[int]:
    """Give one number to near duplicates, or within a template to exact duplicates alone."""
    near = near_duplicates([document.text for document in documents])
    forms = {near[members[0]] for members in templates(documents)}
    return number(
        normalise(document.text) if which in forms else which
        for document, which in zip(documents, near, strict=True)
    )


def templates(documents: Sequence[Document]) -> list[list[int]]:
    """Sets of near duplicates that make up most of a class: one form, filled in many ways.

    No split could keep such a set together and still both train and test on its class.
    """
    totals = Counter(document.label for document in documents)
    found = []
    for members in gather(near_duplicates([document.text for document in documents])):
        if len(members) >= _TEMPLATE_TEXTS:
            held = Counter(documents[i].label for i in members)
            distinct = {normalise(documents[i].text) for i in members}
            if len(distinct) >= _TEMPLATE_TEXTS and any(
                count >= _TEMPLATE_TEXTS and count > 0.8 * totals[label]
                for label, count in held.items()
            ):
                found.append(members)
    return found


def gather(keys: Iterable[Hashable]) -> list[list[int]]:
    """The positions of each value, in order of appearance."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return list(positions.values())
