"""Each method is judged by the residual, worked out entry by entry, and by Leibniz's formula."""

import random
import subprocess
import sys
from functools import partial
from itertools import combinations, permutations
from math import prod

import pytest
from flint import fmpq_mat, fmpz
from hypothesis import given
from hypothesis import strategies as st

from markov_exact.algebra import integers
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.linear import (
    blocks,
    characteristic_polynomial,
    determinant,
    elimination,
    inverse,
    inverse_diagonal,
    rational_reconstruction,
    resolvent,
    solve,
    symbolic,
)
from markov_exact.algebra.matrices import IdentityMinus, Matrix, Vector
from markov_exact.algebra.rings import Generator
from markov_exact.algebra.scalars import ONE, ZERO, Rational, RationalFunction, generated_by, symbol
from markov_exact.errors import LimitError, SingularError

p, q, r, gamma = map(symbol, ["p", "q", "r", "gamma"])
root = generated_by(Generator("root", prime=2, order=2))
e = generated_by(Generator("exp"))

FRACTIONS = [ZERO, ZERO, ONE, -ONE, ONE / 2, ONE / 3, Rational(-7, 5), Rational(1, 10**30)]
KINDS = [
    FRACTIONS,
    [ZERO, ZERO, ONE],
    [*FRACTIONS, p, 1 - p, p / 3 - ONE / 2, -40 * p**2],
    [ZERO, ZERO, ONE / 2, p, q, 1 - p - q, gamma],
    [ZERO, ZERO, ONE, p / (2 * p + 3 * q), 1 / (1 + p), q / 7],
    [ZERO, ONE, 2 * ONE, root, root / 2, 1 / e**2],
]
DISCOUNTS = [None, ONE, ZERO, Rational(9, 10), gamma, gamma, 1 / (1 + r), 1 - p, root, r / 2]


@st.composite
def matrices(draw, n, m):
    entries = st.sampled_from(draw(st.sampled_from(KINDS)))
    return Matrix({i: {j: draw(entries) for j in range(m)} for i in range(n)}, range(m))


@st.composite
def systems(draw):
    n = draw(st.sampled_from([4, 3, 2, 1, 0]))
    P, discount = draw(matrices(n, n)), draw(st.sampled_from(DISCOUNTS))
    A = P if discount is None else IdentityMinus(P, discount)
    return A, draw(matrices(n, draw(st.integers(0, 3))))


def entry(A, s, t):
    return int(s == t) - A.gamma * A.P[s, t] if isinstance(A, IdentityMinus) else A[s, t]


def leibniz(A, n):
    return sum(
        (-ONE) ** sum(a > b for a, b in combinations(order, 2))
        * prod(entry(A, i, j) for i, j in enumerate(order))
        for order in permutations(range(n))
    )


def assert_solves(A, x, b):
    P = A.P if isinstance(A, IdentityMinus) else A
    for s, row in P.rows():
        product = sum((y * x[t] for t, y in row.items()), ZERO)
        assert (product if P is A else x[s] - A.gamma * product) == b[s]
    for y in x.values():
        if isinstance(y, RationalFunction):
            assert y.num.gcd(y.den).is_one()
            assert y.den.leading_coefficient() == 1


@pytest.fixture(params=["elimination", "resolvent"])
def method(request, monkeypatch):
    monkeypatch.setattr(symbolic, "thin_order", lambda *_: None)
    monkeypatch.setattr(
        symbolic._Packed, "is_quicker_than", lambda *_: request.param == "resolvent"
    )


@given(systems())
def test_the_residual_is_zero_or_the_determinant_is(method, system):
    A, B = system
    expected = leibniz(A, len(B.labels))
    assert determinant(A) == expected
    if not expected:
        with pytest.raises(SingularError):
            solve(A, B)
        return
    X = solve(A, B)
    for c in B.columns:
        assert_solves(A, X.column(c), B.column(c))
        assert solve(A, B.column(c)) == X.column(c)


@given(st.integers(0, 4).flatmap(lambda n: matrices(n, n)))
def test_the_characteristic_polynomial_is_the_determinant_of_x_minus_p(method, P):
    coefficients, n = characteristic_polynomial(P), len(P.labels)
    assert len(coefficients) == n + 1
    expected = leibniz(Matrix.identity(P.labels) * r - P, n)
    assert sum(c * r**k for k, c in enumerate(coefficients)) == expected


