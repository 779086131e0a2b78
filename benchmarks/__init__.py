"""Speed measurements against scikit-learn; run `python -m benchmarks --help`."""
