"""From an experiment's result files to tables, figures, verdicts and one report."""
