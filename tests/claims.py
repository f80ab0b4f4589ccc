"""Whether what a worked solution asserts is true."""

from itertools import pairwise
from math import isclose

from markov_exact.algebra.entries import to_float
from markov_exact.solutions.blocks import Augmented
from markov_exact.solutions.expressions import same, value_of

SIGNS = {"<": {-1}, "≤": {-1, 0}, ">": {1}, "≥": {0, 1}}


def holds(claim, domain):
    if isinstance(claim, Augmented):
        return claim.A @ claim.X == claim.B
    pairs = pairwise(value_of(side) for side in claim.sides)
    if claim.is_near:
        floats = ((to_float(a), to_float(b)) for a, b in pairs)
        signs = {0 if isclose(a, b, abs_tol=1e-12) else (a > b) - (a < b) for a, b in floats}
        return signs <= SIGNS.get(claim.relation, {0})
    if claim.relation not in SIGNS:  # sides that are written rounded still have exact values
        return all(same(a, b) == (claim.relation != "≠") for a, b in pairs)
    return all(set(domain.signs(a - b)) <= SIGNS[claim.relation] for a, b in pairs)
