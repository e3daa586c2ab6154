import subprocess
from pathlib import Path

from iikae.config.base import MINILM


def test_the_flow_shares_the_store_and_prints_no_traceback(project):
    project.without_models()
    metrics, trained = project.run(), project.entries()
    Path("results/metrics.json").unlink()
    project.set("wandb.enabled=true")
    output = project.call("iikae", "run")
    assert (project.metrics, project.entries()) == (metrics, trained)
    assert "Traceback" not in output
    assert len(list(Path("wandb").glob("offline-run-*"))) == 3

    failed = subprocess.run(["iikae", "run", "--set", "split={train: 99}"], capture_output=True)
    assert (failed.returncode, len(failed.stderr.splitlines())) == (2, 1)
    assert project.metrics == metrics


def test_a_real_model_learns_the_sample(project, sample_path):
    project.set(
        f"corpus.path={sample_path}",
        "split={train: 16, validation: 6, test: 30}",
        "overlap.models=[]",
        "augment.arms={none: {method: none}}",
        f"train={{seeds: 1, classifiers: {{real: {{recipe: finetune, model: {MINILM}}}}}}}",
        "train.classifiers.real.layers=2",
        "train.classifiers.real.epochs=1",
    )
    assert project.run()["accuracy"]["real"]["none"]["mean"] > 0.45


def test_commands_that_need_a_server_say_so(project, iikae):
    assert "no Prefect server is set" in iikae("deploy").err
    assert "is no schedule" in iikae("deploy", "--cron", "nightly").err
