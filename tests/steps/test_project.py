import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from iikae.config.documents import PRESETS, load_experiment
from tests.projects import Project, rows

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("file", ["問い合わせ 1.csv", "sample.csv"])
def test_dvc_versions_a_users_corpus_and_git_never_sees_it(iikae, tmp_path, file):
    lines = ["問い合わせ一覧", "番号,内容欄,種別", *(",".join(map(str, row)) for row in rows(60))]
    (corpus := tmp_path / file).write_bytes("\r\n".join(lines).encode("cp932"))
    (folder := tmp_path / "mine").mkdir()
    (folder / "notes.txt").write_text("kept")
    columns = ["--text-column", "内容欄", "--label-column", "種別"]
    assert iikae("init", folder, "--corpus", corpus, *columns).status == 0
    params = load_experiment(folder)
    assert (params.corpus.text, params.split.scheme) == (["内容欄"], "auto")
    assert (folder / params.corpus.path).read_bytes() == corpus.read_bytes()
    tracked = Project(folder).call("git", "ls-files").split()
    assert "data.dvc" in tracked
    assert not [name for name in tracked if "data/" in name]
    assert Project(folder).call("git", "status", "--short") == "?? notes.txt\n"


@pytest.mark.parametrize("name", ["params.yaml", ".gitignore", "data"])
def test_init_overwrites_nothing(iikae, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"already holds {name}" in iikae("init", tmp_path).err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_bad_corpus_makes_no_project(iikae, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\n")
    assert iikae("init", tmp_path / "new", "--corpus", tmp_path / "a.csv").status == 2
    assert "save it as a file" in iikae("init", tmp_path / "new", "--corpus", "-").err
    assert not (tmp_path / "new").exists()


def test_a_preset_replaces_only_parameters_that_can_be_had_again(project, iikae):
    assert "--force" in iikae("preset", "paper1").err
    project.commit()
    for preset in ("paper1", "paper2"):
        assert iikae("preset", preset).status == 0
        assert Path("params.yaml").read_bytes() == PRESETS[preset].read_bytes()


def test_the_installed_wheel_makes_a_project_that_dvc_runs(tmp_path, monkeypatch):
    source, site = tmp_path / "source", tmp_path / "site"
    spare = shutil.ignore_patterns(
        ".[!g]*", ".git", "build", "models", "stages", "wandb", "*.egg-info"
    )
    shutil.copytree(ROOT, source, ignore=spare)
    (source / "data/private.csv").write_text("secret")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True
    )
    [wheel] = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    files = (file for file in (source / "src").rglob("iikae/**/*.*") if file.suffix != ".pyc")
    assert {file.relative_to(source / "src").as_posix() for file in files} <= packed
    assert not [name for name in packed if "private" in name]
    subprocess.run([*pip, "install", "--no-deps", "--target", site, wheel], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PATH", f"{site / 'bin'}{os.pathsep}{os.environ['PATH']}")

    assert subprocess.check_output(["iikae", "init", tmp_path / "new"]) == b""
    (project := Project(tmp_path / "new")).without_models()
    project.set("wandb.enabled=false")
    project.call("dvc", "repro")
    assert project.metrics["accuracy"]["linear"]["none"]["mean"] > 0.35
    assert project.call("dvc", "repro").count("didn't change, skipping") == 6

    with (site / "iikae/report/page.py").open("a") as code:
        code.write("# an upgrade\n")
    output = project.call("dvc", "exp", "run", "--temp", "-S", "augment.variants=1")
    assert "Running stage 'corpus'" in output
    assert "train: 1 to do, 1 in the store" in output
    project.call("dvc", "plots", "show")
    versioned = project.call("git", "log", "--all", "--name-only", "--format=").split()
    assert "results/metrics.json" in versioned
    assert not [name for name in versioned if name.startswith("stages") or "report.html" in name]
