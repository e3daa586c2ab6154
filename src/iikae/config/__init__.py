"""Typed parameters and presets."""
