"""Recipes, the training loop and saved classifiers."""
