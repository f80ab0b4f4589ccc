"""Solving as a person would on paper. This is a second solver, apart from the one in `algebra`.

Each function takes the true solution in a `Name` and yields equations about it, so a slip in the
working is an equation that does not hold.
"""
