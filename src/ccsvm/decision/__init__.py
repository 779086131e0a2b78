"""From rows to decisions: one estimator that encodes, fits, calibrates and decides, and its file."""
