"""Everything that an experiment found, ready to be reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from iikae.analysis.trials import Trial
from iikae.analysis.verdict import Verdict
from iikae.augment.edits import Variant
from iikae.corpus.document import Document
from iikae.corpus.splits import Split

if TYPE_CHECKING:
    from iikae.analysis.overlap import Overlap
    from iikae.analysis.suggestions import Suggestions
    from iikae.corpus.audit import Audit


@dataclass(frozen=True)
class Findings:
    name: str
    params: dict[str, Any]
    data_hash: str
    flow_run: str | None
    """The Prefect flow run's id or address."""
    documents: Sequence[Document]
    splits: Sequence[Split]
    trials: Sequence[Trial]
    verdict: Verdict
    audit: "Audit | None" = None
    overlap: "Overlap | None" = None
    suggestions: "Suggestions | None" = None
    examples: Mapping[str, Sequence[tuple[str, Variant]]] = field(default_factory=dict)
    """For each arm, some source texts, each with a variant."""
