"""The solver, and the paper's classifiers on top of it."""
