"""Words with offsets, inflection and sentences."""
