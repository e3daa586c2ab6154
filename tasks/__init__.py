"""Prefect tasks, one thin wrapper a step."""
