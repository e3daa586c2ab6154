"""Documents: reading, writing, splitting and auditing them."""
