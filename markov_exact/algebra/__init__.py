"""Exact scalars, labelled matrices, linear solves and signs. The only user of FLINT."""
