"""Small matrices by their determinants: the inverse, and Cramer's rule."""

from __future__ import annotations

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.notation.tree import Exact, Node
from markov_exact.solutions.blocks import Augmented, Block, Steps, equation, equations, joined, say
from markov_exact.solutions.by_hand.elimination import as_column, elimination
from markov_exact.solutions.by_hand.remarks import is_short, nonzero
from markov_exact.solutions.expressions import Name, combination, matrix, value_of
from markov_exact.solutions.settings import Notation


def inversion(
    A: Node, inverse: Matrix, domain: Domain, notation: Notation, *, by_rows: bool
) -> Steps:
    """The working for A⁻¹: a formula up to 2 × 2, cofactors for 3 × 3, or row reduction."""
    M: Matrix = value_of(A)
    n = len(M.labels)
    if n == 1:
        (x,) = M.nonzero()
        yield say("Its inverse is the reciprocal of {}{}.", x, nonzero(x, domain))
    elif not is_short(M.nonzero(), 30):
        return
    elif n == 2:
        yield from _two_by_two(A, M, domain)
    elif n == 3 and not (by_rows and M.is_rational):
        yield from _by_cofactors(A, M, domain)
    else:
        left, right = (M.transposed, inverse.transposed) if notation.by_columns else (M, inverse)
        if steps := elimination(left, Matrix.identity(M.labels), right, domain):
            yield say("To invert it, write $I$ beside it and reduce the left half to $I$:")
            yield from steps


def _two_by_two(A: Node, M: Matrix, domain: Domain) -> Steps:
    s, t = M.labels
    a, b, c, d = M[s, s], M[s, t], M[t, s], M[t, t]
    det = Name("Δ", a * d - b * c)
    yield say("Its determinant is")
    yield equation(det, Exact(a) * d - Exact(b) * c, det.known)
    yield say(
        "Swap the diagonal entries, negate the other two, and divide by {}{}:",
        det,
        nonzero(det.known, domain),
    )
    yield equation(A**-1, 1 / det * matrix(Matrix({s: {s: d, t: -b}, t: {s: -c, t: a}})))


def _cofactors(M: Matrix) -> Matrix:
    """Of a 3 × 3 matrix. Taken cyclically, its minors come with their signs."""
    ring = M.labels * 2
    return Matrix(
        {
            ring[i]: {
                ring[j]: M[ring[i + 1], ring[j + 1]] * M[ring[i + 2], ring[j + 2]]
                - M[ring[i + 1], ring[j + 2]] * M[ring[i + 2], ring[j + 1]]
                for j in range(3)
            }
            for i in range(3)
        }
    )


def _expanded(M: Matrix, cofactors: Matrix) -> tuple[Name, Block]:
    """The determinant, and its expansion along the emptiest row."""
    s = min(M.labels, key=lambda s: len(M.row(s)))
    expansion = combination(M.row(s), cofactors.full_row(s).__getitem__)
    det = Name("Δ", value_of(expansion))
    return det, equation(det, expansion, det.known)


def cramer(x: Name, A: Matrix, b: Vector, domain: Domain) -> list[Block] | None:
    """The working for A x = b in three unknowns, or None where it is too much for paper."""
    if len(A.labels) != 3 or not is_short([*A.nonzero(), *b.values()], 40):
        return None
    cofactors = _cofactors(A)
    det, expansion = _expanded(A, cofactors)
    unknowns = joined([x.at(t) for t in A.columns])
    numerators = {t: combination(b, cofactors.column(t).__getitem__) for t in A.columns}
    return [
        say("Move the unknowns to the left, in the order {}. The augmented matrix is", unknowns),
        Augmented(A, as_column(b), as_column({t: x.known[t] for t in A.columns})),
        say("Use Cramer's rule. Expanded by cofactors, the determinant of the left part is"),
        expansion,
        say(
            "For each unknown, put the last column in place of its own, expand along that column, "
            "and divide by {}{}:",
            det,
            nonzero(det.known, domain),
        ),
        equations(equation(x.at(t), 1 / det * numerator) for t, numerator in numerators.items()),
    ]


def _by_cofactors(A: Node, M: Matrix, domain: Domain) -> Steps:
    cofactors = _cofactors(M)
    det, expansion = _expanded(M, cofactors)
    yield say("Expanded by cofactors, its determinant is")
    yield expansion
    yield say(
        "The inverse is the transposed matrix of cofactors divided by {}{}:",
        det,
        nonzero(det.known, domain),
    )
    yield equation(A**-1, 1 / det * matrix(cofactors.transposed))