def test_a_determinant_that_vanishes_only_by_the_square_of_a_root(method):
    A = Matrix({0: {0: root, 1: ONE}, 1: {0: 2 * ONE, 1: root}})
    with pytest.raises(SingularError):
        solve(A, Vector({0: ONE, 1: ONE}))
    cycle = Matrix({0: {0: root, 1: ONE}, 1: {1: root, 2: ONE}, 2: {2: ONE, 0: -2 * ONE}})
    with pytest.raises(SingularError):
        solve(cycle, Vector.constant(range(3), ONE))
    # Here that minor is only a pivot on the way.
    A = Matrix({0: A.row(0), 1: {**A.row(1), 2: ONE}, 2: {1: ONE, 2: ONE}})
    b = Vector({0: ONE, 1: p, 2: ONE})
    assert_solves(A, solve(A, b), b)


@pytest.mark.parametrize("columns", ["xy", "ba"])
def test_the_answer_is_labelled_by_the_columns(columns):
    x, y = columns
    A = Matrix({"a": {y: 2 * ONE}, "b": {x: ONE, y: ONE}}, columns)
    solution = solve(A, Vector({"b": 5 * ONE, "a": 4 * ONE}))
    assert list(solution.items()) == [(x, 3), (y, 2)]
    assert determinant(A) == -2


def walk(successors, weight):
    rows = {s: {t: weight(s, t) for t in targets} for s, targets in enumerate(successors)}
    return Matrix(
        {s: {t: ONE * w / sum(row.values()) for t, w in row.items()} for s, row in rows.items()}
    )


def grid(k):
    moves = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    return [
        sorted({(y + a) * k + x + b for a, b in moves if 0 <= y + a < k and 0 <= x + b < k})
        for y in range(k)
        for x in range(k)
    ]


