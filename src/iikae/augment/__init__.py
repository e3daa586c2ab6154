"""Targets → proposers → filters → edits."""
