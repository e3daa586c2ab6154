"""Model overlap, statistics and word maps."""
