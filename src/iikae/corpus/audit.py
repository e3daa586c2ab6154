"""What is wrong with a corpus: duplicates, doubtful labels, imbalance and leaks."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from iikae.corpus.boilerplate import Leak, find_boilerplate, find_giveaways, strip_boilerplate
from iikae.corpus.document import Document
from iikae.corpus.duplicates import near_duplicates
from iikae.corpus.kinship import copies, gather
from iikae.corpus.labels import TINY_CLASS, describe_lookalikes, describe_tiny, lookalikes
from iikae.corpus.suspects import doubt_labels

_EXCERPT_LENGTH = 100
_IMBALANCED = 3


class Excerpt(BaseModel, frozen=True):
    id: str
    label: str | None
    text: str
    """The start of the text, on one line."""


class Suspect(Excerpt, frozen=True):
    likelier: str
    probability: float
    """That the given label is wrong."""


class Audit(BaseModel, frozen=True):
    """Lists are whole and ordered by importance: show the first few."""

    texts: int
    classes: dict[str, int]
    """Texts a label, largest first."""
    imbalance: float
    """The largest class's size over the smallest's."""
    tiny_classes: list[str]
    lookalike_labels: list[list[str]]
    exact_duplicates: list[list[Excerpt]]
    near_duplicates: list[list[Excerpt]]
    """Sets of similar texts that are not all the same."""
    conflicts: list[list[Excerpt]]
    """Sets of exact or near duplicates with more than one label."""
    suspects: list[Suspect]
    """Texts whose label has at least one chance in four of being wrong."""
    boilerplate: list[Leak]
    texts_with_boilerplate: int
    giveaways: list[Leak]
    """Words that all but name a class, also once the boilerplate is stripped."""

    @property
    def sentences(self) -> list[str]:
        """The findings in plain words. They name labels, and quote no text."""
        unlabelled = self.texts - sum(self.classes.values())
        wrong = sum(suspect.probability > 0.5 for suspect in self.suspects)
        counted = [
            (unlabelled, "text has|texts have", "no label"),
            (len(self.exact_duplicates), "text occurs|texts occur", "more than once"),
            (len(self.near_duplicates), "set of texts is|sets of texts are", "nearly the same"),
            (
                len(self.conflicts),
                "set of duplicates has|sets of duplicates have",
                "two labels or more",
            ),
            (wrong, "label is|labels are", "probably wrong"),
            (len(self.suspects) - wrong, "label is|labels are", "worth a second look"),
            (
                self.texts_with_boilerplate,
                "text holds|texts hold",
                "boilerplate that gives the label away: corpus.strip_boilerplate removes it",
            ),
            (len(self.giveaways), "word all but names|words all but name", "a class"),
        ]
        sentences = [
            f"{count:,} {subject.split('|')[count > 1]} {rest}."
            for count, subject, rest in counted
            if count
        ]
        if self.imbalance >= _IMBALANCED:
            sentences.append(
                f"The classes are imbalanced: the largest is {self.imbalance:.1f} times the "
                "smallest, so judge by macro-F1 rather than accuracy."
            )
        if len(self.tiny_classes) > 5:
            sentences.append(f"{len(self.tiny_classes):,} classes have under {TINY_CLASS} texts.")
        else:
            sentences += [describe_tiny(name, self.classes[name]) for name in self.tiny_classes]
        sentences += map(describe_lookalikes, self.lookalike_labels)
        return sentences or ["No duplicates, doubtful labels, imbalance or boilerplate found."]


def audit(documents: Sequence[Document]) -> Audit:
    texts = [document.text for document in documents]
    sizes = Counter(document.label for document in documents if document.label is not None)
    boilerplate = find_boilerplate(documents)
    near = [held for held in gather(near_duplicates(texts)) if len({texts[i] for i in held}) > 1]
    conflicts = [
        held
        for held in gather(copies(documents))
        if len({documents[i].label for i in held} - {None}) > 1
    ]
    suspects = [
        Suspect(**dict(_excerpt(documents[i])), likelier=likelier, probability=round(chance, 3))
        for i, likelier, chance in doubt_labels(documents)
    ]
    stripped = strip_boilerplate(documents, boilerplate)
    return Audit(
        texts=len(documents),
        classes=dict(sorted(sizes.items(), key=lambda item: (-item[1], item[0]))),
        imbalance=max(sizes.values(), default=1) / min(sizes.values(), default=1),
        tiny_classes=sorted(label for label, size in sizes.items() if size < TINY_CLASS),
        lookalike_labels=lookalikes(sizes),
        exact_duplicates=_sets(documents, gather(texts)),
        near_duplicates=_sets(documents, near),
        conflicts=_sets(documents, conflicts),
        suspects=suspects,
        boilerplate=boilerplate,
        texts_with_boilerplate=sum(a.text != b for a, b in zip(stripped, texts, strict=True)),
        giveaways=find_giveaways(documents, [document.text for document in stripped]),
    )


def _sets(documents: Sequence[Document], sets: list[list[int]]) -> list[list[Excerpt]]:
    repeated = sorted((held for held in sets if len(held) > 1), key=len, reverse=True)
    return [[_excerpt(documents[i]) for i in held] for held in repeated]


def _excerpt(document: Document) -> Excerpt:
    more = "…" if len(document.text) > _EXCERPT_LENGTH else ""
    text = " ".join(document.text[:_EXCERPT_LENGTH].split()) + more
    return Excerpt(id=document.id, label=document.label, text=text)
