"""What words mean: which are synonyms, which fit a context, and which carry a label."""
