"""Times exact solves beside other exact solvers: `python -m benchmarks --help`."""
