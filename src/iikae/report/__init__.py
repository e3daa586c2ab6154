"""The HTML report, DVC's metrics and W&B."""
