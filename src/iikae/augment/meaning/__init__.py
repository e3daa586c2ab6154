"""What words mean: which are synonyms, which are opposites, and which point to a class."""
