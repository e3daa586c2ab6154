"""A saved W&B workspace that compares arms across seeds and experiments."""

import os
from contextlib import suppress

import wandb
import wandb_workspaces.workspaces as views
from wandb_workspaces.reports.v2.interface import BarPlot, LinePlot

from iikae.config.report import WandbParams
from iikae.errors import InputError
from iikae.report.client import QUIET, Server

NAME = "iikae: arms across seeds and experiments"
_VIEW = "nw-iikae-v"
"""W&B's own name for the view. It is fixed, so that saving again replaces the view."""


def save_workspace(params: WandbParams) -> str:
    """Create or replace the project's view, and return its address."""
    os.environ.update(QUIET | {"WANDB_SILENT": "true"})
    try:
        if not wandb.login(prompt=False):
            raise InputError(Server.NOT_LOGGED_IN.advice)
        entity = params.entity or wandb.setup().settings.entity or wandb.Api().default_entity
        if not entity:
            raise InputError("your W&B account has no default team: name one with --entity")
        workspace = views.Workspace(entity=entity, project=params.project)
        workspace._internal_name = _VIEW
        with suppress(ValueError):  # There is no such view yet.
            workspace = views.Workspace.from_url(workspace.url)
        _lay_out(workspace)
        return str(workspace.save().url)  # type: ignore[no-untyped-call]
    except wandb.Error as error:
        raise InputError(
            f"W&B did not save the workspace ({error}): check your login, and that runs have "
            f"been uploaded to the project {params.project}"
        ) from None


def _lay_out(workspace: views.Workspace) -> None:
    """Runs are grouped down to the arm, so each bar, line and band is over seeds and splits."""
    workspace.name = NAME
    workspace.settings = views.WorkspaceSettings(x_axis="epoch", max_runs=50)
    workspace.runset_settings = views.RunsetSettings(
        filters=[views.Metric("JobType") == "train"],
        groupby=[views.Config(key) for key in ("experiment", "data_hash", "classifier", "arm")],
    )
    bars = [
        BarPlot(title=title, metrics=[key], groupby_aggfunc="mean", groupby_rangefunc="stddev")
        for key, title in [
            ("test_accuracy", "Test accuracy"),
            ("test_macro_f1", "Test macro-F1"),
            ("kept_validation_accuracy", "Validation accuracy"),
            ("seconds", "Seconds a training"),
        ]
    ]
    lines = [
        LinePlot(x="epoch", y=[key], groupby_aggfunc="mean", groupby_rangefunc="minmax")
        for key in ("validation_accuracy", "validation_loss", "train_loss")
    ]
    workspace.sections = [
        views.Section(name="Arms", panels=[*bars], is_open=True),
        views.Section(name="Training", panels=[*lines], is_open=True),
    ]
