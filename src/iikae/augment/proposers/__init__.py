"""Sources of candidate words, one a file."""
