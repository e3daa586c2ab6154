import csv
import json
from dataclasses import replace
from html.parser import HTMLParser
from statistics import mean, stdev

import numpy as np
import pytest

from iikae.analysis.verdict import judge
from iikae.augment.edits import Edit, Variant, splice
from iikae.report.files import write_results
from iikae.report.markdown import summary
from iikae.report.page import in_context

MARKUP = '=1+1"><script>alert(1)</script><img src=x onerror=a>'


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    @property
    def sections(self):
        return [values["id"] for tag, values in self.tags if tag in ("header", "section")]


def plot(folder, name):
    with (folder / "plots" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def marked_up(make_findings):
    return make_findings(
        lambda document: replace(
            document,
            id=MARKUP + document.id,
            text=MARKUP + document.text,
            label=document.label.replace("配送", MARKUP),
        ),
        sizes=[4, 8],
    )


@pytest.fixture(scope="module")
def folder(marked_up, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    write_results(marked_up, folder)
    return folder


def test_the_page_opens_with_the_verdict_and_has_every_section(folder, marked_up):
    page = Page(folder)
    assert " ".join(page.sections) == (
        "verdict failures accuracy gains sizes epochs classes edits candidates overlap audit"
    )
    for sentence in marked_up.verdict.sentences:
        assert sentence.replace("`", "") in page.text


def test_the_page_stands_alone_and_keeps_text_as_text(folder):
    page = Page(folder)
    assert MARKUP in page.text
    assert not {tag for tag, _ in page.tags} & {"script", "link", "iframe"}
    assert {values["href"] for tag, values in page.tags if tag == "a"} <= {
        f"#{section}" for section in page.sections
    }
    pictures = [values for tag, values in page.tags if tag == "img"]
    assert len(pictures) == 7
    assert all(values["src"].startswith("data:image/svg+xml") for values in pictures)
    assert not [name for _, values in page.tags for name in values if name.startswith("on")]


def test_metrics_hold_the_mean_and_spread_over_seeds(folder, marked_up):
    split = marked_up.splits[0]
    labels = np.array(sorted({document.label for document in marked_up.documents}))
    truth = [marked_up.documents[n].label for n in split.test]
    accuracies = [
        np.mean(labels[np.argmax(trial.test, axis=1)] == truth).item()
        for trial in marked_up.trials
        if (trial.classifier, trial.arm, trial.split) == ("finetune", "none", split.name)
    ]
    metrics = json.loads((folder / "metrics.json").read_text())
    cell = metrics["accuracy"]["finetune"]["none"]
    expected = (mean(accuracies), stdev(accuracies), 3)
    assert (cell["mean"], cell["std"], cell["runs"]) == pytest.approx(expected, abs=1e-6)
    assert metrics["accuracy"]["finetune"]["copy"]["runs"] == 2
    assert metrics["failed"] == 1
    assert list(metrics["learning_curve"]["linear"]["none"]) == ["4", "8"]


def test_plots_are_plain_tables_that_run_no_formula(folder):
    assert [row["count"] for row in plot(folder, "overlap")[:3]] == ["13", "33", "34"]
    first = next(row for row in plot(folder, "epochs") if row["arm"] == "none")
    assert (first["epoch"], first["train_loss"]) == ("1", "2.0")  # The mean of 1, 2 and 3.
    assert f"'{MARKUP}" in {row["actual"] for row in plot(folder, "confusion")}
    assert len(plot(folder, "sizes")) == 12


def test_timings_change_no_file(folder, marked_up, tmp_path):
    slower = [trial.model_copy(update={"seconds": 99.0}) for trial in marked_up.trials]
    write_results(replace(marked_up, trials=slower), tmp_path)
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        assert (tmp_path / path.relative_to(folder)).read_bytes() == path.read_bytes()


def test_one_training_is_enough_for_a_report(findings, tmp_path):
    trials = findings.trials[:1]
    verdict = judge(findings.documents, findings.splits, trials, clusters=range(600))
    parts = {"audit": None, "overlap": None, "suggestions": None, "examples": {}}
    write_results(replace(findings, trials=trials, verdict=verdict, **parts), tmp_path)
    assert Page(tmp_path).sections == ["verdict", "accuracy", "classes"]
    assert plot(tmp_path, "gains") == plot(tmp_path, "epochs") == []


def test_a_failure_leaves_earlier_results_whole(findings, tmp_path):
    (tmp_path / "report.html").write_text("earlier")
    (tmp_path / "plots").write_text("a file where the folder belongs")
    with pytest.raises(OSError):
        write_results(findings, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["plots", "report.html"]
    assert (tmp_path / "report.html").read_text() == "earlier"


def test_edits_are_shown_with_their_neighbourhood():
    source = "前" * 100 + "価格" + "中" * 100 + "高い。"
    edits = [Edit(100, 102, "価格", "値段", 1), Edit(202, 204, "高い", "高価だ", 1)]
    between = "中" * 30 + "…" + "中" * 30
    shown = ["…" + "前" * 30, edits[0], between, edits[1], "。"]
    assert list(in_context(source, splice(source, edits))) == shown
    assert list(in_context("同じ", Variant("同じ", ()))) == ["同じ"]
    assert list(in_context("元", Variant("別", ())))[1].new == "別"


def test_the_summary_has_the_tables_and_nothing_from_the_corpus(marked_up):
    text = summary(marked_up)
    assert text.startswith(f"## {marked_up.verdict.headline}")
    sizes = text.split("\n### With ")  # The experiment, then two points of its learning curve.
    assert [part.count("\n| finetune") for part in sizes] == [6, 6, 6]
    assert text.replace("−", "-").isascii()
    assert "script" not in text