def shape(name, n):
    rng = random.Random(n)
    return {
        "dense": [range(n)] * n,
        "path": [range(max(i - 1, 0), min(i + 2, n)) for i in range(n)],
        "ring": [[(i - 1) % n, (i + 1) % n] for i in range(n)],
        "tree": [[j for j in ((i - 1) // 2, 2 * i + 1, 2 * i + 2) if 0 <= j < n] for i in range(n)],
        "grid": grid(round(n**0.5)),
        "random": [rng.sample(range(n), 3) for _ in range(n)],
        "blocks": [range(i // 4 * 4, min(i // 4 * 4 + 5 + i // 4 % 4, n)) for i in range(n)],
    }[name]


SHAPES = ["path", "ring", "tree", "grid", "random", "blocks"]


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("name", SHAPES)
def test_large_rational_systems(name, turned):
    rng = random.Random(1)
    P = walk(shape(name, 196), lambda s, t: rng.randint(1, 9))
    A = IdentityMinus(P.transposed if turned else P, Rational(9, 10))
    B = Matrix({s: {0: Rational(s - 50, 1 + s % 7), 1: ONE * (s == 3)} for s in P.labels}, [0, 1])
    X = solve(A, B)
    for c in B.columns:
        assert_solves(A, X.column(c), B.column(c))


def test_reconstructed_unknowns_are_completed_and_checked_against_every_equation():
    system = rational_reconstruction._System([{0: 3, 1: -2}, {0: 1, 1: 4, 2: -7}, {1: 2, 2: 7}])
    b = list(map(fmpz, [2, 2, 2]))  # x = (1, 1/2, 1/7)
    assert system.seeds == [0]
    assert system.completed(b, [fmpz(1)], fmpz(1)) == ([14, 7, 2], 14)
    assert system.completed(b, [fmpz(2)], fmpz(1)) is None


@pytest.mark.parametrize("name", ["path", "ring", "grid"])
@pytest.mark.parametrize("b", [ZERO, ONE])
def test_large_singular_systems(name, b):
    P = walk(shape(name, 196), lambda s, t: 1 + (s + 2 * t) % 5)
    assert determinant(IdentityMinus(P)) == 0
    with pytest.raises(SingularError):
        solve(IdentityMinus(P), Vector.constant(P.labels, b))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("name", ["dense", *SHAPES])
@pytest.mark.parametrize("kind", ["discount", "both", "entries"])
def test_larger_symbolic_systems(name, kind, turned):
    n, rng = 9, random.Random(2)
    P, other = (walk(shape(name, n), lambda s, t: rng.randint(1, 9)) for _ in range(2))
    if kind != "discount":
        P = P * p + other * (1 - p)
    A = IdentityMinus(P.transposed if turned else P, ONE / 2 if kind == "entries" else gamma)
    b = Vector({s: s + q * (s % 2) for s in P.labels})
    assert_solves(A, solve(A, b), b)


def test_primes_fit_a_word_of_32_bits(monkeypatch):
    moduli, nmod_mat = [], resolvent.nmod_mat
    monkeypatch.setattr(integers, "PRIME_BITS", 30)
    monkeypatch.setattr(resolvent, "nmod_mat", lambda A, p: moduli.append(p) or nmod_mat(A, p))
    A = IdentityMinus(walk(shape("dense", 12), lambda s, t: 1 + (s * t + t) ** 3 % 1000), gamma)
    assert_solves(A, solve(A, A.P.column(0)), A.P.column(0))
    assert 2**29 < min(moduli) < max(moduli) < 2**31


@pytest.mark.parametrize("weight", [ONE / 3, p])
@pytest.mark.parametrize("change", [None, "entry", "target", "side"])
def test_blocks_that_repeat_or_nearly_do(weight, change):
    """Pairs of states, each of which leads to the same end."""
    rows = {"end": {}, "other": {}}
    for k in range(4):
        stay = weight / 2 if (change, k) == ("entry", 2) else weight
        out = "other" if (change, k) == ("target", 2) else "end"
        rows |= {(k, 0): {(k, 1): stay, out: weight}, (k, 1): {(k, 0): weight}}
    A = IdentityMinus(Matrix(rows))
    b = Vector.constant(rows, ONE) + Vector({"other": q, (2, 1): q * (change == "side")}).on(rows)
    assert_solves(A, solve(A, b), b)


@pytest.mark.parametrize("change", [None, "entry", "target", "side"])
def test_rows_that_repeat_or_nearly_do(change):
    rows = {"end": {}, "other": {}} | {k: {"end": p, "other": q} for k in range(4)}
    rows[2] = {"entry": {"end": q, "other": p}, "target": {3: p, "other": q}}.get(change, rows[2])
    b = dict.fromkeys(rows, ONE) | {"other": r, 2: r if change == "side" else ONE}
    A = IdentityMinus(Matrix(rows), gamma)
    assert_solves(A, solve(A, Vector(b)), Vector(b))


def test_gamblers_ruin_with_a_strong_bias_has_the_textbook_answer():
    n, up = 300, Rational(1, 100)
    Q = Matrix(
        {i: {j: x for j, x in [(i - 1, 1 - up), (i + 1, up)] if 0 < j < n} for i in range(1, n)}
    )
    wins = solve(IdentityMinus(Q), Vector({n - 1: up}).on(Q.labels))
    assert all(wins[i] == Rational(99**i - 1, 99**n - 1) for i in Q.labels)


@pytest.mark.parametrize("dense", [True, False])
def test_a_symbol_in_every_entry_is_refused(dense, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BITS", 2**26)  # to spare the test a few seconds
    n = 30
    P = Matrix(
        {i: {j: symbol(f"p{i}_{j}") for j in range(0 if dense else i + 1, n)} for i in range(n)}
    )
    with pytest.raises(LimitError, match="symbols values"):
        solve(IdentityMinus(P, gamma), Vector.constant(P.labels, ONE))


def test_a_textbook_system_loads_neither_numpy_nor_scipy():
    program = """
import sys
from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import IdentityMinus, Matrix
from markov_exact.algebra.scalars import ONE, symbol
P = Matrix({i: {(i + k) % 30: ONE / 3 for k in (1, 5, 11)} for i in range(30)})
for discount in (ONE / 2, symbol("g")):
    solve(IdentityMinus(P, discount), P.column(0))
assert not {"numpy", "scipy", "sympy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("name", ["path", "grid"])
def test_a_large_determinant_is_the_dense_one(name):
    A = IdentityMinus(walk(shape(name, 81), lambda s, t: 1 + (s + 2 * t) % 5), ONE / 2)
    assert (
        determinant(A) == fmpq_mat([[entry(A, s, t) for t in range(81)] for s in range(81)]).det()
    )


def test_a_small_block_with_very_long_sides():
    rng, states = random.Random(1), range(6)
    P = Matrix({s: {(s + 1) % 6: ONE / 3, (s + 3) % 6: ONE * 2 / 3} for s in states})
    b = Vector({s: Rational(rng.getrandbits(2000), 3**900 + s) for s in states})
    A = IdentityMinus(P, Rational(9, 10))
    assert_solves(A, solve(A, b), b)
    with pytest.raises(SingularError):
        solve(IdentityMinus(P), b)


def test_symbols_on_the_right_alone_leave_a_rational_system():
    A = IdentityMinus(walk(grid(13), lambda s, t: 1 + (s + 2 * t) % 5), ONE / 2)
    b = Vector({s: [p, root, 1 / (1 + q), ZERO][s % 4] for s in A.P.labels})
    assert_solves(A, solve(A, b), b)


@given(st.data(), st.sampled_from([ONE, ONE / 2, gamma]), st.booleans())
def test_the_diagonal_of_an_inverse_is_a_quotient_of_minors(data, discount, is_path):
    n = data.draw(st.integers(1, 4))
    P = data.draw(matrices(n, n))
    if is_path:
        P = Matrix({i: {j: P[i, j] or ONE for j in range(n) if abs(i - j) < 2} for i in range(n)})
    A = IdentityMinus(P, discount)
    if not (whole := leibniz(A, n)):
        with pytest.raises(SingularError):
            inverse_diagonal(A)
        return
    for i, x in inverse_diagonal(A).items():
        without = Matrix({s: {} if s == i else P.row(s) for s in range(n)})
        assert x * whole == leibniz(IdentityMinus(without, discount), n)


def test_the_inverse_of_a_dense_block_of_long_fractions_is_refused_before_the_work():
    rng, n = random.Random(1), 100
    P = Matrix({s: {t: Rational(rng.getrandbits(900), 3**600) for t in range(n)} for s in range(n)})
    with pytest.raises(LimitError):
        solve(IdentityMinus(P), Matrix.identity(range(n)))


def _walk(n, up, down):
    return Matrix(
        {i: {j: x for j, x in ((i - 1, down), (i + 1, up)) if 0 <= j < n} for i in range(n)}
    )


@pytest.mark.parametrize("limit", ["MAX_BITS", "MAX_FORMULA_BITS"])
def test_many_short_steps_cannot_fill_the_memory(limit, monkeypatch):
    p = symbol("p")
    Q = _walk(150, p, 1 - p)
    monkeypatch.setattr(elimination, limit, 2**21)
    with pytest.raises(LimitError, match="fewer states") as refusal:
        solve(IdentityMinus(Q), Vector.constant(Q.labels, ONE))
    assert refusal.traceback[-1].name == "add"


def test_slow_cancelling_is_refused_early():
    p, q = symbol("p"), symbol("q")
    Q = _walk(599, p / (p + q), q / (p + q))
    with pytest.raises(LimitError, match="fewer states"):
        solve(IdentityMinus(Q), Vector.constant(Q.labels, ONE))


def test_normalising_thousands_of_formulas_is_refused():
    ratio = symbol("a") / symbol("b")
    weights = Vector({k: ratio**k for k in range(5000)})
    with pytest.raises(LimitError, match="A sum"):
        weights.total()
    with pytest.raises(LimitError, match="The solution"):
        weights / (1 + ratio) ** 2000


def test_eighteen_dense_states_in_three_symbols():
    rng, n = random.Random(3), 18
    weights = [symbol(name) for name in "pqr"]
    P = Matrix(
        {
            i: {j: (rng.randint(1, 9) + rng.randint(1, 9) * weights[i % 3]) / 600 for j in range(n)}
            for i in range(n)
        }
    )
    b = Vector({i: Rational(i) for i in range(n)})
    x, point = solve(IdentityMinus(P), b), {"p": ONE / 7, "q": -ONE / 3, "r": ONE * 5 / 11}
    at = partial(substitute, values=point)
    assert_solves(IdentityMinus(P.map(at)), x.map(at), b)


def test_the_inverse_of_a_small_matrix_swaps_its_labels():
    two, three = Rational(2), Rational(3)
    A = Matrix({"a": {"x": ONE, "y": two}, "b": {"x": ONE, "y": three}}, "xy")
    assert inverse(A) == Matrix({"x": {"a": three, "b": -two}, "y": {"a": -ONE, "b": ONE}}, "ab")
    with pytest.raises(SingularError):
        inverse(Matrix({"a": {"a": ONE, "b": two}, "b": {"a": ONE, "b": two}}))
