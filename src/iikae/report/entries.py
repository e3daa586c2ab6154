"""The W&B runs of an experiment, as plain data. All that ever leaves the machine is made here."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from iikae.analysis.runs import Answers, Run, mark
from iikae.analysis.scores import score_runs
from iikae.config.report import WandbParams
from iikae.pretrained.checkpoints import digest
from iikae.report.findings import Findings
from iikae.report.ledger import Entry, Table
from iikae.report.metrics import metrics
from iikae.report.page import render
from iikae.report.plots import PLOTS
from iikae.report.privacy import flat_config


def entries(findings: Findings, params: WandbParams, model: Path | None) -> list[Entry]:
    """A run for each training that ended well, a summary run, and one for the model if asked."""
    base = Entry(
        id=_digest(params.entity, params.project, findings.name),
        name="",
        job_type="",
        project=params.project,
        entity=params.entity,
        group=findings.name,
        config=flat_config(findings.params, send_text=params.send_text)
        | {"experiment": findings.name, "data_hash": findings.data_hash},
    )
    answers = Answers.of(findings.documents)
    runs = mark(findings.trials, findings.splits, answers)
    made = [_training(base, run, answers.labels, len(findings.documents)) for run in runs]
    made.append(_summary(base, findings, send_text=params.send_text))
    if params.send_model and model:
        made.append(_model(base, model))
    # The flow run is new each night, so it joins the config only now that the ids are fixed.
    return [replace(e, config=e.config | {"flow_run": findings.flow_run}) for e in made]


def _digest(*parts: Any) -> str:
    return sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def _training(base: Entry, run: Run, labels: Sequence[str], texts: int) -> Entry:
    trial = run.trial
    identity = trial.model_dump(include={"classifier", "arm", "seed", "split", "key"})
    summary = trial.model_dump(include={"originals", "added", "seconds"}) | {
        "test_accuracy": run.accuracy,
        "test_macro_f1": score_runs([run], labels, range(texts)).macro_f1,
        "kept_validation_accuracy": run.validation_accuracy,
    }
    return replace(
        base,
        id=_digest(base.id, identity),
        name=f"{trial.classifier} / {trial.arm} / {trial.split} / seed {trial.seed}",
        job_type="train" if run.split.size is None else "curve",
        config=base.config | identity | {"runtime": trial.runtime, "size": run.split.size},
        history=[_present(asdict(epoch)) for epoch in trial.history],
        summary=_present(summary),
    )


def _present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _summary(base: Entry, findings: Findings, *, send_text: bool) -> Entry:
    verdict = findings.verdict
    figures = flat_config(metrics(verdict), send_text=True)
    summary = figures | {"headline": verdict.headline, "verdict": " ".join(verdict.sentences)}
    tables = _public_tables(findings, send_text=send_text)
    if send_text:
        tables |= {"mistakes": list(_mistakes(findings)), "edits": list(_edits(findings))}
    return replace(
        base,
        id=_digest(
            base.id, base.config, sorted(t.key for t in findings.trials), figures, send_text
        ),
        name=f"{findings.name} / summary / data {findings.data_hash[:8]}",
        job_type="summary",
        summary=summary,
        tables={name: rows for name, rows in tables.items() if rows},
        page=render(findings) if send_text else None,
    )


def _public_tables(findings: Findings, *, send_text: bool) -> dict[str, Table]:
    chosen = findings.verdict.chosen
    names = [
        score.label if send_text else f"class {number}"
        for number, score in enumerate(chosen.classes, 1)
    ]
    return {
        name: PLOTS[name].rows(findings) for name in ("accuracy", "gains", "sizes", "overlap")
    } | {
        "classes": [
            score.model_dump() | {"label": name}
            for name, score in zip(names, chosen.classes, strict=True)
        ],
        "confusion": [
            {"actual": actual, "predicted": predicted, "count": count}
            for actual, counts in zip(names, chosen.confusion, strict=True)
            for predicted, count in zip(names, counts, strict=True)
            if count
        ],
        # An error message may quote a path or a text.
        "failures": [
            failure.model_dump(exclude=None if send_text else {"error"})
            for failure in findings.verdict.failures
        ],
    }


def _mistakes(findings: Findings) -> Iterator[dict[str, Any]]:
    for mistake in findings.verdict.mistakes:
        document = findings.documents[mistake.document]
        row = {"id": document.id, "text": document.text, "label": document.label}
        yield row | mistake.model_dump(exclude={"document"})


def _edits(findings: Findings) -> Iterator[dict[str, Any]]:
    for arm, examples in findings.examples.items():
        for source, variant in examples:
            edits = ", ".join(f"{edit.old} → {edit.new}" for edit in variant.edits)
            yield {"arm": arm, "source": source, "variant": variant.text, "edits": edits}


def _model(base: Entry, folder: Path) -> Entry:
    return replace(
        base,
        id=_digest(base.id, digest(sorted(folder.iterdir()))),
        name=f"{base.group} / model",
        job_type="model",
        model=str(folder.resolve()),
    )
