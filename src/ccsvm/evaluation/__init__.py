"""The stages of the benchmark, as functions that the workflow's rules call."""
