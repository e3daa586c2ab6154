import csv

import pytest


@pytest.fixture(scope="session")
def enquiries(sample_path):
    """The sample's texts and labels, in shuffled order."""
    with sample_path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]
