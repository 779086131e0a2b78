"""From rows to decisions: the estimator that encodes, fits, calibrates and decides."""
